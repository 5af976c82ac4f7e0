import re
from collections import namedtuple

import pytest

from tests.board.drawn_games import Step
from tests.support.pages import blocks, page
from tests.web.boards.harness import cell, open_board  # noqa: F401
from turnhall import board as pieces
from turnhall.kit import check

MANUAL = page("boards.md")


def test_the_manuals_python_board_plays(open_board, tmp_path):  # noqa: F811
    code = blocks(MANUAL, "python")[0]
    (tmp_path / "race.py").write_text(code, encoding="utf-8")
    board = open_board(tmp_path / "race.py")
    for square in 12, 8, 1, 5:
        board.click(cell(square))
    board.click(board.page.get_by_role("button", name="Pass"))
    assert board.sent == [[12, 8], [1, 5], "pass"]


def test_the_manuals_auction_takes_any_bid_and_passes_check(open_board, tmp_path):  # noqa: F811
    code = next(code for code in blocks(MANUAL, "python") if "class Auction" in code)
    (tmp_path / "auction.py").write_text(code, "utf-8")
    board = open_board(tmp_path / "auction.py")
    board.page.get_by_role("spinbutton").fill("123456")
    board.press("Enter")
    assert (board.sent, board.refused) == ([123456], [])
    check(board.match)


def block(language, holding):
    return next(code for code in blocks(page("board-js.md"), language) if holding in code)


def test_the_manuals_first_board_plays(open_board):  # noqa: F811
    tray = 'const tray = element.appendChild(html("p", { id: "tray" }, "Stone"));'
    script = 'import { dragging } from "turnhall/drag.js";' + block("js", "mount(").replace(
        "  element.append(", f"{tray} {block('js', 'dragging(')} element.append("
    )
    files = {"board.js": script, "board.css": block("css", ".squares")}
    board = open_board("tictactoe", files=files)
    board.click(board.page.get_by_role("button", name="Square 5, empty"))

    square = board.page.get_by_role("button", name="Square 5, Ada (red)").bounding_box()
    assert round(square["width"]) == round(square["height"]) > 100
    assert board.describe(board.match.events(0)[0]) == {"seat": 0, "text": "square 5"}
    for square in 5, 1:
        board.drag("#tray", board.page.get_by_role("button", name=f"Square {square}"))
    assert board.sent == [4, 0]


@pytest.mark.parametrize(
    ("row", "moves"),
    [('"b7a8q"', ["a2a3", "b7a8q"]), ("Step", [Step(2, 3), Step(6, 1, crown="Q")])],
)
def test_each_way_of_wording_a_choice_words_only_the_promotion(row, moves):
    code = re.search(rf"^\| `{row}.* `(.+)` \|$", MANUAL, re.M)[1]
    [option] = eval(code, vars(pieces) | {"moves": moves, "seat": 0}).parts
    assert option.value == moves[1]


def test_the_manuals_test_passes(open_board):  # noqa: F811
    (code,) = blocks(page("contributing.md"), "python")
    names = {}
    exec(code, names)
    names["test_a_tap_places_a_stone"](open_board)


def test_what_is_empty_is_left_out_but_a_zero_is_drawn():
    assert pieces.text(None, False, "", [], (), {}, 0).parts == ("0",)


Play = namedtuple("Play", "index")
Spot = namedtuple("Spot", "row column")
Lay = namedtuple("Lay", "card pile")


@pytest.mark.parametrize(
    ("row", "move", "tied"),
    [
        ("one piece", Play(2), ["it"]),
        ("a cell's number", 4, [4]),
        ("a column's number", 6, range(6, 168, 7)),
        ("from one cell", (9, 1), [1, 9]),
        ("any other shape", Spot(1, 2), [10]),
        ("a card, and then", Lay(2, 3), ["it", "it"]),
    ],
)
def test_each_way_of_tying_a_move_ties_it(row, move, tied):
    line = re.search(rf"^\| {row}.*", MANUAL, re.M)[0]
    given = {"rank": 7, "suit": "clubs", "index": 2, "number": 3, "Play": Play}
    names = vars(pieces) | given | {"cells": [0] * 168, "moves": [move]}
    found = []
    for code in re.findall(r"`(.+?)`", line):
        piece = eval(code.replace("...", "1"), names)
        cells = [each for row in piece.parts for each in row.parts] if piece.kind == "grid" else []
        for place, each in enumerate(cells) if cells else [("it", piece)]:
            if move in (*each.moves, *(step[1] for step in each.steps)):
                found.append(place)
    assert found == list(tied)
