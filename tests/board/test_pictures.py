"""Pictures and planes in Python: their arguments, and what `check` says of their files."""

import shutil
from pathlib import Path

import msgspec
import pytest

from tests.client.terminal.test_drawn import drawing
from turnhall import load_game
from turnhall.board import backdrop, card, cell, column, picture, plane, sheet, spots, token
from turnhall.kit import check

MEADOW = Path(__file__).with_name("meadow")
TILES = sheet("assets/tiles.svg", 3, 2, names=["grass", "lake"])


@pytest.mark.parametrize(
    "name",
    [
        "ace.png",
        "/assets/ace.png",
        "//example.test/assets/ace.png",
        "https://example.test/assets/ace.png",
        "assets/../ace.png",
        "assets/a/../../ace.png",
        "assets//ace.png",
        "assets/.hidden/ace.png",
        "assets/..\\ace.png",
        "assets/c:ace.png",
        "assets/\n/ace.png",
    ],
)
def test_a_name_that_is_not_plainly_in_assets_is_refused(name):
    for use in picture, backdrop, lambda n: sheet(n, 2), lambda n: card(None, back=n):
        with pytest.raises(ValueError, match="would not be served"):
            use(name)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: picture("assets/page.html"), "is not a picture"),
        (lambda: picture(TILES), "Pick a cell"),
        (lambda: picture(Path("assets/a.png")), "a picture is a name"),
        (lambda: TILES[6], "no cell 6. Its 3 columns and 2 rows make cells 0 to 5"),
        (lambda: TILES[-1], "no cell -1"),
        (lambda: TILES[3, 0], r"no cell \(3, 0\)"),
        (lambda: TILES["moor"], "no cell called 'moor'. It has: grass, lake"),
        (lambda: sheet("assets/a.png", 0), "numbers of columns and rows"),
        (lambda: sheet("assets/a.png", 1, names="ab"), "1 cells, but 2 names"),
        (lambda: sheet("assets/a.png", 2, names="aa"), "two cells called 'a'"),
        (lambda: picture(TILES[0], rotation=float("nan")), "rotation must be a number"),
        (lambda: picture(TILES[0], size=64), "not pixels"),
        (lambda: spots(TILES[0], [(120, 40, token(0))]), "off the picture"),
        (lambda: spots(TILES[0], [token(0)]), r"list of \(x, y, piece\)"),
        (lambda: plane([token(0)]), "needs a dict"),
        (lambda: plane({(0.5, 1): token(0)}), "two whole numbers"),
        (lambda: plane({}, moves=[(1, 2, 3)], path=lambda move: move), "path=lambda"),
    ],
)
def test_a_bad_argument_is_named(make, message):
    with pytest.raises((TypeError, ValueError, LookupError), match=message):
        make()


def test_a_cell_of_a_sheet_has_three_addresses():
    assert TILES[1] == TILES[1, 0] == TILES["lake"]
    assert TILES[4].cell == TILES[1, 1].cell == (1, 1, 3, 2)


def test_a_hidden_card_sends_only_its_back_and_a_shown_one_only_its_face():
    down, up = (card(picture(TILES[n]), back="assets/back.png") for n in (None, 1))
    assert b"tiles" not in msgspec.json.encode(down)
    assert b"back" not in msgspec.json.encode(up)
    assert card(picture(TILES[None])) == card(None)


def test_a_square_takes_over_the_moves_of_its_picture_but_not_those_of_its_spots():
    tile = spots(TILES[0], [(0, 0, cell(move="claim"))], move="turn")
    (square,) = plane({(-3, 4): tile, (0, 0): None}).parts
    assert (square.value, square.moves) == ((-3, 4), ("turn",))


def test_pieces_at_one_place_share_a_spot():
    pawns = [(0.5, 0, token(0)), (1, 0, token(1)), (0, 0, None), (0.1 + 0.4, 0.0, token(2))]
    track = spots(TILES[0], pawns)
    assert [[pawn.seat for pawn in spot.parts] for spot in track.parts] == [[0, 2], [1]]


def test_the_terminal_says_what_each_picture_is_and_where():
    tile = spots(TILES["lake"], [(0, 0, token(text="M"))], rotation=-90)
    hand = card(picture("assets/red-dragon.png")), card(None, back="assets/back.png")
    board = backdrop("assets/felt.jpg", column(plane({(-1, 2): tile}, moves=[(0, 2)]), hand))
    assert [line.plain for line in drawing(board).lines(30, lifted=False)] == [
        "-1, 2: [lake, turned 270° (M)]",
        "[red dragon]",
        "[face-down card]",
    ]


@pytest.fixture
def meadow(tmp_path):
    folder = Path(shutil.copytree(MEADOW, tmp_path / "meadow"))
    rules = folder / "rules.py"
    rules.write_text(rules.read_text().replace("tiles: int = 40", "tiles: int = 3"))
    return folder


def replace_in(file, old, new):
    file.write_text(file.read_text().replace(old, new))


def link_out(folder):
    (folder / "assets/tiles.svg").rename(folder / "tiles.svg")
    (folder / "assets/tiles.svg").symlink_to("../tiles.svg")


def misname(folder):
    (folder / "assets/tiles.svg").rename(folder / "assets/tiles.png")
    replace_in(folder / "rules.py", "tiles.svg", "tiles.png")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda f: (f / "assets/tiles.svg").unlink(), "There is no picture assets/tiles.svg in"),
        (lambda f: replace_in(f / "rules.py", "/tiles", "/Tiles"), "mean assets/tiles.svg?"),
        (link_out, "a link that leads out of assets/"),
        (misname, "cannot be read as PNG, JPEG or WebP"),
        (lambda f: replace_in(f / "assets/tiles.svg", "xmlns=", "id="), "not say that it is SVG"),
        (lambda f: replace_in(f / "assets/tiles.svg", "</svg>", ""), "is not valid SVG"),
        (lambda f: replace_in(f / "assets/tiles.svg", "viewBox", "id"), "has no size"),
        (lambda f: replace_in(f / "rules.py", '"lake", "sand", "ice"', ""), "Cell 1 of assets/"),
        (lambda f: replace_in(f / "rules.py", "TILES[number % 4]", "TILES[9]"), "has no cell 9"),
    ],
)
def test_check_names_what_is_wrong_with_a_picture(meadow, spoil, message):
    spoil(meadow)
    with pytest.raises(AssertionError) as failure:
        check(meadow / "rules.py", matches=1)
    assert message in " ".join(str(failure.value).split())


def test_check_finds_the_pictures_of_the_game_that_one_extends(meadow, tmp_path):
    (heir := tmp_path / "heir.py").write_text(
        "from turnhall import load_game\n"
        f"class Heir(load_game({str(meadow / 'rules.py')!r})): pass\n"
    )
    assert not check(load_game(heir), matches=1).faults
