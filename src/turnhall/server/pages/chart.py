"""Lay out a rating chart, in hundredths of its width and height."""

from collections.abc import Iterator, Sequence
from itertools import count

from msgspec import Struct

_MOST_GAPS = 4


class Point(Struct, frozen=True):
    rating: int
    at: float
    x: float
    y: float


class Chart(Struct, frozen=True):
    points: list[Point]
    # Round ratings, and their heights.
    levels: list[tuple[int, float]]

    @property
    def line(self) -> str:
        return " ".join(f"{point.x},{point.y}" for point in self.points)


def lay_out(history: Sequence[tuple[float, int]]) -> Chart | None:
    """Place times and ratings, one step across for each. None if there are fewer than two."""
    if len(history) < 2:
        return None
    least, most = (extreme(rating for _, rating in history) for extreme in (min, max))
    steps: Iterator[int] = (size * 10**power for power in count(1) for size in (1, 2, 5))
    step = next(step for step in steps if most // step - least // step < _MOST_GAPS)
    bottom, top = least // step * step, (most // step + 1) * step

    def height(rating: int) -> float:
        return round(100 * (top - rating) / (top - bottom), 1)

    across = 100 / (len(history) - 1)
    points = [Point(r, at, round(n * across, 1), height(r)) for n, (at, r) in enumerate(history)]
    return Chart(points, [(level, height(level)) for level in range(bottom, top + 1, step)])
