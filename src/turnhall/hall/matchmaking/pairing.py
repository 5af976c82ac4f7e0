"""Choose who plays whom."""

from collections.abc import Callable, Hashable, Iterable
from operator import attrgetter
from typing import TypeVar

from msgspec import Struct

FIRST_WINDOW = 100
WIDENS_PER_SECOND = 20
# How far up the ratings to look for company, which keeps a wave linear in the seekers.
_LOOK_AHEAD = 24


class Seeker(Struct, eq=False):
    rating: int
    since: float
    # The options that they insist on, as pairs of a name and a value in JSON.
    wants: frozenset[tuple[str, bytes]]

    def window(self, now: float) -> int:
        return FIRST_WINDOW + int(WIDENS_PER_SECOND * (now - self.since))


S = TypeVar("S", bound=Seeker)


def wave(
    seekers: Iterable[S],
    seats: int,
    now: float,
    is_barred: Callable[[S, list[S]], bool] | None = None,
) -> list[list[S]]:
    """Form full tables from the seekers.

    Each is within every other's rating window, and their wishes do not conflict. `is_barred`
    says whether a seeker must be kept from some others.
    """
    alike: dict[Hashable, list[S]] = {}
    for seeker in seekers:
        alike.setdefault(seeker.wants, []).append(seeker)
    tables: list[list[S]] = []
    left_over: list[S] = []
    for group in alike.values():
        left_over += _seat(group, seats, now, tables, is_barred) if len(group) >= seats else group
    if len(alike) > 1:
        _seat(left_over, seats, now, tables, is_barred)
    return tables


def _seat(
    seekers: list[S],
    seats: int,
    now: float,
    out: list[list[S]],
    is_barred: Callable[[S, list[S]], bool] | None,
) -> list[S]:
    """Add the tables that these can make to `out`, and return those who are left."""
    seekers.sort(key=attrgetter("rating"))
    seated: set[S] = set()
    # Two who name the same options agree only if they are alike, which is quick to see.
    numbers: dict[Hashable, int] = {}
    named = [(s, numbers.setdefault(frozenset(dict(s.wants)), len(numbers))) for s in seekers]
    for at, (lowest, its_names) in enumerate(named):
        if lowest in seated:
            continue
        table, wants, window = [lowest], lowest.wants, lowest.window(now)
        for other, names in named[at + 1 : at + seats + _LOOK_AHEAD]:
            if (names == its_names and other.wants != lowest.wants) or other in seated:
                continue
            spread = other.rating - lowest.rating
            if len(table) == seats or spread > window:
                break
            if is_barred and is_barred(other, table):
                continue
            if spread <= other.window(now) and (
                other.wants == wants or _agree(wants | other.wants)
            ):
                table.append(other)
                wants, window = wants | other.wants, min(window, other.window(now))
        if len(table) == seats:
            seated.update(table)
            out.append(table)
    return [seeker for seeker in seekers if seeker not in seated]


def _agree(wants: frozenset[tuple[str, bytes]]) -> bool:
    return len(dict(wants)) == len(wants)
