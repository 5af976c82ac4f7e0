"""How a match ended, and how its places are worked out."""

from collections.abc import Collection, Sequence
from typing import Any, TypeAlias

from msgspec import Struct

Seat: TypeAlias = int

# The reason, with no places, for the end of a `DropIn` match that has no person left.
EVERYONE_LEFT = "everyone left"


class Outcome(Struct, frozen=True):
    """A result. `places` goes by seat: 1 means won or drew, and ties go 1, 1, 3.

    A failed solo or co-operative match has no 1, and an aborted one has no places.
    """

    places: list[int]
    reason: str | None = None
    scores: list[int | float] | None = None


def rank(keys: Sequence[Any], *, won: bool = True) -> list[int]:
    """Turn a sort key per seat, lowest best, into places. Unless `won`, they start from 2."""
    best = 1 if won else 2
    return [best + sum(other < key for other in keys) for key in keys]


def with_last(places: Sequence[int], last: Collection[Seat]) -> list[int]:
    """The places once these seats are put behind all the others."""
    keys = [(seat in last, 0 if seat in last else place) for seat, place in enumerate(places)]
    return rank(keys, won=1 in places)


def survival(teams: Sequence[int], out: Sequence[Seat]) -> list[int]:
    """A sort key per seat: 0 while its team has a seat in play, and higher the sooner it fell."""
    fell = [len(out) - out.index(seat) if seat in out else 0 for seat in range(len(teams))]
    return best_of_team(teams, fell)


def best_of_team(teams: Sequence[int], keys: Sequence[int]) -> list[int]:
    """Give every seat the lowest key in its team."""
    return [
        min(key for key, other in zip(keys, teams, strict=True) if other == team) for team in teams
    ]
