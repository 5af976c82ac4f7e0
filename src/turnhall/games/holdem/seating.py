"""Who is at the table, and how the button and the blinds go round it."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from turnhall import Seat


class Player(Struct):
    """Someone in a chair. It is forgotten when they leave."""

    # During a hand, what they had when it began.
    chips: int = 0
    bought: int = 0
    wants_rebuy: bool = False
    owes_blinds: bool = True
    timeouts_in_a_row: int = 0
    is_sitting_out: bool = False
    # How often they have folded, checked, called and raised.
    habits: dict[str, int] = {}

    @property
    def winnings(self) -> int:
        return self.chips - self.bought

    def buy_up_to(self, stack: int) -> int:
        """Bring their chips up to `stack`, and return how many that took."""
        more = max(0, stack - self.chips)
        self.chips += more
        self.bought += more
        self.wants_rebuy = False
        return more


class Positions(Struct, frozen=True):
    button: Seat
    # If its player has gone or sits out, nobody posts the small blind.
    small_blind: Seat
    big_blind: Seat


def clockwise(seats: Iterable[Seat], after: Seat) -> list[Seat]:
    """These seats in the order of play, from the one on the left of `after`."""
    return sorted(seats, key=lambda seat: (seat <= after, seat))


def next_positions(seats: Sequence[Seat], last: Positions | None) -> Positions:
    """The big blind moves on by one player, so nobody skips it or pays it twice in a row."""
    small_blind = last.big_blind if last else seats[0 if len(seats) == 2 else 1]
    big_blind, *others = clockwise(seats, after=small_blind)
    if len(seats) == 2:
        return Positions(button=others[0], small_blind=others[0], big_blind=big_blind)
    button = [seat for seat in others if seat != small_blind][-1]
    return Positions(button, small_blind, big_blind)


def passed_by_blinds(seats: Iterable[Seat], last: Positions, now: Positions) -> list[Seat]:
    """Which of these seats would have paid a blind in this hand, had they been dealt in."""
    order = clockwise([*seats, now.big_blind], after=last.big_blind - 1)
    return order[: order.index(now.big_blind)]
