"""Check what a game answers about its state, and tell its author what is wrong."""

from collections.abc import Iterable, Sequence
from itertools import filterfalse
from typing import Any, TypeVar

from turnhall.rules.game import Game
from turnhall.rules.outcome import Seat

T = TypeVar("T")


def active_seats(game: Game[Any], empty: Sequence[Seat]) -> tuple[Seat, ...]:
    answer = game.active()
    seats = tuple(answer if type(answer) is list else as_list(answer, "active"))
    for seat in seats:
        if type(seat) is not int or not 0 <= seat < game.seats:
            raise ValueError(f"active() gave {seat!r}, which is not one of {game.seats} seats")
    if len(seats) > 1 or game.out or empty:
        return _without(seats, [*game.out, *empty])
    return seats


def as_list(answer: Iterable[T], method: str) -> list[T]:
    if not isinstance(answer, Iterable):
        raise TypeError(f"{method}() must return a list, even of one item, not {answer!r:.60}")
    return list(answer)


def check_seats(game: Game[Any], seats: int) -> None:
    if game.seats != seats:
        raise ValueError("seats cannot change: call eliminate(seat) to take one out of play")
    if game.outcome and len(game.outcome.places) not in (0, seats):
        raise ValueError("an outcome needs a place for each seat: call declare_places")


def check_teams(game: Game[Any], seats: int) -> None:
    check_seats(game, seats)
    teams = as_list(game.teams(), "teams")
    if len(teams) != seats or any(isinstance(t, list | tuple | set | range) for t in teams):
        raise ValueError(
            f"teams() must give a team's number for each of {seats} seats, "
            f"as in [0, 1, 0, 1], not {teams!r:.60}"
        )


def does_not_load(game: Game[Any], copy: Game[Any]) -> TypeError:
    changed = [f for f in game.__struct_fields__ if getattr(copy, f) != getattr(game, f)]
    return TypeError(f"{', '.join(changed)} would not load as stored: check the declared type")


def _without(seats: Iterable[Seat], out: Sequence[Seat]) -> tuple[Seat, ...]:
    return tuple(filterfalse(out.__contains__, dict.fromkeys(seats)))
