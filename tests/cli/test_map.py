import random
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from cyclopts import App

from tests.maps.pictures import paint, squares
from turnhall import Match, load_game
from turnhall.cli.map import map_command
from turnhall.games.risk.maps import read_map

WHOLE = np.pad(squares(4, 2, 40), 20)
SPLIT = np.insert(WHOLE, [100] * 30, 0, axis=1)
MAP = Path("islands/assets/map.json")


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    paint(WHOLE).save("islands.png")
    paint(SPLIT).save("split.png")

    def run(*words, status=0):
        with pytest.raises(SystemExit) as stop:
            App(default_command=map_command)(words)
        printed = capsys.readouterr()
        assert stop.value.code == status, printed
        return printed.err if status else printed.out

    return run


def preview_texts(folder):
    return [each.text for each in ElementTree.parse(f"{folder}/preview.svg").iterfind(".//{*}text")]


def test_a_picture_becomes_a_game_that_can_be_played_out(run):
    printed = run("islands.png")
    assert "8 territories in 2 continents, with 10 borders" in printed
    assert printed.endswith("turnhall serve islands/game.py\n")
    assert set("12345678") <= set(preview_texts("islands"))
    game = load_game("islands/game.py")
    assert (game.name, game.title, len(game.world.territories)) == ("islands", "Islands", 8)
    match, rng = Match(game, seats=3, seed=1), random.Random(1)
    while not match.outcome:
        match.play(match.active[0], rng.choice(match.moves(match.active[0])))
    assert 1 in match.outcome.places


@pytest.mark.parametrize("name", ["grey-zones", "small-islands"])
def test_narrow_and_small_territories_are_all_imported(run, name):
    printed = run(str(Path(__file__).parents[1] / "maps/samples" / f"{name}.png"), "--link")
    assert "has 14 territories" in printed
    assert "Left out" not in printed


@pytest.mark.parametrize("scale", [1, 2])
def test_what_is_left_out_is_named_with_its_place(run, monkeypatch, scale):
    image = paint(np.pad(squares(4, 2, 100), 20))
    image.paste((1, 2, 3), (30, 30, 33, 33))  # A speck on a zone.
    image.paste((255, 0, 255), (100, 8, 101, 9))  # One in the sea.
    image.paste((0, 255, 0), (120, 30, 121, 41))  # A hairline between two zones.
    monkeypatch.setattr("turnhall.maps.picture.WORKING_PIXELS", image.width * image.height)
    image.resize((image.width * scale, image.height * scale), 0).save("islands.png")
    printed = run("islands.png")
    assert "has 8 territories" in printed
    for colour, x, y in ("010203", 31, 31), ("ff00ff", 100, 8), ("00ff00", 120, 35):
        assert f"#{colour} at ({x * scale}, {y * scale})\n" in printed


def test_an_edited_map_is_kept_unless_forced(run):
    run("islands.png")
    MAP.write_text(MAP.read_text().replace("Zone 1", "Avalon"))
    assert "--force" in run("islands.png", status=1)
    assert "Avalon" in MAP.read_text()
    run("islands.png", "--force")
    assert "Avalon" not in MAP.read_text()


def test_an_edited_map_is_checked_and_previewed_again(run):
    run("islands.png")
    MAP.write_text(MAP.read_text().replace("Zone 1", "<Avalon> & co"))
    run(str(MAP))
    assert "<Avalon> & co" in preview_texts("islands")
    MAP.write_text(MAP.read_text().replace('"sea_routes": []', '"sea_routes": ["zone99"]'))
    assert "'zone1' names 'zone99'" in run(str(MAP), status=1)


def test_a_disconnected_map_is_refused_with_a_way_on(run):
    printed = run("split.png", status=1)
    assert "1, 2, 5, 6; 3, 4, 7, 8" in printed
    assert "--link" in printed
    assert [path.name for path in Path("split").iterdir()] == ["preview.svg"]
    assert "from 1 to 8" in run("split.png", "--route", "2-9", status=1)
    assert "3 sea routes" in run("split.png", "--route", "3-2, 6 - 7", "--route", "zone1-zone4")
    assert read_map("split/assets/map.json").territories[1].sea_routes == ["zone3"]
    assert "1 sea route" in run("split.png", "--link", "--force")


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("Risk", "risk-map"),
        ("HEX", "hex-map"),
        ("None", "none"),
        ("Path", "path"),
        ("1914", "1914"),
        ("Île d'Été", "ile-dete"),
        ("../../up", "up"),
        ("""'''"); exit(3) # \\ {cls} <b>""", "exit-3-cls-b"),
        ("日本", "map-4cb764"),
    ],
)
def test_any_title_stays_text_and_gives_a_safe_name(run, title, name):
    run("islands.png", "--name", title)
    game = load_game(f"{name}/game.py")
    assert (game.name, game.title, game.world.name) == (name, title, title)


@pytest.mark.parametrize(
    ("stem", "title"), [("ada's_isles", "Ada's Isles"), ("co\u0302te nord", "Côte Nord")]
)
def test_the_title_comes_from_the_pictures_name(run, stem, title):
    Path("islands.png").rename(f"{stem}.png")
    run(f"{stem}.png", "--out", "here")
    game = load_game("here/game.py")
    assert (game.title, game.world.name) == (title, title)


def test_flags_for_a_picture_are_not_ignored_on_a_map_file(run):
    run("islands.png")
    for flags in "--route 1-8", "--link", "--name Isles", "--sea none", "--same-colour islands":
        assert "are for a picture" in run(str(MAP), *flags.split(), status=1)


def test_a_title_cannot_steer_the_terminal(run):
    assert "\x1b" not in run("islands.png", "--name", "a\x1b[2J\nb", "--out", "a b")
    assert load_game("a b/game.py").title == "a [2J b"


def test_a_folder_that_cannot_be_written_is_explained(run):
    assert "Cannot write" in run("islands.png", "--out", "split.png", status=1)
