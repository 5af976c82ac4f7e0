"""Works out which colour is the sea, and where that colour is only a border line."""

import numpy as np
from PIL import ImageColor
from scipy import ndimage

from turnhall.games.risk.world import BadMap
from turnhall.maps.grids import Grid, contacts, spread
from turnhall.maps.inks import Ink, PatchSizes
from turnhall.maps.numbering import WHITE


def named_sea(sizes: PatchSizes, name: str) -> Ink | None:
    """The picture's nearest colour to one given as CSS would."""
    text = name.strip().lower()
    if text in ("none", "transparent"):
        return None
    try:
        wanted = ImageColor.getrgb(f"#{text}" if set(text) <= set("0123456789abcdef") else text)[:3]
    except ValueError:
        raise BadMap(f"--sea takes a colour such as 1e90ff, or none; not {name!r}.") from None
    opaque = [ink for ink in sizes.inks if not ink.is_clear]
    gaps = [np.abs(ink.colour[:3] - wanted).max() for ink in opaque]
    if min(gaps, default=255) > 40:
        main = ", ".join(map(str, sizes.inks[:5]))
        raise BadMap(f"Nothing in the picture has the colour {name!r}. It has: {main}.")
    # Noise leaves scraps of every shade, so take the largest of those that are about as near.
    return next(ink for ink, gap in zip(opaque, gaps, strict=True) if gap <= min(gaps) + 3)


def likely_sea(sizes: PatchSizes, inks: list[Ink]) -> Ink | None:
    """The colour that surrounds the rest, or that is far larger and looks like water or paper."""
    opaque = [ink for ink in inks if not ink.is_clear]
    if len(opaque) < 2:
        return next(iter(opaque), None)
    share, outer = max(zip(sizes.rim_shares(inks), inks, strict=True), key=lambda pair: pair[0])
    if share > 0.6 and not outer.is_clear:
        return outer
    if sizes.numbers and WHITE - 1 not in sizes.numbers:
        for ink in opaque:
            if ink.grey == WHITE:  # However little there is, since it is no territory's number.
                return ink
    first, *rest = sorted(opaque, key=sizes.area, reverse=True)
    lead = sizes.areas[first.patches[0]] / max(sizes.areas[ink.patches[0]] for ink in rest)
    if first.is_blue and lead > 2.5:
        return first
    return (
        first if first is outer and share > 0.3 and lead > (2 if first.is_neutral else 4) else None
    )


def close_channels(grid: Grid, widest: float) -> tuple[Grid, float]:
    """If zones are mostly parted by narrow strips of sea, those are border lines: fill them in.

    Returns the grid, and the width of the strips.
    """
    if grid.all() or not grid.any():
        return grid, 0
    nearest, distance = spread(grid)
    here, there = contacts(nearest)
    gaps = distance.ravel()[here] + distance.ravel()[there]
    narrow = gaps[(gaps > 0) & (gaps <= widest)]
    # Straits are narrow too, but only briefly, where a line is as long as the zones' sides.
    if len(narrow) <= max(int(np.sum(gaps == 0)), 0.15 * len(gaps)):
        return grid, 0
    width = float(np.median(narrow))
    reach = width + 1  # Enough for the wider spots where lines meet.
    open_water = np.pad(distance > reach, 1)
    sea = ndimage.distance_transform_edt(~open_water)[1:-1, 1:-1] <= reach + 1
    return np.where(sea & open_water.any(), grid, nearest), width
