"""What a system is given to pair, what it gives back, and the steps that all systems share."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence

from msgspec import Struct

from turnhall.protocol.tournaments import System


class Player(Struct, frozen=True, array_like=True, gc=False):
    number: int
    # From 0, the best.
    seed: int
    # False for someone who has withdrawn, and whose place in a schedule or bracket remains.
    is_in: bool = True
    points: float = 0
    byes: int = 0
    # As in `Tally`.
    lead: float = 0
    last_lead: float = 0
    # Their opponents so far. In an arena, only those of their last match.
    met: tuple[int, ...] = ()
    # Those whom they have blocked, or who have blocked them.
    avoids: tuple[int, ...] = ()
    # In an arena, the seconds since their last match.
    waited: float = 0
    # In a knockout, of the last round: their slot if they came through it, and their share.
    slot: int | None = None
    share: float | None = None


class Field(Struct, frozen=True):
    system: System
    sizes: tuple[int, ...]
    # The round to pair, from 1, and how many there are.
    round: int
    rounds: int | None
    # By seed. In an arena, only those who are free.
    players: list[Player]
    # In an arena, whether others will be free later.
    expects_more: bool = False


class Group(Struct, frozen=True, array_like=True):
    """The players at one table, by seat. One alone has a bye."""

    slot: int
    players: tuple[int, ...]


def seated(players: Iterable[Player], slot: int) -> Group:
    """Give the earlier seats to those who have had them least."""
    side = -1 if slot % 2 else 1
    order = sorted(players, key=lambda p: (round(p.lead, 6), p.last_lead, side * p.seed))
    return Group(slot, tuple(player.number for player in order))


def numbered(tables: Iterable[Sequence[Player]]) -> list[Group]:
    return [seated(players, slot) for slot, players in enumerate(tables)]


def table_sizes(count: int, sizes: Sequence[int]) -> list[int]:
    """The tables for this many players. The last two are smaller, if that saves a bye."""
    usual = sizes[-1]
    full = max(0, count // usual - 1)
    left, choices = count - full * usual, (0, *sizes)
    ends = [(a, choices[bisect_right(choices, left - a) - 1]) for a in choices if a <= left]
    best = max(ends, key=lambda end: (sum(end), 0 in end, min(end), end))
    return [usual] * full + [size for size in best if size]
