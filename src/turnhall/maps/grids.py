"""Measurements of a grid, in which each pixel holds the number of its zone, or 0 for none."""

from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

Grid = NDArray[np.int32]
Mask = NDArray[np.bool_]
Floats = NDArray[np.floating[Any]]
Pair = tuple[int, int]


def contacts(grid: Grid) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Wherever two numbers meet side by side, the flat indices of both pixels."""
    width = grid.shape[1]
    across = np.zeros(grid.shape, bool)
    across[:, :-1] = grid[:, :-1] != grid[:, 1:]
    lefts, tops = np.flatnonzero(across), np.flatnonzero(grid[:-1] != grid[1:])
    return np.concatenate([lefts, tops]), np.concatenate([lefts + 1, tops + width])


def touching(grid: Grid, weights: Floats | None = None) -> dict[Pair, float]:
    """The length of the edge between each two numbers, or the sum of `weights` on both sides."""
    here, there = contacts(grid)
    one, other = grid.ravel()[here].astype(np.int64), grid.ravel()[there]
    span = int(grid.max()) + 1
    keys = np.minimum(one, other) * span + np.maximum(one, other)
    pairs, which = np.unique(keys, return_inverse=True)
    sums = np.bincount(
        which, None if weights is None else weights.ravel()[here] + weights.ravel()[there]
    )
    return {
        divmod(key, span): sum_ for key, sum_ in zip(pairs.tolist(), sums.tolist(), strict=True)
    }


def neighbouring(grid: Grid, count: int) -> list[list[int]]:
    """For each number below `count`, the zones that it touches."""
    neighbours: list[list[int]] = [[] for _ in range(count)]
    for one, other in touching(grid):
        if one:
            neighbours[one].append(other)
            neighbours[other].append(one)
    return neighbours


def spread(grid: Grid) -> tuple[Grid, Floats]:
    """The grid with each 0 given to the nearest zone, and how far away that zone was."""
    filled, distance = grid.copy(), np.zeros(grid.shape, np.float32)
    if len(holes := np.flatnonzero(grid == 0)):
        # SciPy's own distances take longer than its search, being worked out for every pixel.
        found = ndimage.distance_transform_edt(
            grid == 0, return_distances=False, return_indices=True
        )
        rows, columns = (axis.ravel()[holes] for axis in found)
        ys, xs = np.divmod(holes.astype(np.int32), grid.shape[1])
        filled.ravel()[holes] = grid[rows, columns]
        distance.ravel()[holes] = np.hypot(rows - ys, columns - xs, dtype=np.float32)
    return filled, distance


def shores(grid: Grid) -> Mask:
    """The outermost pixels of every zone."""
    mask = np.zeros(grid.shape, bool)
    for side in contacts(grid):
        mask.ravel()[side] = True
    return mask


def depth(grid: Grid) -> Floats:
    """How far inside its zone each pixel is."""
    edges = (shores(grid) | (grid == 0)).astype(np.int32)
    edges[[0, -1]] = edges[:, [0, -1]] = 1
    return spread(edges)[1] + 0.5


def rim(grid: Grid) -> Counter[int]:
    """How many pixels each number has on the picture's edge."""
    return Counter(np.concatenate([grid[0], grid[-1], grid[:, 0], grid[:, -1]]).tolist())


def middles(grid: Grid) -> dict[int, tuple[float, float]]:
    """For each zone, the x and y that are furthest from its edge."""
    room = depth(grid)
    spots = {}
    for number, box in enumerate(ndimage.find_objects(grid), 1):
        if box is not None:
            own = np.where(grid[box] == number, room[box], 0)
            # A long zone has a whole ridge of good spots: take the most central.
            good = np.argwhere(own >= 0.9 * own.max())
            row, column = good[np.square(good - good.mean(axis=0)).sum(axis=1).argmin()].tolist()
            spots[number] = box[1].start + column + 0.5, box[0].start + row + 0.5
    return spots
