"""Traces zones as polygons. An edge between two zones is simplified once, so both fit exactly."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from turnhall.maps.grids import Grid

TOLERANCE = 1.4  # In pixels: just enough to straighten the steps of a slanted line.
SPAN = 1 << 16

Corner = int  # A point between pixels, as x * SPAN + y.
Edge = tuple[Corner, ...]
Numbers = NDArray[np.int64]


def trace(grid: Grid) -> dict[int, list[list[tuple[int, int]]]]:
    """For each zone, a ring of x and y for every island and hole."""
    padded = np.pad(grid, 1, constant_values=-1)
    junctions = _junctions(padded)
    simplify = cache(_simplify)
    outlines: dict[int, list[list[tuple[int, int]]]] = defaultdict(list)
    for zone, ring in _rings(*_steps(padded)):
        corners: list[Corner] = []
        for edge in _edges(ring, junctions):
            back = edge[::-1]
            corners += (simplify(edge) if edge < back else simplify(back)[::-1])[:-1]
        if len(corners) > 2:
            outlines[zone].append([divmod(corner, SPAN) for corner in corners])
    return outlines


def _corners(mask: NDArray[np.bool_]) -> Numbers:
    """The top left corners of these pixels."""
    ys, xs = np.divmod(np.flatnonzero(mask).astype(np.int64), mask.shape[1])
    return np.asarray(xs * SPAN + ys)


def _junctions(padded: Grid) -> set[Corner]:
    """Where three or more edges meet, and the picture's own corners."""
    a, b, c, d = padded[:-1, :-1], padded[:-1, 1:], padded[1:, 1:], padded[1:, :-1]
    meeting = np.asarray(np.sum([a != b, b != c, c != d, d != a], axis=0, dtype=np.int8) > 2)
    meeting[[0, 0, -1, -1], [0, -1, 0, -1]] = True
    return set(_corners(meeting).tolist())


def _steps(padded: Grid) -> tuple[Numbers, Numbers, Numbers]:
    """The zone, start and end of each step along a pixel's outer side, clockwise."""
    grid = padded[1:-1, 1:-1]
    zones, starts, ends = [], [], []
    for beyond, start, end in (
        (padded[:-2, 1:-1], 0, SPAN),
        (padded[1:-1, 2:], SPAN, SPAN + 1),
        (padded[2:, 1:-1], SPAN + 1, 1),
        (padded[1:-1, :-2], 1, 0),
    ):
        outer = (grid != beyond) & (grid > 0)
        corners = _corners(outer)
        zones.append(grid[outer].astype(np.int64))
        starts.append(corners + start)
        ends.append(corners + end)
    return np.concatenate(zones), np.concatenate(starts), np.concatenate(ends)


def _rings(zones: Numbers, starts: Numbers, ends: Numbers) -> Iterator[tuple[int, list[Corner]]]:
    # A zone leaves each corner as often as it arrives there, so sorting both pairs them up.
    following = np.empty(len(zones), np.intp)
    following[np.lexsort((ends, zones))] = np.lexsort((starts, zones))
    onward, corners = following.tolist(), starts.tolist()
    for first in range(len(onward)):
        ring, step = [], first
        while (after := onward[step]) >= 0:
            ring.append(corners[step])
            onward[step], step = -1, after
        if ring:
            yield int(zones[first]), ring


def _edges(ring: list[Corner], junctions: set[Corner]) -> list[Edge]:
    """The ring cut at its junctions, or else at a point that the other side would choose too."""
    cuts = [n for n, corner in enumerate(ring) if corner in junctions] or [ring.index(min(ring))]
    twice = tuple(ring * 2)
    return [twice[start : end + 1] for start, end in pairwise([*cuts, cuts[0] + len(ring)])]


def _simplify(edge: Edge) -> Edge:
    """Douglas and Peucker's method: keep the point furthest from the chord, and repeat."""
    xs, ys = np.divmod(np.array(edge), SPAN)
    points = xs + 1j * ys
    kept, spans = {0, len(edge) - 1}, [(0, len(edge) - 1)]
    while spans:
        start, end = spans.pop()
        offsets, chord = points[start:end] - points[start], points[end] - points[start]
        along = (offsets / chord).real.clip(0, 1) if chord else 0
        errors = np.abs(offsets - along * chord)
        if errors.max() > TOLERANCE:
            furthest = start + int(errors.argmax())
            kept.add(furthest)
            spans += (start, furthest), (furthest, end)
    return tuple(edge[n] for n in sorted(kept))
