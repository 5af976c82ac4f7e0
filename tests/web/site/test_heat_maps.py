import re

import pytest
from playwright.sync_api import expect

from tests.web.boards.harness import cell, open_board  # noqa: F401


@pytest.mark.parametrize(("game", "move", "at"), [("hex", 60, 60), ("connect4", 3, 38)])
def test_a_hint_is_drawn_over_its_move_and_lets_a_click_through(open_board, game, move, at):  # noqa: F811
    board = open_board(game)
    board.show(hints=[{"move": move, "heat": 1, "label": "Win 3", "tone": "best"}])
    hint, target = board.page.locator("[data-hint]"), board.page.locator(cell(at))
    expect(target).to_have_attribute("aria-label", re.compile("best move, Win 3$"))
    box = hint.bounding_box()
    board.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    board.settle()
    assert board.sent == [move]
    expect(hint).to_have_count(0)
