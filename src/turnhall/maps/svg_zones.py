"""Decides which shapes of an SVG are territories, and which groups are continents."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import ImageColor
from scipy import ndimage

from turnhall.games.risk.world import MIN_TERRITORIES, BadMap
from turnhall.maps import svg
from turnhall.maps.grids import Grid, spread, touching
from turnhall.maps.sea import close_channels
from turnhall.maps.sources import check_count, note, tidy_name
from turnhall.maps.svg import Drawing, Shape
from turnhall.maps.svg_names import Label
from turnhall.maps.zones import SameColour, Zones

# In pixels: the page's long side, the most that it is enlarged to, and the least of each kind.
SIDE, LARGEST_SIDE = 1600, 4000
LEAST_AREA, LEAST_BORDER = 6, 3
MOST_BACKDROPS, MOST_CONTINENTS = 5, 12
CODE = 3  # An id no longer than this, such as "frx", is not a name.
WATER = re.compile(r"(the )?(sea|ocean|water|lake)s?[ \d]*", re.IGNORECASE)
DECORATION = re.compile(r"(background|frame|legend|label|text|compass|route)s?[ \d]*", re.I)


@dataclass(eq=False)
class Land:
    """The shapes that may be one territory."""

    name: str
    groups: tuple[Label, ...]
    shapes: list[Shape]

    def __str__(self) -> str:
        return self.name or str(self.shapes[0].label)


def read_svg(path: Path, sea: str | None = None, same_colour: SameColour = "auto") -> Zones:
    drawing = svg.read_drawing(path)
    notes = [line for why, names in drawing.skipped.items() for line in note(why, names)]
    shapes, water = _land_and_water(drawing, sea, notes)
    lands = _gather(shapes, by_group=same_colour != "separate")
    if len(lands) < MIN_TERRITORIES and same_colour == "auto":
        lands = _gather(shapes, by_group=False)
    elif any(len(land.shapes) > 1 for land in lands):
        notes.append(
            "Shapes that share a name or a named group are one territory. "
            "--same-colour separate overrules that."
        )
    grid, side = _paint(drawing, lands, water, notes)
    grid, lands = _without_scraps(grid, lands, notes)
    check_count(len(lands), path, notes)
    _name_by_text(drawing, lands, grid, side, notes)

    rows, columns = _bounds(grid)
    margin = max(rows.stop - rows.start, columns.stop - columns.start) // 40
    grid = np.pad(grid[rows, columns], margin)
    radius = float(np.median(np.bincount(grid.ravel())[1:])) ** 0.5 / 2
    grid, line = close_channels(grid, min(0.3 * radius, max(grid.shape) / 120))
    # Shapes that were drawn by hand leave hairlines between them.
    nearest, distance = spread(grid)
    contacts = touching(np.where(distance <= 1.5, nearest, 0))
    least = LEAST_BORDER + 2 + 1.5 * line
    return Zones(
        grid,
        {pair for pair, length in contacts.items() if pair[0] and length > least},
        notes,
        title=re.sub(r"(?i)^map of (the )?| map$", "", drawing.title),
        names=[land.name or f"Zone {zone}" for zone, land in enumerate(lands, 1)],
        groups=_continents(lands, notes),
    )


def _land_and_water(
    drawing: Drawing, sea: str | None, notes: list[str]
) -> tuple[list[Shape], list[Shape]]:
    def is_called(shape: Shape, pattern: re.Pattern[str]) -> bool:
        return any(pattern.fullmatch(label.name) for label in (shape.label, *shape.groups))

    colour = _sea_colour(sea)
    water = [s for s in drawing.shapes if is_called(s, WATER) or colour == (_rgb(s.fill) or "")]
    if colour and not any(_rgb(shape.fill) == colour for shape in water):
        raise BadMap(f"No shape of the SVG is filled with {sea!r}.")
    decoration = [shape for shape in drawing.shapes if is_called(shape, DECORATION)]
    others = {*water, *decoration}
    shapes = [shape for shape in drawing.shapes if shape not in others]
    filled = [shape for shape in shapes if shape.fill != "none"]
    outlines = [shape for shape in shapes if shape.fill == "none" and shape.label.name]
    # Some maps lay named outlines over their artwork, and some have only outlines.
    if len(outlines) >= MIN_TERRITORIES > sum(land.name != "" for land in _gather(filled)):
        chosen, reason = outlines, "Left out as artwork, since only the outlines have names"
    elif len(filled) >= MIN_TERRITORIES:
        chosen, reason = filled, "Left out as lines, since they have no fill"
    else:
        chosen = [shape for shape in shapes if shape.fill != "none" or _is_closed(shape)]
        reason = "Left out as lines"
    notes += note("Read as sea", _labels(water))
    notes += note("Left out as decoration", _labels(decoration))
    kept = set(chosen)
    notes += note(reason, _labels(shape for shape in shapes if shape not in kept))
    return chosen, [shape for shape in water if shape.fill != "none"]


def _labels(shapes: Iterable[Shape]) -> list[str]:
    """Each shape's name. Those without one are counted by their group, if it has a name."""
    names, counts = [], Counter[str]()
    for shape in shapes:
        group = next((group.name for group in reversed(shape.groups) if group.name), "")
        if shape.label.name or not group:
            names.append(str(shape.label))
        else:
            counts[group] += 1
    return [*names, *(f"{count} in {group}" for group, count in counts.items())]


def _is_closed(shape: Shape) -> bool:
    return shape.copy.tag != "polyline" and "z" in shape.copy.get("d", "z").lower()


def _sea_colour(sea: str | None) -> tuple[int, ...] | None:
    text = (sea or "none").strip().lower()
    colour = _rgb(text) or _rgb(f"#{text}")
    if not colour and text not in ("none", "transparent"):
        raise BadMap(f"--sea takes a colour such as 1e90ff, or none; not {sea!r}.")
    return colour


def _rgb(text: str) -> tuple[int, ...] | None:
    try:
        return ImageColor.getrgb(text)[:3]
    except ValueError:
        return None


def _gather(shapes: list[Shape], *, by_group: bool = True) -> list[Land]:
    """Put together the shapes that have one name, whether it is theirs or their group's."""
    lands: dict[object, Land] = {}
    titles = {label for shape in shapes for label in (shape.label, *shape.groups) if label.is_title}
    for shape in shapes:
        around = [g for g in reversed(shape.groups) if by_group and g.name and not g.is_layer]
        # An id gives way to a title around it, unless that may well be a continent's.
        named = [label for label in (shape.label, *around) if label.name]
        telling = (
            label
            for label in named
            if label.is_given or (len(label.name) > CODE and len(titles) <= MOST_CONTINENTS)
        )
        owner = next(telling, None)
        if not (owner and (owner is named[0] or owner.is_title)):
            owner = named[0] if named else shape.label
        groups = shape.groups[: shape.groups.index(owner)] if owner in around else shape.groups
        key = owner.name if owner.name and by_group else shape
        lands.setdefault(key, Land(owner.name, groups, [])).shapes.append(shape)
    return list(lands.values())


def _paint(
    drawing: Drawing, lands: list[Land], water: list[Shape], notes: list[str]
) -> tuple[Grid, int]:
    """Each land as its place in the list, and the page's size. A backdrop loses its shapes."""
    number = {shape: n for n, land in enumerate(lands, 1) for shape in land.shapes}
    number |= dict.fromkeys(water, 0)
    shapes = [shape for shape in drawing.shapes if shape in number]
    if sum(land.name != "" for land in lands) >= MIN_TERRITORIES:
        # Shading and markers must not take ground from what has a name.
        lowest = min(n for n, s in enumerate(shapes) if number[s] and lands[number[s] - 1].name)
        shapes[lowest:] = sorted(
            shapes[lowest:], key=lambda s: not number[s] or bool(lands[number[s] - 1].name)
        )

    def painted(side: int) -> Grid:
        numbers = np.array([0, *(number[shape] for shape in shapes)], np.int32)
        return numbers[svg.paint(drawing, shapes, side)]

    for _ in range(MOST_BACKDROPS):
        sketch = painted(SIDE // 4)
        if not (backdrop := _backdrop(sketch)):
            break
        notes.append(f"Left out {lands[backdrop - 1]}, which spans the map, as its background.")
        shapes = [shape for shape in shapes if number[shape] != backdrop]
        lands[backdrop - 1].shapes = []
    extent = max(axis.stop - axis.start for axis in _bounds(sketch))
    side = min(SIDE * max(sketch.shape) // extent, LARGEST_SIDE)
    return painted(side), side


def _bounds(grid: Grid) -> tuple[slice, ...]:
    whole = tuple(slice(0, size) for size in grid.shape)
    return next(iter(ndimage.find_objects((grid > 0).astype(np.int8))), None) or whole


def _backdrop(grid: Grid) -> int | None:
    """The land that reaches all four sides of the drawing, if one does."""
    rows, columns = (axis.stop - axis.start for axis in _bounds(grid))
    for number, box in enumerate(ndimage.find_objects(grid), 1):
        if box and min(grid[box].shape[0] / rows, grid[box].shape[1] / columns) > 0.95:
            return number
    return None


def _without_scraps(grid: Grid, lands: list[Land], notes: list[str]) -> tuple[Grid, list[Land]]:
    """Paint over what is too small to play, and number the rest from 1."""
    areas = np.bincount(grid.ravel(), minlength=len(lands) + 1)[1:]
    is_inner = ndimage.minimum_filter(grid, 5) == ndimage.maximum_filter(grid, 5)
    cores = np.bincount(grid[is_inner], minlength=len(lands) + 1)[1:]
    # Half of all land is in zones of at least this size, however many specks there are.
    sizes = np.sort(areas)
    typical = sizes[np.searchsorted(sizes.cumsum(), sizes.sum() / 2)] if len(sizes) else 0
    is_kept = [
        area >= LEAST_AREA if land.name else core > max(area / 4, typical / 300)
        for land, area, core in zip(lands, areas, cores, strict=True)
    ]
    lost = [land for land, stays in zip(lands, is_kept, strict=True) if land.shapes and not stays]
    notes += note(
        "Left out as too small, covered or off the page",
        (
            *(land.name for land in lost if land.name),
            *_labels(shape for land in lost if not land.name for shape in land.shapes),
        ),
    )
    # The sea is 1 for now, so that a scrap in it becomes sea, and a scrap on land becomes land.
    numbers = np.array([1, *(np.cumsum(is_kept) + 1) * is_kept], np.int32)
    kept = [land for land, stays in zip(lands, is_kept, strict=True) if stays]
    return spread(numbers[grid])[0] - 1, kept


def _name_by_text(
    drawing: Drawing, lands: list[Land], grid: Grid, side: int, notes: list[str]
) -> None:
    """Give a zone that has no name the words that are written on it."""
    words: dict[int, list[str]] = {}
    unused = [text.label.name for text in drawing.texts]
    if drawing.texts and not all(land.name for land in lands):
        dots = svg.paint(drawing, drawing.texts, side)
        # A page with no stated size takes that of what is painted on it.
        boxes = ndimage.find_objects(dots) if dots.shape == grid.shape else []
        for text, box in zip(drawing.texts, boxes, strict=False):
            zone = int(np.bincount(grid[box].ravel()).argmax()) if box else 0
            if zone and not lands[zone - 1].name:
                words.setdefault(zone, []).append(text.label.name)
                unused.remove(text.label.name)
    for zone, parts in words.items():
        lands[zone - 1].name = tidy_name(" ".join(dict.fromkeys(parts)))
    names = {land.name.casefold() for land in lands}
    notes += note("Left out text", (repr(w[:40]) for w in unused if w.casefold() not in names))


def _continents(lands: list[Land], notes: list[str]) -> dict[str, set[int]]:
    """The outermost named groups that divide the map, or none if too few zones are in one."""
    sizes = Counter(group for land in lands for group in land.groups)
    groups: dict[str, set[int]] = {}
    for index, land in enumerate(lands):
        parts = (g.name for g in land.groups if g.name and sizes[g] < 0.9 * len(lands))
        groups.setdefault(next(parts, ""), set()).add(index)
    rest = groups.pop("", set())
    if len(groups) < 2 or len(groups) > len(lands) / 1.5 or len(rest) > len(lands) / 4:
        notes += note("Left out groups that do not divide the map into continents", groups)
        return {}
    if rest:
        groups.setdefault("Elsewhere", set()).update(rest)
        notes += note("In no group, and so in Elsewhere", (str(lands[n]) for n in sorted(rest)))
    return groups
