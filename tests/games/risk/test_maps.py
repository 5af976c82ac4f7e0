import json

import pytest

from turnhall.games.risk.maps import MAX_BYTES, parse_map, read_map
from turnhall.games.risk.world import BadMap
from turnhall.maps.text import map_text


def chain(count=6):
    """Territories in a row, each naming only the one before it."""
    return {
        "name": "Chain",
        "width": 10 * count,
        "height": 10,
        "continents": [
            {"id": "west", "name": "West", "bonus": 1},
            {"id": "east", "name": "Öst", "bonus": 2},
        ],
        "territories": [
            {
                "id": f"link{n}",
                "name": f"Link {n}",
                "continent": "west" if n < 2 else "east",
                "sea_routes" if n == 2 else "borders": [f"link{n - 1}"] if n else [],
                "label": [10 * n + 5, 5],
                "box": [10 * n, 0, 10, 10],
                "outline": f"M{10 * n} 0h10v10h-10z",
            }
            for n in range(count)
        ],
        "routes": [{"between": ["link1", "link2"], "lines": [[[15, 5], [25, 5]]]}],
    }


TEXT = json.dumps(chain(), ensure_ascii=False).replace("}, ", "},\n")


def test_a_way_given_on_one_side_counts_for_both():
    world = parse_map(TEXT.encode())
    assert world.neighbours == ((1,), (0, 2), (1, 3), (2, 4), (3, 5), (4,))
    assert world.members == ((0, 1), (2, 3, 4, 5))
    assert (world.territories[1].borders, world.territories[1].sea_routes) == (["link0"], ["link2"])


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + TEXT,
        TEXT.replace("\n", "\r\n"),
        TEXT.replace('["link3"]', '[" LINK3 ", "link3"]'),
        TEXT.replace('"id": "east"', '"id": "East "').replace('"West"', '" West"'),
        TEXT.replace('"bonus": 2', '"bonus": 2.0'),
        TEXT.replace("Ö", "O\u0308").replace("Link 1", "Link\xa01").replace("Link 2", r"Link\t2"),
        map_text(parse_map(TEXT.encode())),
    ],
    ids=["bom", "crlf", "case", "spaces", "decimal", "pasted", "rewritten"],
)
def test_ordinary_variation_reads_like_the_clean_file(text):
    assert text != TEXT
    assert parse_map(text.encode()) == parse_map(TEXT.encode())


def test_an_id_matches_however_its_accents_were_typed():
    text = TEXT.replace('"id": "east"', '"id": "o\u0308st"').replace('"east"', '"Öst"')
    assert parse_map(text.encode()).members == ((0, 1), (2, 3, 4, 5))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"Link 1",', '"Link 1"', "Line 3, column .* comma"),
        ('["link3"]', '["lnik3"]', "'link4' names 'lnik3'.* Did you mean 'link3'"),
        ('["link3"]', '["link4"]', "'link4' lists itself"),
        ('["link3"]', '"link3"', "'link4' borders: Expected `array`"),
        ('["link3"]', "[]", "disconnected.* 'link3'; 'link4', 'link5'.*sea_routes"),
        ('"sea_routes"', '"sea_route"', "'link2'.* unknown field `sea_route`"),
        ('"sea_routes"', '"borders"', "from 'link1' to 'link2', but neither"),
        ('"id": "link5"', '"id": "Link4"', "More than one territory has the id 'link4'"),
        ('"Link 5"', '" "', "'link5' needs both an id and a name"),
        ('"Link 5"', r'"\u001b[2J"', r"'\\x1b\[2J' has a control character"),
        ('"Link 5"', '"A", "name": "B"', "'link5' has 'name' twice"),
        ('"continent": "west"', '"continent": "north"', "'link0' names 'north'"),
        ('"continent": "west"', '"continent": "east"', "'west' is empty"),
        ('"bonus": 2', '"bonus": -2', "'east' bonus: Expected `int` >= 0"),
        ('"bonus": 2', '"bonus": 2, "colour": "url(x)"', "'east' has the colour"),
        ("[55, 5]", "[55, 50]", "label of 'link5' is off the map"),
        ("[55, 5]", "[NaN, 5]", "NaN is not a number"),
        ("M50 0h10", "<b>", "outline of 'link5'"),
        ('"Chain"', '" "', 'The map needs a "name"'),
        ('"Chain"', r'"\u001b[2J"', "map name .* has a control character"),
        (TEXT, "\n", "is empty"),
        (TEXT, "[]", "Expected `object`"),
        (TEXT, "[" * 100_000, "nest too deeply"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_is_named(old, new, message):
    with pytest.raises(BadMap, match=message):
        parse_map(TEXT.replace(old, new).encode())


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_an_encoding_that_browsers_would_misread_is_refused(encoding):
    with pytest.raises(BadMap, match="not UTF-8"):
        parse_map(TEXT.encode(encoding))


def test_limits():
    assert len(parse_map(json.dumps(chain(255)).encode()).territories) == 255
    for count in 5, 256:
        with pytest.raises(BadMap, match=f"6 to 255 territories; this has {count}"):
            parse_map(json.dumps(chain(count)).encode())
    with pytest.raises(BadMap, match="over 8 MB"):
        parse_map(b" " * (MAX_BYTES + 1))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(BadMap, match=r"Cannot read .*lost\.json"):
        read_map(tmp_path / "lost.json")
