"""Opens a picture of any common kind as plain planes of colour."""

import math
import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from turnhall.games.risk.world import BadMap

MAX_PIXELS = 50_000_000
MAX_SIDE = 16_000
WORKING_PIXELS = 9_000_000
FORMATS = "PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF"

# Red, green and blue, each by row and column. A fourth plane, if any, is 255 where transparent.
Planes = NDArray[np.uint8]


@dataclass
class Picture:
    planes: Planes  # Scaled down, if the picture is very large.
    width: int
    height: int


def open_picture(path: Path) -> Picture:
    """The picture, upright. Raises `BadMap`, before decoding it if it is too large."""
    limit = f"The limit is {MAX_PIXELS // 1_000_000} megapixels and {MAX_SIDE:,} a side."
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=FORMATS) as image:
            size = image.size
            if math.prod(size) <= MAX_PIXELS and max(size) <= MAX_SIDE:
                upright = ImageOps.exif_transpose(image)
                return Picture(_planes(upright), *upright.size)
    except Image.DecompressionBombError:
        raise BadMap(f"{path} is far too large. {limit} Scale it down.") from None
    except UnidentifiedImageError:
        kinds = ", ".join(FORMATS)
        raise BadMap(f"{path} is not a picture of a known kind. Save it as: {kinds}.") from None
    except (OSError, SyntaxError, ValueError) as error:
        cause = getattr(error, "strerror", None) or f"it is damaged ({error})"
        raise BadMap(f"Cannot read {path}: {cause}.") from None
    raise BadMap(f"{path} is {size[0]:,} by {size[1]:,} pixels. {limit} Scale it down.")


def _planes(image: Image.Image) -> Planes:
    if image.mode.startswith(("I", "F")):
        image = _eight_bit(image)
    image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    # Averaging, unlike skipping pixels, leaves a trace of the thinnest border line.
    image = image.reduce(math.ceil(math.sqrt(math.prod(image.size) / WORKING_PIXELS)))
    planes = np.stack([np.asarray(band) for band in image.split()])
    if len(planes) == 3:
        return planes
    clear = planes[3] < min(128, planes[3].max() // 3 + 1)
    planes *= ~clear  # What lies under a transparent pixel is arbitrary.
    planes[3] = clear * np.uint8(255)
    return planes


def _eight_bit(image: Image.Image) -> Image.Image:
    """Deep greys as 8-bit ones. Pillow's own conversion would clip them to white."""
    deep = np.nan_to_num(np.asarray(image))
    levels = np.unique(deep)
    greys = np.interp(levels, (0, max(levels[-1], 65535)), (0, 255)).round()
    if len(np.unique(greys)) < len(levels) <= 256:  # Zones numbered 1, 2, 3 must stay apart.
        greys = np.linspace(0, 255, len(levels)).round()
    elif levels[-1] < 32768:
        greys = np.interp(levels, (levels[0], levels[-1]), (0, 255)).round()
    result = Image.fromarray(greys.astype(np.uint8)[np.searchsorted(levels, deep)])
    if "transparency" in image.info:
        result.putalpha(Image.fromarray(deep != image.info["transparency"]))
    return result
