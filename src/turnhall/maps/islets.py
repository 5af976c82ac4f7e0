"""Finds the territories that are as small as specks or as narrow as lines."""

from collections.abc import Collection

import numpy as np
from scipy import ndimage

from turnhall.games.risk.world import connected_parts
from turnhall.maps.grids import neighbouring
from turnhall.maps.inks import Ink, PatchSizes

MOST_SIDE_BY_SIDE = 4


def find_islets(sizes: PatchSizes, lands: list[Ink], water: Collection[int]) -> list[Ink]:
    """The colours that were taken for markings, but that are compact and lie in one place."""
    land = {patch for ink in lands for patch in ink.patches}
    sure = land | set(water)
    markings = {ink.patches[0]: ink for ink in sizes.inks if ink.patches[0] not in sure}
    small = set(np.flatnonzero(sizes.areas < sizes.typical_area / 4).tolist()) - sure
    beside = neighbouring(sizes.filled, len(sizes.areas))
    links = [[other for other in each if {p, other} <= small] for p, each in enumerate(beside)]
    boxes = ndimage.find_objects(sizes.grid, len(sizes.areas))
    # Blur, shading and dirt leave scraps of many colours.
    is_untidy = sizes.noisy or len(markings) > 3 * len(lands)

    def is_islet(ink: Ink, is_at_sea: bool) -> bool:
        radius, length = sizes.radii[ink.patches].max(), sizes.length(ink)
        if is_untidy or sizes.is_pen(ink):
            return bool(is_at_sea and radius >= 3 + sizes.noisy and length < 2.5)
        corners = [[(side.start, side.stop) for side in boxes[p - 1]] for p in ink.patches]
        reach = np.ptp(corners, axis=(0, 2)).max()
        longest = 15 if len(ink.patches) == 1 else 6  # Several long pieces are a word.
        return bool(radius >= 2.5 and length < longest and reach < 4 * sizes.typical_radius)

    islets = []
    for cluster in connected_parts(links):
        around = {other for patch in cluster for other in beside[patch]}.difference(cluster)
        is_at_sea, is_fleck = land.isdisjoint(around), len(around) == 1 and around <= land
        if sizes.noisy:  # Blur leaves scraps of other colours round an island.
            cluster = [max(cluster, key=sizes.areas.__getitem__)]
        if not is_fleck and len(cluster) <= MOST_SIDE_BY_SIDE:  # More than that are shading.
            inks = [markings[patch] for patch in cluster if patch in markings]
            islets += [ink for ink in inks if is_islet(ink, is_at_sea)]
    return islets
