"""Share an arena's free cells among the riders."""

from collections import deque
from collections.abc import Iterator
from itertools import pairwise

from turnhall import Seat


def territories(size: int, trails: list[list[int]], heads: dict[Seat, int]) -> dict[Seat, int]:
    """Count the free cells that each rider can reach before any other can."""
    walls = set[int]()
    for trail in trails:
        for ends in pairwise(trail):
            start, end = sorted(ends)
            walls.update(range(start, end + 1, 1 if end - start < size else size))

    # For each cell, how far the nearest rider is, and who that is: None if two are as near.
    nearest: dict[int, tuple[int, Seat | None]] = {cell: (0, seat) for seat, cell in heads.items()}
    queue = deque(nearest)
    while queue:
        cell = queue.popleft()
        steps, owner = nearest[cell]
        for beside in _neighbours(cell, size):
            if beside in walls:
                continue
            if beside not in nearest:
                nearest[beside] = steps + 1, owner
                queue.append(beside)
            elif nearest[beside][0] == steps + 1 and nearest[beside][1] != owner:
                nearest[beside] = steps + 1, None
    owners = [owner for steps, owner in nearest.values() if steps]
    return {seat: owners.count(seat) for seat in heads}


def _neighbours(cell: int, size: int) -> Iterator[int]:
    row, column = divmod(cell, size)
    for y, x in (row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1):
        if 0 <= y < size and 0 <= x < size:
            yield y * size + x
