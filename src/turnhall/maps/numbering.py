"""Recognises a numbered picture, in which territory n is painted in grey n, as in Domination.

Its greys are too alike for the eye, so none of them is a line or lettering, and none is noise.
"""

from itertools import takewhile

import numpy as np
from scipy import ndimage

from turnhall.games.risk.world import MIN_TERRITORIES
from turnhall.maps.grids import Mask
from turnhall.maps.picture import Planes

BLACK, WHITE = 0, 255
# More colours than this that are nowhere flat are blends: anti-aliasing, or the blur of JPEG.
MOST_THIN = 10


def numbered_greys(planes: Planes, flat: Mask) -> set[int]:
    """The greys that are territories' numbers, or none. `flat` pixels are like their neighbours."""
    is_grey = (planes[0] == planes[1]) & (planes[1] == planes[2])
    areas = np.bincount(planes[0][flat & is_grey], minlength=256)
    areas[[BLACK, WHITE]] = 0
    # JPEG leaves scraps of the greys beside a zone's own, so only broad ones are evidence.
    sizes = np.sort(areas)
    typical = sizes[np.searchsorted(sizes.cumsum(), sizes.sum() / 2)]
    broad = np.flatnonzero(areas > typical / 10)
    in_a_row = np.count_nonzero(np.diff(broad) == 1)
    if in_a_row < max(MIN_TERRITORIES - 3, len(broad) / 2):
        return set()
    greys = np.where(is_grey, planes[0], BLACK)
    is_used = np.bincount(greys.ravel(), minlength=256) > 0
    is_blurred = np.count_nonzero(is_used & (areas == 0)) > MOST_THIN

    def is_zone(grey: int) -> bool:
        if is_blurred:
            return bool(areas[grey]) and (broad[0] <= grey <= broad[-1] or _is_one(greys == grey))
        return bool(areas[grey] or (is_used[grey] and _has_body(greys == grey)))

    within = filter(is_zone, range(broad[0], broad[-1] + 1))
    below = takewhile(is_zone, range(broad[0] - 1, BLACK, -1))
    above = takewhile(is_zone, range(broad[-1] + 1, WHITE))
    return {*below, *within, *above}


def _is_one(pixels: Mask) -> bool:
    """Whether these pixels mostly lie in a few pieces. The greys of blur are scattered."""
    pieces = np.bincount(ndimage.label(pixels, np.ones((3, 3)))[0][pixels])
    return bool(np.sort(pieces)[-5:].sum() > 0.6 * pieces.sum())


def _has_body(pixels: Mask) -> bool:
    """Whether these pixels are mostly in areas 2 or more wide, unlike the fringe of an edge."""
    return bool(ndimage.binary_opening(pixels, np.ones((2, 2), bool)).sum() > pixels.sum() / 2)
