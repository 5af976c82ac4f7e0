"""Decides which patches are territories, and which territories share a border."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from PIL.Image import Image
from scipy import ndimage

from turnhall.games.risk.world import (
    MAX_TERRITORIES,
    MIN_TERRITORIES,
    BadMap,
    Continent,
    Point,
    connected_parts,
)
from turnhall.maps.grids import Floats, Grid, Mask, Pair, neighbouring, rim, spread, touching
from turnhall.maps.inks import Ink, PatchSizes
from turnhall.maps.islets import find_islets
from turnhall.maps.omissions import left_out
from turnhall.maps.patches import find_patches
from turnhall.maps.picture import Picture
from turnhall.maps.sea import close_channels, likely_sea, named_sea

SameColour = Literal["auto", "islands", "separate"]


@dataclass
class Zones:
    grid: Grid  # Numbered from 1. 0 is sea.
    borders: set[Pair]
    notes: list[str]  # What was guessed, with the flag that overrules it, and what was left out.
    # The rest is what only some kinds of file say. Lists and groups go by index, from 0.
    title: str = ""
    names: list[str] = field(default_factory=list)
    continents: list[tuple[Continent, set[int]]] = field(default_factory=list)
    groups: dict[str, set[int]] = field(default_factory=dict)  # Continents that lack a bonus.
    crossings: set[Pair] = field(default_factory=set)
    labels: dict[int, Point] = field(default_factory=dict)
    picture: Image | None = None

    @property
    def count(self) -> int:
        return int(self.grid.max())


def find_zones(picture: Picture, sea: str | None = None, same_colour: SameColour = "auto") -> Zones:
    sizes = PatchSizes(find_patches(picture.planes))
    inks = [ink for ink in sizes.inks if not sizes.is_marking(ink)]
    sea_ink = likely_sea(sizes, inks) if sea is None else named_sea(sizes, sea)
    seas = [ink for ink in sizes.inks if ink is sea_ink or ink.is_clear]
    lands, water = _land_and_water(sizes, inks, seas)
    notes = [f"The sea is {' and '.join(map(str, seas)) or 'absent'}. --sea overrules that."]

    islets = find_islets(sizes, lands, water)
    grid, doubt, kept = _paint(sizes, lands, islets, water)
    widest = min(0.3 * sizes.typical_radius, max(grid.shape) / 80 + 2)
    grid, line_width = close_channels(grid, widest)

    if same_colour == "auto":
        same_colour = "separate" if _reuses_colours(sizes, lands, grid) else "islands"
    lands += islets
    if any(len(_large(sizes, ink)) > 1 for ink in lands):
        reading = "one territory" if same_colour == "islands" else "separate territories"
        notes.append(f"Patches of one colour are {reading}. --same-colour overrules that.")
    notes += left_out(picture, sizes, kept, seas)
    grid = _number(_group(sizes, lands, grid, separate=same_colour == "separate"), notes)

    return Zones(grid, _borders(grid, doubt, sizes.least_border + 1.5 * line_width), notes)


def _land_and_water(
    sizes: PatchSizes, inks: list[Ink], seas: list[Ink]
) -> tuple[list[Ink], list[int]]:
    lands = [ink for ink in inks if not any(ink is sea for sea in seas)]
    water = [patch for ink in seas for patch in ink.patches]
    if not lands and seas and not seas[0].is_clear:  # An outline map, with nothing coloured in.
        outer = rim(sizes.filled)
        inner = [patch for patch in seas[0].patches if patch not in outer]
        if sizes.areas[seas[0].patches[0]] < 3 * sizes.typical_area:  # Land from edge to edge.
            inner = seas[0].patches
        lands, water = [Ink(seas[0].colour, inner)], sorted(set(water) - set(inner))
    return [ink for ink in lands if ink.patches], water


def _paint(
    sizes: PatchSizes, lands: list[Ink], islets: list[Ink], water: list[int]
) -> tuple[Grid, Floats, Mask]:
    """Grow the land and the water over the markings.

    Returns the patches of land, how far each pixel was from a sure colour, and which patches stay.
    """
    family = np.zeros(len(sizes.areas), np.int32)
    for number, ink in enumerate(lands + islets, 1):
        family[ink.patches] = number
    family[water] = -1
    # A small patch counts if it is an island, or a piece of its own zone, and not a fleck on
    # another. Markings are ignored, since they are about to be painted over.
    support: Counter[int] = Counter()
    grid, _ = spread(np.where(family[sizes.grid] != 0, sizes.grid, 0))
    for pair, length in touching(grid).items():
        for patch, other in pair, pair[::-1]:
            friendly = family[other] in (-1, family[patch])
            support[patch] += round(length) * (1 if friendly else -4)
    # The largest patch of a colour that is known to be a territory stays, however small.
    known = islets + [ink for ink in lands if ink.grey in sizes.numbers]
    least = 0 if sizes.numbers else min(3, 0.7 * sizes.least_radius)
    for patch in set(np.flatnonzero(family).tolist()) - {ink.patches[0] for ink in known}:
        speck = family[patch] > 0 and sizes.radii[patch] < least
        if speck or (support[patch] <= 0 and not sizes.is_solid(patch)):
            family[patch] = 0
    grid, doubt = spread(np.where(family[sizes.grid] != 0, sizes.grid, 0))
    return np.where(family[grid] > 0, grid, 0), doubt, family != 0


def _large(sizes: PatchSizes, ink: Ink) -> list[int]:
    """A colour's patches that are large enough to be territories by themselves."""
    least = sizes.typical_area / 12
    return [p for p in ink.patches if sizes.is_solid(p) and sizes.areas[p] >= least]


def _reuses_colours(sizes: PatchSizes, lands: list[Ink], grid: Grid) -> bool:
    """Whether many colours come twice on one land mass, as in an atlas. Islands never do."""
    if sizes.numbers:
        return False
    neighbours = neighbouring(grid, len(sizes.areas))
    mass = {patch: n for n, part in enumerate(connected_parts(neighbours)) for patch in part}
    masses = [[mass[patch] for patch in _large(sizes, ink)] for ink in lands]
    repeated = sum(len(set(each)) < len(each) for each in masses)
    return len(lands) < MIN_TERRITORIES or repeated > 0.4 * len(lands)


def _group(sizes: PatchSizes, lands: list[Ink], grid: Grid, *, separate: bool) -> Grid:
    """Give each patch the number of the nearest one of its colour that heads a territory."""
    spots = np.zeros((len(sizes.areas), 2))
    for patch, box in enumerate(ndimage.find_objects(grid), 1):
        if box is not None:
            spots[patch] = [(side.start + side.stop) / 2 for side in box]
    heads = np.zeros(len(sizes.areas), np.int32)
    for ink in lands:
        chiefs = (separate and _large(sizes, ink)) or ink.patches[:1]
        for patch in ink.patches:
            nearest = chiefs[np.square(spots[chiefs] - spots[patch]).sum(axis=1).argmin()]
            heads[patch] = patch if patch in chiefs else nearest
    return heads[grid]


def _number(grid: Grid, notes: list[str]) -> Grid:
    """Renumber in rows from the top left, so that people can find a number on the preview."""
    boxes = {n: box for n, box in enumerate(ndimage.find_objects(grid), 1) if box is not None}
    if not MIN_TERRITORIES <= len(boxes) <= MAX_TERRITORIES:
        raise BadMap(
            f"A map needs {MIN_TERRITORIES} to {MAX_TERRITORIES} territories, and the picture "
            f"shows {len(boxes)}. Fill each with one flat colour. " + "\n".join(notes)
        )
    row_height = 2 * (np.count_nonzero(grid) / len(boxes)) ** 0.5

    def place(zone: int) -> tuple[float, int]:
        rows, columns = boxes[zone]
        return (rows.start + rows.stop) // row_height, columns.start + columns.stop

    numbers = np.zeros(max(boxes) + 1, np.int32)
    numbers[sorted(boxes, key=place)] = range(1, len(boxes) + 1)
    return numbers[grid]


def _borders(grid: Grid, doubt: Floats, least: float) -> set[Pair]:
    """The pairs of zones that share a border.

    Zones that only meet at a corner may touch once lines are painted over, so a border must be
    longer than those lines are wide.
    """
    doubts = touching(grid, doubt)
    return {
        pair
        for pair, length in touching(grid).items()
        if pair[0] and length > least + doubts[pair] / length
    }
