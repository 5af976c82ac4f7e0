"""Read a logo, and draw the PNG pictures that phones and chat apps need, as they show no SVG.

They hold no words. So there are few of them, none can give anything away, and no font is needed.
"""

from io import BytesIO

from PIL import Image, ImageOps, ImageStat, UnidentifiedImageError
from resvg_py import svg_to_bytes

from turnhall.server.brand.files import File, GivenPath, read_bytes, read_path
from turnhall.text_files import decode_text

_SUFFIXES = {
    "AVIF": ".avif",
    "GIF": ".gif",
    "ICO": ".ico",
    "JPEG": ".jpg",
    "PNG": ".png",
    "WEBP": ".webp",
}
# Every page loads the logo, so a heavier one is made smaller.
_HEAVIEST = 200_000
_LARGEST = 768, 768
# The site's two backgrounds.
_LIGHT, _DARK = (241, 238, 232), (23, 22, 20)


def read_picture(given: GivenPath, what: str) -> File:
    """Read a picture. Raises `ValueError` unless a browser can show it and Pillow can draw it."""
    path = read_path(given, what)
    data = read_bytes(path, what)
    try:
        return _read_svg(data) if path.suffix.lower() == ".svg" else _read_raster(data)
    except UnidentifiedImageError:
        why = "It must be SVG, PNG, JPEG, WebP, GIF, AVIF or ICO"
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        why = f"It is damaged: {error}".removesuffix(".")
    raise ValueError(f"{what.capitalize()} {path} is not a picture. {why}.")


def draw_icon(logo: File, side: int, *, is_opaque: bool) -> File:
    """Draw the logo in a square. An iPhone would fill a clear background with black."""
    inner = side * 4 // 5 if is_opaque else side
    picture = _fit(logo, (inner, inner))
    icon = Image.new("RGBA", (side, side), _backdrop(picture) if is_opaque else 0)
    _place(icon, picture, side // 2, side // 2)
    return _png(icon)


def draw_card(subject: File, logo: File | None, size: tuple[int, int]) -> File:
    """Draw the picture of a shared link. Its subject stays whole if it is cropped to a square."""
    width, height = size
    picture = _fit(subject, (560, 420))
    card = Image.new("RGBA", size, _backdrop(picture))
    _place(card, picture, width // 2, height // 2)
    if logo:
        small = _fit(logo, (220, 110))
        _place(card, small, 48 + small.width // 2, height - 48 - small.height // 2)
    return _png(card.convert("RGB"))


def _read_svg(data: bytes) -> File:
    if "http://www.w3.org/2000/svg" not in decode_text(data):
        raise ValueError('it has no <svg xmlns="http://www.w3.org/2000/svg">')
    file = File.of(data, ".svg")
    _fit(file, (32, 32))
    return file


def _read_raster(data: bytes) -> File:
    image = Image.open(BytesIO(data), formats=list(_SUFFIXES))
    image.load()
    # A camera's JPEG may open as MPO.
    file = File.of(data, _SUFFIXES.get(str(image.format), ".jpg"))
    if len(data) <= _HEAVIEST and max(image.size) <= 4 * max(_LARGEST):
        return file
    return min(file, _png(_fit(file, _LARGEST)), key=lambda each: len(each.data))


def _fit(file: File, box: tuple[int, int]) -> Image.Image:
    """Scale the picture to the largest size that fits in the box."""
    data = file.data
    if file.is_svg:
        data = svg_to_bytes(decode_text(data), width=box[0], height=box[1], dpi=96)
    image = ImageOps.exif_transpose(Image.open(BytesIO(data))).convert("RGBA")
    scale = min(box[0] / image.width, box[1] / image.height)
    size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
    return image.resize(size, Image.Resampling.LANCZOS)


def _backdrop(picture: Image.Image) -> tuple[int, ...]:
    """Choose a background: a tint of the picture's colour, pale unless the picture is pale."""
    seen = picture.getchannel("A")
    if seen.getbbox() is None:
        return _LIGHT
    colour = ImageStat.Stat(picture.convert("RGB"), seen).mean
    ground = _DARK if sum(colour) / 3 > 200 else _LIGHT
    return tuple(round(0.85 * a + 0.15 * b) for a, b in zip(ground, colour, strict=True))


def _place(canvas: Image.Image, picture: Image.Image, x: int, y: int) -> None:
    canvas.alpha_composite(picture, (x - picture.width // 2, y - picture.height // 2))


def _png(image: Image.Image) -> File:
    written = BytesIO()
    image.save(written, "PNG")
    return File.of(written.getvalue(), ".png")
