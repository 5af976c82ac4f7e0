"""Sorts a picture's patches by colour, and tells areas from lines, lettering and specks."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from turnhall.games.risk.world import BadMap
from turnhall.maps.grids import Floats, Grid, Mask, depth, rim, spread, touching
from turnhall.maps.patches import NOT_FLAT, Patches

MAX_INKS = 3_000
JPEG_BLOCK = 16
BRIGHTNESS = np.array([0.299, 0.587, 0.114])


@dataclass
class Ink:
    """A colour, and its patches from the largest down."""

    colour: Floats
    patches: list[int] = field(default_factory=list)

    @property
    def is_clear(self) -> bool:
        return len(self.colour) == 4 and bool(self.colour[3] > 127)

    @property
    def is_neutral(self) -> bool:
        """Whether it is black, white, grey or very dark."""
        return bool(np.ptp(self.colour[:3]) < 36 or self.colour.max() < 90)

    @property
    def grey(self) -> int | None:
        """Its level from 0 to 255, or None unless it is a pure grey."""
        return None if self.is_clear or np.ptp(self.colour[:3]) else round(self.colour[0])

    @property
    def is_blue(self) -> bool:
        red, green, blue = self.colour[:3].tolist()
        return bool(blue > red + 15 and blue > green - 10 and green >= red)

    def __str__(self) -> str:
        return "transparent" if self.is_clear else "#" + bytes(map(round, self.colour[:3])).hex()


class PatchSizes:
    """The sizes of a picture's patches, judged against those of its typical zone."""

    def __init__(self, patches: Patches) -> None:
        count = len(patches.colours)
        self.grid, self.noisy, self.numbers = patches.grid, patches.noisy, patches.numbers
        self.filled, distance = spread(self.grid)
        mended = np.where(distance <= 1, self.filled, 0) if patches.noisy else self.grid
        self.areas, self.radii = _areas(self.grid, count), _radii(mended, count)
        self.typical_area = _typical(self.areas)
        slack = patches.slack
        if patches.noisy:
            smeared = (self.radii < 0.7 * JPEG_BLOCK) & (self.areas < self.typical_area / 4)
            sources = _sources(patches, smeared, self.areas.tolist())
            self.grid, self.filled = sources[self.grid], sources[self.filled]
            self.areas = _areas(self.grid, count)
            slack = np.where(smeared, np.maximum(slack, 30 - 2 * self.radii), slack)
        self.inks = _inks(patches.colours, slack, self.areas.tolist())
        broad = [ink for ink in self.inks if self.area(ink) > self.typical_area / 4]
        self.is_colourless = sum(ink.is_neutral for ink in broad) > 0.8 * len(broad) > 4
        self.typical_radius = math.sqrt(self.typical_area) / 2
        self.least_radius = min(0.14 * self.typical_radius, max(self.grid.shape) / 150)
        self.least_area = min(self.typical_area / 12, JPEG_BLOCK**2) if patches.noisy else 0
        self.least_border = min(self.typical_radius / 4, 8 if patches.noisy else 3)

    def area(self, ink: Ink) -> int:
        return int(self.areas[ink.patches].sum())

    def length(self, ink: Ink) -> float:
        """How long all its patches are together, in widths of the broadest."""
        return float(self.area(ink) / (2 * self.radii[ink.patches].max()) ** 2)

    def is_pen(self, ink: Ink) -> bool:
        """Whether it is a usual colour for lines and lettering, and an unusual one for a zone."""
        if self.is_colourless:
            return bool(ink.colour[:3].max() < 4 or ink.colour[:3].min() > 251)
        return ink.is_neutral

    def is_solid(self, patch: int) -> bool:
        """Whether it is too broad for a speck, or the stroke of a letter."""
        return bool(self.radii[patch] >= self.least_radius)

    def is_marking(self, ink: Ink) -> bool:
        """Whether this colour is lines or lettering: it is nowhere broad, or long for its width."""
        if ink.grey in self.numbers:
            return False
        radius, length = self.radii[ink.patches].max(), self.length(ink)
        if radius < self.least_radius or self.area(ink) < self.least_area:
            return True
        if self.is_pen(ink):
            return bool(radius < 0.4 * self.typical_radius and length > 5)
        outer = rim(self.filled)
        if ink.is_blue and sum(outer[patch] for patch in ink.patches) > 0.6 * outer.total():
            return False  # A narrow sea.
        return bool(radius < 0.25 * self.typical_radius and length > 30)

    def rim_shares(self, inks: list[Ink]) -> list[float]:
        """How much of the picture's edge each has, looking through any frame."""
        grid = self.filled
        wanted = [patch for ink in inks for patch in ink.patches]
        if np.isin(list(rim(grid)), wanted, invert=True).any():
            grid, _ = spread(np.where(np.isin(grid, wanted), grid, 0))
        counts = rim(grid)
        return [sum(counts[patch] for patch in ink.patches) / counts.total() for ink in inks]


def _areas(grid: Grid, count: int) -> NDArray[np.intp]:
    return np.bincount(grid[grid > 0], minlength=count)


def _typical(areas: NDArray[np.intp]) -> int:
    """The area of a typical zone: that of the patch which holds the median pixel.

    The largest areas are capped first, since one may be the sea.
    """
    sizes = np.sort(areas)
    sizes = np.minimum(sizes, sizes[-min(4, len(sizes) - 1)])
    return int(sizes[np.searchsorted(sizes.cumsum(), sizes.sum() / 2)])


def _radii(grid: Grid, count: int) -> Floats:
    """By patch: the radius of the largest circle that fits in it."""
    radii = np.zeros(count, np.float32)
    np.maximum.at(radii, grid.ravel(), depth(grid).ravel())
    return radii


def _sources(patches: Patches, smeared: Mask, areas: list[int]) -> Grid:
    """By patch: itself, or the larger one beside it of which it is a discoloured part.

    JPEG smears hue across whole blocks at an edge, but keeps their brightness.
    """
    sources, best = np.arange(len(areas), dtype=np.int32), [1.0] * len(areas)
    for pair in touching(patches.grid):
        small, large = sorted(pair, key=areas.__getitem__)
        if small and smeared[small]:
            shift = patches.colours[small] - patches.colours[large]
            unlike = np.abs(shift).max() / 80 + abs(shift[:3] @ BRIGHTNESS) / 25
            if unlike < best[small]:
                sources[small], best[small] = large, unlike
    while (sources != sources[sources]).any():
        sources = sources[sources]
    return sources


def _inks(colours: Floats, slack: Floats, areas: list[int]) -> list[Ink]:
    inks: list[Ink] = []
    known = np.full((MAX_INKS, colours.shape[1]), np.inf)
    for patch in sorted(np.flatnonzero(areas).tolist(), key=areas.__getitem__, reverse=True):
        colour = colours[patch]
        gaps = np.abs(known[: len(inks) + 1] - colour).max(axis=1)
        nearest = int(gaps.argmin())
        if gaps[nearest] > slack[patch]:
            if len(inks) == MAX_INKS:
                raise BadMap(NOT_FLAT)
            nearest, known[len(inks)] = len(inks), colour
            inks.append(Ink(colour))
        inks[nearest].patches.append(patch)
    return inks
