"""Finds the patches of flat colour in a picture, whatever they stand for.

A patch starts from pixels that look like all their neighbours, which leaves out anti-aliasing and
thin lines, and then grows over the pixels of its own colour.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from turnhall.games.risk.world import BadMap
from turnhall.maps.grids import Floats, Grid, Mask, shores, touching
from turnhall.maps.numbering import numbered_greys
from turnhall.maps.picture import Planes

GRID_PIXELS = 2_200_000  # Finer outlines would add time and bytes, and nothing that shows.
MAX_PATCHES = 30_000
NOT_FLAT = "The picture is not made of flat colours. Fill each territory with one plain colour."


@dataclass
class Patches:
    grid: Grid  # 0 where no patch reaches.
    colours: Floats  # By patch and plane.
    slack: Floats  # By patch: how far noise may have moved its colour.
    noisy: bool
    numbers: set[int]  # The greys that number territories, in a picture that has such.


def find_patches(planes: Planes) -> Patches:
    if min(planes.shape[1:]) < 3:
        raise BadMap("The picture is too small to hold a map. Scale it up.")
    faint, any_size = _wavering(planes, 24), _wavering(planes, 255)
    dithered = any_size - faint > 0.15
    flat = _contrast(planes) == 0
    numbers = set() if dithered else numbered_greys(planes, flat)
    noisy = dithered or (faint > 0.0002 and not numbers)
    step = math.ceil(math.sqrt(planes[0].size / GRID_PIXELS))
    if noisy:
        planes = np.stack([np.asarray(Image.fromarray(plane).reduce(step)) for plane in planes])
        grid, colours = _noisy_patches(_undithered(planes) if dithered else planes)
    else:  # Every pixel is needed to see the thinnest lines, but not once they have been seen.
        grid, colours = _clean_patches(planes, flat, numbers)
        grid = grid[::step, ::step].copy()
    if len(colours) > MAX_PATCHES or np.count_nonzero(grid) < 0.4 * grid.size:
        raise BadMap(NOT_FLAT)
    areas = np.bincount(grid.ravel(), minlength=len(colours)).tolist()
    slack = np.array([_slack(area) if noisy else 0.5 for area in areas])
    return Patches(grid, colours, slack, noisy, numbers)


def _wavering(planes: Planes, most: int) -> float:
    """The share of pixels at which colour goes up and down again, with no step over `most` near."""
    share = 0.0
    for rows in planes[:, ::5], planes[:, :, ::5].swapaxes(1, 2):
        steps = np.diff(rows.astype(np.int16))
        calm = ndimage.maximum_filter1d(np.abs(steps).max(axis=0), 5) <= most
        turns = np.sign(steps[..., 1:]) * np.sign(steps[..., :-1]) < 0
        share += (turns.any(axis=0) & calm[:, 1:]).mean() / 2
    return share


def _clean_patches(planes: Planes, flat: Mask, numbers: set[int]) -> tuple[Grid, Floats]:
    grid = np.zeros(planes.shape[1:], np.int32)
    # Flat pixels side by side have the same colour, so each run of them is within one patch.
    count = ndimage.label(flat, output=grid)
    for grey in numbers - set(np.unique(planes[0][flat]).tolist()):  # Too thin to be flat.
        count += 1
        grid[(planes[:3] == grey).all(axis=0)] = count
    colours = _mean_colours(grid, planes)
    _grow(grid, colours, planes, tolerance=0.5, steps=4)
    return _merge(grid, colours, noisy=False)


def _noisy_patches(planes: Planes) -> tuple[Grid, Floats]:
    contrast = _contrast(_blur(planes))
    noise = min(float(np.median(contrast[::3, ::3])), 12)
    calm = contrast <= 4 + 1.5 * noise
    tile = max(10, max(calm.shape) // 90)
    grid, colours = np.zeros(calm.shape, np.int32), np.zeros((1, len(planes)), np.float32)
    # Narrow places are never calm, so what the first patches do not reach gets a second chance.
    for seeds in calm.copy(), contrast <= 14 + 1.5 * noise:
        seeds[::tile] = seeds[:, ::tile] = False  # So that none leaks far across a faint edge.
        seeds &= grid == 0
        labels = np.zeros_like(grid)
        ndimage.label(seeds, output=labels)
        grid[seeds] = labels[seeds] + (len(colours) - 1)
        colours = np.concatenate([colours, _mean_colours(labels, planes)[1:]])
        for tolerance in 4, 10, 22:
            _grow(grid, colours, planes, tolerance + 3 * noise, steps=4)
    grid, colours = _merge(grid, colours, noisy=True)
    edges = calm[shores(grid)]
    if edges.size and edges.mean() > 0.8:  # Steps in a gradient.
        raise BadMap(NOT_FLAT)
    return _without_spurs(grid), colours


def _undithered(planes: Planes) -> Planes:
    blurred = ndimage.gaussian_filter(planes.astype(np.float32), (0, 2, 2))
    return blurred.round().astype(np.uint8)


def _without_spurs(grid: Grid) -> Grid:
    """Remove thin spurs.

    The blend between two zones can match a third zone's colour, which then grows along their edge.
    """
    lowest = _around(np.where(grid > 0, grid, grid.max()), np.minimum)
    alone = (lowest == grid) & (_around(grid, np.maximum) == grid)
    return np.where(_around(alone, np.logical_or), grid, 0)


def _around(plane: NDArray[Any], combine: np.ufunc) -> NDArray[Any]:
    """Each pixel combined with its eight neighbours."""
    padded = np.pad(plane, 1, mode="edge")
    rows = combine(combine(padded[:-2], padded[1:-1]), padded[2:])
    return np.asarray(combine(combine(rows[:, :-2], rows[:, 1:-1]), rows[:, 2:]))


def _contrast(planes: Planes) -> NDArray[np.uint8]:
    ranges = [_around(plane, np.maximum) - _around(plane, np.minimum) for plane in planes]
    return np.asarray(np.max(ranges, axis=0))


def _blur(planes: Planes) -> Planes:
    sums = (_around(plane.astype(np.uint16), np.add) for plane in planes)
    return np.stack([(total // 9).astype(np.uint8) for total in sums])


def _mean_colours(grid: Grid, planes: Planes) -> Floats:
    taken = grid > 0
    numbers = grid[taken].astype(np.intp)
    sums = np.column_stack([np.bincount(numbers, plane[taken], 1) for plane in planes])
    return (sums / np.maximum(np.bincount(numbers, minlength=1), 1)[:, None]).astype(np.float32)


def _grow(grid: Grid, colours: Floats, planes: Planes, tolerance: float, steps: int) -> None:
    """Let each patch take the free pixels beside it that are near its colour, ring by ring."""
    width, cells, pixels = grid.shape[1], grid.ravel(), planes.reshape(len(planes), -1)
    taken: Mask = grid > 0
    front = np.flatnonzero(shores(taken.view(np.int8)) & taken)
    for _ in range(steps):
        reached = []
        for offset, room in (
            (-1, front % width > 0),
            (1, front % width < width - 1),
            (-width, front >= width),
            (width, front < cells.size - width),
        ):
            to = front[room] + offset
            to = to[cells[to] == 0]
            patch = cells[to - offset]
            near = np.abs(pixels[:, to] - colours[patch].T).max(axis=0) <= tolerance
            cells[to[near]] = patch[near]
            reached.append(to[near])
        front = np.concatenate(reached)


def _slack(area: int) -> float:
    """How far noise may have moved a patch's mean colour. It is less for a larger patch."""
    return min(1.2 + 130 / math.sqrt(max(area, 1)), 20)


def _merge(grid: Grid, colours: Floats, *, noisy: bool) -> tuple[Grid, Floats]:
    """Join touching patches of one colour, the most alike first."""
    pairs = np.array([pair for pair in touching(grid) if pair[0]], np.intp).reshape(-1, 2)
    gaps = np.abs(colours[pairs[:, 0]] - colours[pairs[:, 1]]).max(axis=1)
    areas, means = np.bincount(grid.ravel()).tolist(), colours.tolist()
    parents = list(range(len(means)))

    def root(patch: int) -> int:
        while parents[patch] != patch:
            parents[patch] = patch = parents[parents[patch]]
        return patch

    for pair in pairs[np.argsort(gaps, kind="stable")].tolist():
        small, large = sorted(map(root, pair), key=areas.__getitem__)
        if small == large:
            continue
        both = list(zip(means[small], means[large], strict=True))
        if max(abs(a - b) for a, b in both) <= (_slack(areas[small]) if noisy else 0.5):
            parents[small] = large
            areas[large] += areas[small]
            means[large] = [b + (a - b) * areas[small] / areas[large] for a, b in both]
    roots, numbers = np.unique([root(patch) for patch in range(len(means))], return_inverse=True)
    return numbers.astype(np.int32)[grid], np.array(means)[roots]
