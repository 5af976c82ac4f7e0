"""The score over a table's matches. It is kept in the chairs, so it moves with their players."""

from collections.abc import Sequence
from typing import TypeAlias

from msgspec.structs import replace

from turnhall.hall.table.room import Chair

Chairs: TypeAlias = tuple[Chair | None, ...]


def points_of(chairs: Chairs) -> list[float | None]:
    """Each seat's points, or None where there is no score to show.

    A duel's score is between two players, so it starts again when either is replaced.
    """
    points = [chair.points if chair else None for chair in chairs]
    if len(points) == 2 and None in points:
        return [None, None]
    return points if points.count(None) == len(points) else [each or 0 for each in points]


def scored(chairs: Chairs, places: Sequence[int]) -> Chairs:
    """The chairs after a result: a point for first place, or a half each for a draw."""
    if len(places) < 2:
        return chairs
    prize = 0.5 if max(places) == 1 else 1
    return tuple(
        chair and replace(chair, points=(points or 0) + (prize if place == 1 else 0))
        for chair, points, place in zip(chairs, points_of(chairs), places, strict=True)
    )
