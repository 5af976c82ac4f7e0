"""An author's pictures, as they look on the page."""

import shutil
from io import BytesIO
from pathlib import Path

import pytest
from PIL import Image

from tests.support.pages import blocks, page
from turnhall import load_game
from turnhall.board import (
    backdrop,
    card,
    cell,
    grid,
    hand,
    hexes,
    picture,
    pile,
    row,
    sheet,
    spots,
    text,
    token,
)

FOLDER = Path(__file__).parents[2] / "board" / "meadow"
MEADOW = load_game(FOLDER / "rules.py")
TILES = sheet("assets/tiles.svg", 2, 2, names=["grass", "lake", "sand", "ice"])
FACE, BACK = "assets/cards/red #1 100%.png", "assets/cards/back.webp"
RED, YELLOW = (255, 0, 0), (255, 255, 0)


def showing(piece):
    """A game that has Meadow's pictures, and always draws this."""

    class Showing(MEADOW):
        @staticmethod
        def draw_board(view, seat, moves):
            return piece

    return Showing


def loaded(board):
    board.page.wait_for_function("() => !document.querySelector('.drawn-art:not([style*=url])')")
    board.page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
    return board


def named(board, name):
    return board.page.get_by_label(name, exact=True).first


def colours(element, *points):
    image = Image.open(BytesIO(element.screenshot())).convert("RGB")
    return [image.getpixel((int(x * image.width), int(y * image.height))) for x, y in points]


def shape(element):
    box = element.bounding_box()
    return pytest.approx(box["width"] / box["height"], abs=0.02)


def test_a_cell_of_a_sheet_is_cut_out_and_turned_with_its_spots(open_board):
    placed = [(0.5, 0.2, token(0)), (0.2, 0.5, cell(move=(1, 0), label="West"))]
    board = loaded(open_board(showing(spots(TILES["sand"], placed, rotation=90))))
    tile = named(board, "sand, turned 90°")
    assert colours(tile, (0.9, 0.9), (0.5, 0.95), (0.03, 0.5)) == [RED, YELLOW, YELLOW]

    whole = tile.bounding_box()
    for name, place in ("Ada (red)", (0.8, 0.5)), ("West", (0.5, 0.2)):
        box = named(board, name).bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        found = (x - whole["x"]) / whole["width"], (y - whole["y"]) / whole["height"]
        assert found == pytest.approx(place, abs=0.01)
    assert board.accessibility_faults() == []
    board.tap(named(board, "West"))
    assert board.sent == [[1, 0]]


def test_cards_take_their_pictures_shape_and_everything_has_words(open_board):
    drawn = backdrop(
        "assets/felt.jpg",
        text("On the felt", picture(FACE, label="")),
        row(
            hand(card(picture(FACE), move=(0, 1)), card(None, back=BACK)),
            pile(9, card(None, back=BACK)),
            picture(FACE, token(1, move=(1, 0)), rotation=270, label="Tapped", move=(0, -1)),
        ),
        grid([picture("assets/pawn.svg", seat=1), picture(TILES[1])], 2),
    )
    board = loaded(open_board(showing(drawn)))
    face, back = named(board, "red #1 100%"), named(board, "face-down card")
    assert (shape(face), shape(back), shape(named(board, "Tapped"))) == (2 / 3, 2 / 3, 3 / 2)
    assert colours(face, (0.5, 0.5)) + colours(back, (0.5, 0.5)) == [(255, 0, 255), (0, 0, 128)]
    assert colours(board.page.locator(".drawn"), (0.03, 0.5)) == [(128, 128, 128)]

    pawn = named(board, "Row 1, column 1, Ben (blue) pawn")
    body, corner = colours(pawn, (0.3, 0.85), (0.15, 0.15))
    assert (body[2] > 2 * body[0], corner) == (True, (0xF3, 0xE4, 0xC4))
    assert board.accessibility_faults() == []
    named(board, "Tapped").focus()
    board.press("Enter")
    assert board.sent == [[0, -1]]


def test_a_picture_in_a_hexagon_is_cut_to_it(open_board):
    board = loaded(open_board(showing(hexes([picture("assets/felt.jpg"), picture(TILES[2])], 2))))
    middle, corner = colours(board.page.locator(".drawn-picture").last, (0.5, 0.6), (0.9, 0.95))
    assert middle == YELLOW != corner


def test_a_missing_picture_shows_its_words_and_tells_the_console(open_board):
    board = open_board(showing(picture("assets/lost-tower.png")))
    board.page.wait_for_selector("[data-missing='lost tower']")
    assert any("assets/lost-tower.png did not load" in error for error in board.errors)
    board.errors.clear()


@pytest.mark.parametrize("name", ["assets/../../other/a.png", "//localhost/a.png", "icon.svg"])
def test_the_page_asks_for_nothing_outside_the_games_assets(open_board, name):
    board = open_board(showing(text("Nothing yet")))
    board.show(board={"piece": {"kind": "picture", "value": {"file": name}}})
    assert board.page.evaluate("document.querySelector('.drawn-art').dataset.missing") == name


def test_the_manuals_examples_work(open_board, tmp_path):
    (rules,) = blocks(page("pictures.md"), "python")
    (script,) = (code for code in blocks(page("board-js.md"), "js") if "camera(" in code)
    shutil.copytree(FOLDER / "assets", tmp_path / "assets")
    (tmp_path / "sprawl.py").write_text(rules, encoding="utf-8")
    board = loaded(open_board(tmp_path / "sprawl.py"))
    board.click(named(board, "At 0, -1, empty"))
    assert named(board, "At 0, -1, lake, turned 90°, Ben (blue)").is_visible()

    board = open_board("tictactoe", files={"board.js": script})
    board.page.wait_for_selector(".map[viewBox]")
    board.click(named(board, "Zoom in"))
    assert board.page.locator(".map.zoomed").count() == 1
