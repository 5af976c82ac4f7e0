import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageDraw

from tests.maps.pictures import (
    BLUE,
    cells,
    faults,
    jpeg,
    letter,
    paint,
    palette,
    rings,
    smooth,
    speckle,
    squares,
)
from turnhall.games.risk.world import BadMap, connected_parts
from turnhall.maps import picture
from turnhall.maps.importer import build_map
from turnhall.maps.picture import open_picture
from turnhall.maps.zones import find_zones

BLACK, WHITE = (0, 0, 0), (255, 255, 255)
LAND = cells(12, (420, 280))
GRID = squares(4, 3, 60)
ATLAS = [palette(4)[n % 2 + n // 4 % 2 * 2] for n in range(12)]


@pytest.fixture
def read(tmp_path):
    def read(image, kind="png", *, link=False, save=None, **options):
        image.save(path := tmp_path / f"picture.{kind}", **save or {})
        return build_map(find_zones(open_picture(path), **options), "Test", link=link)

    return read


def see_through(truth):
    """With rubbish under the transparent pixels, as some editors leave."""
    pixels = np.array(paint(truth).convert("RGBA"))
    pixels[truth == 0] = np.random.default_rng(0).integers(256, size=(np.sum(truth == 0), 4))
    pixels[truth == 0, 3] = 0
    return Image.fromarray(pixels)


def indexed(truth):
    image = Image.fromarray(truth.astype(np.uint8))
    image.putpalette(np.ravel([BLUE, *palette(truth.max())]).tolist())
    return image


# How to draw it, and the length of edge that this may hide.
STYLES = {
    "plain": (paint, 6),
    "anti-aliased": (smooth, 8),
    "resized": (lambda truth: smooth(truth, Image.Resampling.LANCZOS), 10),
    "hairlines": (lambda truth: paint(truth, line=BLACK, width=1), 10),
    "thick dark lines": (lambda truth: paint(truth, line=BLACK, width=8), 28),
    "thick light lines": (lambda truth: paint(truth, line=WHITE, width=6), 24),
    "red lines": (lambda truth: paint(truth, line=(200, 0, 0), width=4), 20),
    "lines like the sea": (lambda truth: paint(truth, sea=WHITE, line=WHITE, width=4), 20),
    "outlines only": (lambda truth: paint(truth, [WHITE] * 12, WHITE, BLACK, 2), 12),
    "lettering": (lambda truth: letter(paint(truth, line=BLACK, width=2), truth, BLACK, 14), 16),
    "specks": (lambda truth: speckle(paint(truth), [*palette(12), BLACK, BLUE]), 10),
    "jpeg": (lambda truth: jpeg(paint(truth), 75), 14),
    "poor jpeg with lines": (lambda truth: jpeg(paint(truth, line=BLACK, width=2), 50), 18),
    "dithered": (lambda truth: paint(truth).convert("P"), 16),
}


@pytest.mark.parametrize("truth", [LAND, GRID], ids=["land in a sea", "squares"])
@pytest.mark.parametrize("style", STYLES)
def test_a_style_of_drawing_changes_nothing(read, style, truth):
    draw, unsure = STYLES[style]
    assert faults(read(draw(truth)), truth, unsure) == []


KINDS = {
    "palette": (indexed, "png", {}),
    "transparent index": (indexed, "gif", {"transparency": 0}),
    "alpha": (see_through, "png", {}),
    "near greys": (lambda truth: Image.fromarray((100 + truth).astype(np.uint8)), "png", {}),
    "16-bit": (lambda truth: Image.fromarray((5000 * truth).astype(np.uint16)), "png", {}),
    "16-bit numbers": (lambda truth: Image.fromarray(truth.astype(np.uint16)), "tiff", {}),
    "cmyk": (lambda truth: paint(truth).convert("CMYK"), "jpg", {}),
    "webp": (paint, "webp", {}),
    "bmp": (paint, "bmp", {}),
}


@pytest.mark.parametrize("name", KINDS)
def test_a_kind_of_file_changes_nothing(read, name):
    draw, kind, save = KINDS[name]
    assert faults(read(draw(LAND), kind, save=save), LAND, 14) == []


def numbered(truth, sea):
    return [(n, n, n) for n in range(1, truth.max() + 1)], (sea, sea, sea)


@pytest.mark.parametrize(("sea", "count"), [(255, 254), (0, 255)])
def test_every_grey_can_number_a_territory(read, sea, count):
    truth = cells(count, (800, 520))
    image = paint(truth, *numbered(truth, sea)).convert("L")
    assert faults(read(image, "gif"), truth) == []


@pytest.mark.parametrize("sea", [255, 0])
@pytest.mark.parametrize("resample", [None, Image.Resampling.BOX, Image.Resampling.LANCZOS])
def test_a_numbered_territory_is_never_a_line_or_a_speck(read, sea, resample):
    truth = np.pad(GRID, 40)
    truth[40:220, 280:290] = 13
    truth[10:20, 40:280] = 14
    truth[60:70, 60:70] = 15
    colours, sea = numbered(truth, sea)
    style = {"colours": colours, "sea": sea}
    image = paint(truth, **style) if resample is None else smooth(truth, resample, **style)
    assert faults(read(image), truth, 12) == []


def test_a_numbered_territory_may_be_two_pixels_wide(read):
    truth = np.pad(GRID, 40)
    truth[10:12, 100:104] = 13
    assert len(read(paint(truth, *numbered(truth, 255))).territories) == 13


@pytest.mark.parametrize("kind", ["png", "jpg"])
def test_a_small_island_with_a_colour_of_its_own_is_a_territory(read, kind):
    truth = np.pad(squares(3, 2, 300), 100)
    truth[40:54, 200:214], truth[40:54, 600:614] = 7, 8
    image = paint(truth, [*palette(6), (250, 240, 20), (128, 128, 128)])
    assert faults(read(image, kind), truth, 14) == []


def test_specks_of_many_colours_make_no_territories(read):
    assert faults(read(speckle(paint(LAND), palette(77))), LAND, 10) == []


def test_enlarged_anti_aliasing_makes_no_territories(read):
    image = smooth(LAND).resize((420 * 6, 280 * 6), Image.Resampling.NEAREST)
    assert len(read(image).territories) == 12


def test_jpeg_blur_makes_no_border_at_a_corner(read):
    truth = squares(5, 4, 75)
    assert faults(read(jpeg(paint(truth), 75)), truth) == []


def test_blue_lines_are_borders_unless_they_go_round_the_map(read):
    truth = squares(4, 3, 100)
    assert faults(read(paint(truth, line=BLUE, width=10)), truth, 24) == []
    moated = np.pad(truth, 8)
    assert read(paint(moated, line=BLUE, width=10)).neighbours == ((),) * 12


def test_a_picture_is_turned_upright(read):
    exif = Image.Exif()
    exif[0x0112] = 6
    sideways = paint(LAND).transpose(Image.Transpose.ROTATE_90)
    assert faults(read(sideways, "jpg", save={"exif": exif}), LAND, 14) == []


def test_a_large_picture_is_read_at_a_smaller_size(read, monkeypatch):
    monkeypatch.setattr(picture, "WORKING_PIXELS", LAND.size)
    large = paint(np.kron(LAND, np.ones((2, 2), int)), line=BLACK, width=1)
    assert faults(read(large), LAND) == []


def test_squares_get_exact_outlines_boxes_and_labels(read):
    world = read(paint(squares(4, 2, 8)))
    assert (world.width, world.height) == (1600, 800)
    land = world.territories[5]
    assert (land.box, land.borders) == ((400, 400, 400, 400), ["zone2", "zone5", "zone7"])
    assert sorted(*rings(land)) == [(400, 400), (400, 800), (800, 400), (800, 800)]
    assert land.label == pytest.approx((600, 600), abs=25)


def test_outlines_fit_together_with_no_gap_or_overlap(read):
    world = read(paint(cells(12, (400, 200), sea=False)))
    shapes = [np.array(ring).T for land in world.territories for ring in rings(land)]
    area = sum(x @ np.roll(y, -1) - y @ np.roll(x, -1) for x, y in shapes) / 2
    assert area == 1600 * 800


def test_islands_lakes_and_enclaves(read):
    truth = np.pad(GRID, 50)
    truth[10:35, 20:60] = truth[245:270, 200:230] = 6  # Two islands.
    truth[65:95, 65:95] = 13  # An enclave.
    truth[185:215, 245:275] = 0  # A lake.
    world = read(paint(truth))
    assert faults(world, truth) == []
    assert sorted(len(rings(land)) for land in world.territories)[-4:] == [1, 2, 2, 3]


def test_a_small_zone_among_large_ones_is_kept(read):
    truth = squares(3, 2, 120)
    truth[112:128, 112:128] = 7
    assert faults(read(paint(truth)), truth) == []


@pytest.mark.parametrize("margin", [0, 30])
def test_a_few_colours_used_again_and_again_are_separate_territories(read, margin):
    truth = np.pad(GRID, margin)
    assert faults(read(paint(truth, ATLAS, sea=WHITE)), truth) == []


def test_the_guess_about_colours_can_be_overruled(read):
    image = paint(GRID, [*palette(11), palette(11)[0]])
    assert len(read(image).territories) == 11
    assert len(read(image, same_colour="separate").territories) == 12


def test_the_guess_about_the_sea_can_be_overruled(read):
    assert len(read(paint(LAND), sea=" None").territories) == 13
    for name in "4682C8", "#4682c8", "SteelBlue":
        assert faults(read(paint(GRID - 1), sea=name), GRID - 1) == []
    with pytest.raises(BadMap, match=r"Nothing in the picture has the colour 'black'.* #4682c8"):
        read(paint(LAND), sea="black")
    with pytest.raises(BadMap, match="--sea takes a colour"):
        read(paint(LAND), sea="wet")


def test_a_sea_is_found_inside_a_frame_or_along_one_side(read):
    framed = paint(LAND)
    ImageDraw.Draw(framed).rectangle((0, 0, 419, 279), outline=BLACK, width=4)
    assert faults(read(framed), LAND) == []
    coast = np.pad(GRID, ((0, 0), (80, 0)))
    assert faults(read(paint(coast)), coast) == []


def test_linking_joins_islands_to_their_nearest(read):
    truth = np.pad(squares(3, 2, 80) * np.tile(np.pad(np.ones((50, 50), int), 15), (2, 3)), 10)
    assert read(paint(truth)).neighbours == ((),) * 6
    world = read(paint(truth), link=True)
    assert world.neighbours == ((1, 3), (0, 2, 4), (1, 5), (0, 4), (1, 3, 5), (2, 4))
    assert not any(land.borders for land in world.territories)


def test_continents_are_connected_and_of_a_playable_size(read):
    world = read(paint(cells(42, (480, 320))))
    assert len(world.continents) == 6
    for continent, members in zip(world.continents, world.members, strict=True):
        inside = [[members.index(o) for o in world.neighbours[t] if o in members] for t in members]
        assert len(connected_parts(inside)) == 1
        assert 4 <= len(members) <= 12
        assert len(members) / 3 <= continent.bonus <= len(members)


RAMP = np.linspace(0, 255, 300)


@pytest.mark.parametrize(
    ("image", "message"),
    [
        (paint(squares(2, 2, 40)), "6 to 255 territories, and the picture shows 4"),
        (paint(squares(20, 13, 10)), "6 to 255 territories, and the picture shows 260"),
        (Image.new("RGB", (50, 50)), "shows [01]"),
        (Image.new("RGBA", (50, 50)), "shows 0"),
        (Image.new("RGB", (1, 1)), "too small"),
        (Image.fromarray(np.add.outer(RAMP, RAMP).astype(np.uint8)), "not made of flat colours"),
        (jpeg(Image.radial_gradient("L").resize((400, 400)), 80), "not made of flat colours"),
        (Image.frombytes("RGB", (99, 99), np.random.default_rng(0).bytes(29403)), "flat colour"),
    ],
    ids=["few", "many", "blank", "clear", "dot", "gradient", "glow", "static"],
)
def test_a_picture_that_is_no_map_is_refused(read, image, message):
    with pytest.raises(BadMap, match=message):
        read(image)


@pytest.mark.parametrize("size", [(8000, 7000), (17_000, 100), (12_000, 12_000), (90_000, 90_000)])
def test_a_picture_past_the_limit_is_refused_by_its_header(tmp_path, size):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = chunk(b"IHDR" + struct.pack(">IIBBBBB", *size, 8, 2, 0, 0, 0))
    (path := tmp_path / "huge.png").write_bytes(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT"))
    with pytest.raises(BadMap, match="The limit is 50 megapixels and 16,000 a side"):
        open_picture(path)


def test_a_file_that_cannot_be_read_is_explained(tmp_path):
    path = tmp_path / "picture.png"
    with pytest.raises(BadMap, match="No such file"):
        open_picture(path)
    paint(LAND).save(path)
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(BadMap, match="damaged"):
        open_picture(path)
    path.write_text("<svg/>")
    with pytest.raises(BadMap, match="Save it as: PNG"):
        open_picture(path)
