"""Lists what a picture has and its map lacks, so that the user is told what was left out."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from turnhall.maps.grids import Grid, Mask, neighbouring
from turnhall.maps.inks import Ink, PatchSizes
from turnhall.maps.numbering import MOST_THIN
from turnhall.maps.picture import Picture

MOST_NAMED = 20
PLACES_NAMED = 3


def left_out(picture: Picture, sizes: PatchSizes, kept: Mask, seas: list[Ink]) -> list[str]:
    """A line for each colour that was painted over, the largest first. `kept` is by patch."""
    height, width = sizes.grid.shape
    places: dict[str, list[tuple[int, int, int]]] = {}
    lost = [
        (str(ink), patch, area)
        for ink in sizes.inks
        for patch in ink.patches
        if not kept[patch] and (area := int(sizes.areas[patch]))
    ]
    spots = _spots(sizes.grid, [patch for _, patch, _ in lost])
    found = [(colour, area, *spots[patch]) for colour, patch, area in lost]
    for colour, area, row, column in (*found, *_thin_marks(picture, sizes)):
        x, y = column * picture.width // width, row * picture.height // height
        places.setdefault(colour, []).append((area, x, y))
    for sea in seas:
        places.pop(str(sea), None)
    ranked = sorted(places, key=lambda colour: max(places[colour]), reverse=True)
    lines = [f"  {colour} at {_listed(places[colour])}" for colour in ranked[:MOST_NAMED]]
    if rest := [place for colour in ranked[MOST_NAMED:] for place in places[colour]]:
        lines.append(f"  {len(ranked) - MOST_NAMED} other colours at {_listed(rest)}")
    advice = "If one is a territory, paint it broader, in a colour of its own."
    return [f"Left out as lines, lettering or specks. {advice}", *lines] if lines else []


def _listed(places: list[tuple[int, int, int]]) -> str:
    largest = sorted(places, reverse=True)[:PLACES_NAMED]
    more = len(places) - len(largest)
    return ", ".join(f"({x}, {y})" for _, x, y in largest) + f" and {more} more" * bool(more)


def _spots(grid: Grid, numbers: list[int]) -> dict[int, tuple[int, int]]:
    """The row and column of a pixel near the middle of each of these numbers."""
    boxes, spots = ndimage.find_objects(grid), {}
    for number in numbers:
        rows, columns = boxes[number - 1]
        own = np.argwhere(grid[rows, columns] == number)
        row, column = own[np.square(own - own.mean(axis=0)).sum(axis=1).argmin()].tolist()
        spots[number] = rows.start + row, columns.start + column
    return spots


def _thin_marks(picture: Picture, sizes: PatchSizes) -> Iterator[tuple[str, int, int, int]]:
    """The colour, area, row and column of what is too thin to be a patch, except for blur."""
    if sizes.noisy:
        return
    step = round(picture.planes.shape[2] / sizes.grid.shape[1])
    planes, is_thin = picture.planes[:, ::step, ::step], sizes.grid == 0
    marks = _apart(sizes)
    # Between zones, the fringes of their own colours are not worth naming, and nor are blends.
    colours = np.zeros(is_thin.shape, np.int64)
    colours[is_thin] = _packed(planes[:, is_thin]) + 1
    known = _packed(np.array([ink.colour for ink in sizes.inks]).round().T) + 1
    if len(others := np.setdiff1d(colours[is_thin & (marks == 0)], known)) <= MOST_THIN:
        for colour in others:
            marks[(colours == colour) & (marks == 0)] = marks.max() + 1
    areas = np.bincount(marks.ravel())
    for mark, (row, column) in _spots(marks, (np.flatnonzero(areas[1:]) + 1).tolist()).items():
        yield str(Ink(planes[:, row, column].astype(float))), int(areas[mark]), row, column


def _apart(sizes: PatchSizes) -> Grid:
    """A number for each thin mark that has one patch all round it."""
    marks = np.zeros_like(sizes.grid)
    ndimage.label(sizes.grid == 0, np.ones((3, 3)), output=marks)
    patches = len(sizes.areas)
    both = np.where(marks > 0, marks + patches, sizes.grid)
    beside = neighbouring(both, patches + int(marks.max()) + 1)[patches:]
    return np.where(np.array([len(each) == 1 for each in beside])[marks], marks, 0)


def _packed(planes: NDArray[Any]) -> NDArray[np.int64]:
    """Each colour as one number."""
    return np.asarray(256 ** np.arange(len(planes)) @ planes.astype(np.int64))
