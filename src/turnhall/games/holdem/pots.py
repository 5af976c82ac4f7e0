"""The main pot and the side pots, and how one is split."""

from collections.abc import Sequence

from msgspec import Struct

from turnhall import Seat
from turnhall.games.holdem.betting import Betting


class Pot(Struct):
    chips: int
    # Those who can win it.
    seats: list[Seat]


def pots(betting: Betting) -> list[Pot]:
    """The chips gathered in so far, main pot first.

    A player can win from each opponent only as much as they have paid themselves.
    """
    gathered = {seat: stake.paid - stake.bet for seat, stake in betting.stakes.items()}
    payments = [*gathered.values(), *betting.left_behind]
    levels = sorted({gathered[seat] for seat in betting.live})
    made, counted = [], 0
    for level in levels:
        # The last pot also takes anything more that was paid by those who have left.
        cap = max(payments) if level == levels[-1] else level
        total = betting.dead + sum(min(paid, cap) for paid in payments)
        made.append(Pot(total - counted, [s for s in betting.live if gathered[s] >= level]))
        counted = total
    return made


def split(chips: int, winners: Sequence[Seat]) -> dict[Seat, int]:
    """Share a pot equally. The odd chips go one each to the first of the winners."""
    share, odd = divmod(chips, len(winners))
    return {seat: share + (place < odd) for place, seat in enumerate(winners)}
