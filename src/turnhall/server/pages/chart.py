"""Lay out a rating chart, in hundredths of its width and height."""

from collections.abc import Iterator, Sequence
from itertools import count

from msgspec import Struct

_MOST_GAPS = 4


class Chart(Struct, frozen=True):
    first: int
    last: int
    end: float
    points: str
    levels: list[tuple[int, float]]


def lay_out(ratings: Sequence[int]) -> Chart | None:
    """Place the ratings, one step across for each match. None if there are fewer than two."""
    if len(ratings) < 2:
        return None
    least, most = min(ratings), max(ratings)
    steps: Iterator[int] = (size * 10**power for power in count(1) for size in (1, 2, 5))
    step = next(step for step in steps if most // step - least // step < _MOST_GAPS)
    bottom, top = least // step * step, (most // step + 1) * step

    def height(rating: int) -> float:
        return round(100 * (top - rating) / (top - bottom), 1)

    across = 100 / (len(ratings) - 1)
    points = " ".join(f"{n * across:.1f},{height(r)}" for n, r in enumerate(ratings))
    levels = [(level, height(level)) for level in range(bottom, top + 1, step)]
    return Chart(ratings[0], ratings[-1], height(ratings[-1]), points, levels)
