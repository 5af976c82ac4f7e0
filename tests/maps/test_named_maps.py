"""Maps that come with names: Domination's, and SVG."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from turnhall import load_game
from turnhall.games.risk.maps import parse_map, read_map
from turnhall.games.risk.world import BadMap
from turnhall.maps.domination import read_listing
from turnhall.maps.domination_zones import read_domination
from turnhall.maps.importer import build_map
from turnhall.maps.svg_zones import read_svg

SAMPLES = Path(__file__).parent / "samples"
MAP, SVG = ((SAMPLES / name).read_text("utf-8") for name in ("isles.map", "isles.svg"))
NAMES = ["North West", "Avalon", "Île", "Dale", "Fen", "Cape"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("turnhall.maps.svg_zones.SIDE", 600)
    greys = np.full((100, 180), 255, np.uint8)
    for index in range(6):
        top, left = 10 + 40 * (index // 3), (10, 50, 130)[index % 3]
        greys[top : top + 40, left : left + 40] = index + 1
    Image.fromarray(greys).save("ISLES_MAP.GIF")
    Image.new("RGB", (360, 200), "teal").save("isles_pic.png")


def saved(name, text, encoding="utf-8"):
    Path(name).write_bytes(text.encode(encoding))
    return Path(name)


def ways(world, kind):
    return {(a.id, b) for a in world.territories for b in getattr(a, kind) if a.id < b}


def squares(count=6, attributes=lambda n: f'id="land_{n}"'):
    return "".join(
        f'<rect x="{20 * n}" width="20" height="20" {attributes(n)}/>' for n in range(count)
    )


def drawing(body):
    return saved("a.svg", f'<svg viewBox="-5 -5 250 50">{body}</svg>')


def test_a_domination_map_becomes_a_game_with_its_picture(turnhall):
    status, printed, *_ = turnhall("map", str(saved("isles.map", MAP)))
    assert status == 0
    assert "the cards and missions (isles.cards)" in printed
    assert "no border: Dale and Fen." in printed
    world = load_game("little-isles/game.py").world
    assert [land.name for land in world.territories] == NAMES
    assert [(each.name, each.bonus, each.colour) for each in world.continents] == [
        ("Old Land", 3, "#ffff00"),
        ("Côte Saint-Jean", 2, "#9aff80"),
    ]
    assert world.members == ((0, 1, 3, 4), (2, 5))
    assert world.neighbours == ((1, 3), (0, 2, 4), (1, 5), (0,), (1,), (2,))
    assert ways(world, "sea_routes") == {("avalon", "île")}
    assert Image.open(f"little-isles/assets/{world.picture}").size == (360, 200)


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8-sig", "utf-16"])
def test_how_the_text_was_saved_does_not_matter(encoding):
    text = MAP.replace(" ", " \t").replace("\n", " ; aside\r\n").replace("[countries", "[COUNTRIES")
    assert read_listing(saved("a.map", text, encoding)) == read_listing(SAMPLES / "isles.map")


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("6 3\n", "6 9\n", "line 27: No country has the number 9"),
        ("Cape 2", "Cape 3", "line 19: There is no continent 3"),
        ("6 Cape", "5 Cape", "line 19: Fen has the number 5"),
        ("Land 3", "Land", "line 10: A continent needs"),
        ("[countries]", "[Territories]", "for Conquest"),
        ("[countries]", "[lands]", r"no \[countries\]"),
    ],
)
def test_a_mistake_is_named(old, new, said):
    with pytest.raises(BadMap, match=said):
        read_domination(saved("a.map", MAP.replace(old, new)))


def test_what_a_domination_map_loses_or_gains_is_named():
    text = MAP.replace("80\n", "80\nAtlantis 1\n").replace("Land 3", "Land -3")
    text = text.replace("150 70\n", "150 70\n7 Rock 2 110 85\n") + "7 6 7\n[missions]\nwin\n"
    zones = read_domination(saved("a.map", text))
    assert zones.grid[85, 110] == 7
    for said in "Atlantis", "-3 to 0", "discs: Rock", "Rock to Cape", "selves: Rock", "[missions]":
        assert said in "\n".join(zones.notes)


def test_images_are_looked_for_only_beside_the_map_and_can_be_done_without():
    Path("inner").mkdir()
    zones = read_domination(saved("inner/a.map", MAP.replace("isles_map.gif", "../ISLES_MAP.GIF")))
    assert "Left out ISLES_MAP.GIF, which is not beside a.map." in zones.notes
    world = build_map(zones, "Isles")
    assert (world.picture, world.neighbours[1]) == (None, (0, 2, 4))
    with pytest.raises(BadMap, match="its own x and y"):
        read_domination(saved("inner/a.map", MAP.replace("70 70", "30 30")))


def test_a_maps_picture_cannot_be_elsewhere(turnhall):
    turnhall("map", str(saved("isles.map", MAP)))
    text = Path("little-isles/assets/map.json").read_bytes()
    with pytest.raises(BadMap, match="beside the map's own"):
        parse_map(text.replace(b"picture.webp", b"../picture.webp"))


def test_an_svg_becomes_a_game(turnhall):
    status, printed, *_ = turnhall("map", shutil.copy(SAMPLES / "isles.svg", "."))
    assert status == 0
    world = read_map("little-isles/assets/map.json")
    names = [land.name for land in world.territories]
    assert names == ["Côte d'Or", "St. Ives", "Dale", "Fen", "Twin Isles", "BG"]
    assert [continent.name for continent in world.continents] == ["The West", "East"]
    assert world.neighbours == ((1, 2), (0, 3, 4), (0, 3), (1, 2, 5), (1, 5), (3, 4))
    assert world.territories[4].outline.count("M") == 2
    for said in "hidden: Draft", "no fill: Road", "page: Skerry", "<rect> number 2, which spans":
        assert said in printed


def test_an_svg_reaches_nothing_outside_itself():
    saved("other.svg", '<svg><rect id="far" x="120" width="20" height="20"/></svg>')
    outside = (
        '<image href="isles_pic.png" x="120" width="20" height="20"/><use href="other.svg#far"/>'
        '<script>alert(1)</script><style>@import "other.css";</style>'
    )
    zones = read_svg(drawing(squares() + outside))
    assert zones.count == 6
    for said in "pictures", "other.svg#far", "scripts":
        assert said in "\n".join(zones.notes)
    entity = '<!DOCTYPE svg [<!ENTITY x SYSTEM "other.svg">]><svg>&x;</svg>'
    with pytest.raises(BadMap, match="not valid SVG"):
        read_svg(saved("a.svg", entity))


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ('<g id="a"><use href="#a"/></g>', "too often"),
        (squares(5), "has 5"),
        ("", "has 0"),
        ("<g>", "line 1"),
    ],
)
def test_an_svg_that_is_no_map_is_explained(body, said):
    with pytest.raises(BadMap, match=said):
        read_svg(drawing(body))


def test_named_outlines_over_artwork_are_the_territories():
    art = squares(8, lambda n: 'fill="red"')
    zones = read_svg(drawing(art + squares(6, lambda n: f'id="land_{n}" fill="none"')))
    assert zones.names == [f"Land {n}" for n in range(6)]


def test_titled_groups_are_countries_or_continents_by_what_they_hold():
    def grouped(id):
        shapes = squares(12, lambda n: f'id="{id(n)}"').split("/>")
        pairs = (f"{shapes[2 * n]}/>{shapes[2 * n + 1]}/>" for n in range(6))
        return drawing("".join(f"<g><title>Realm {n}</title>{p}</g>" for n, p in enumerate(pairs)))

    assert read_svg(grouped(lambda n: f"x{n}")).names == [f"Realm {n}" for n in range(6)]
    assert read_svg(grouped(lambda n: f"x{n}"), same_colour="separate").count == 12
    assert read_svg(grouped(lambda n: f"shire_{n}")).groups["Realm 1"] == {2, 3}


def test_the_sea_can_be_given_by_its_colour():
    path = drawing(squares(7, lambda n: f'id="land_{n}" fill="{"#00f" if n == 6 else "red"}"'))
    assert (read_svg(path).count, read_svg(path, "0000ff").count) == (7, 6)
