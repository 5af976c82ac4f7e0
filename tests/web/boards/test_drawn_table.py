"""The ring of seats and the number box, as a player uses them."""

from itertools import combinations, pairwise
from math import atan2, tau

import pytest

from tests.board.drawn_games import Offers
from tests.web.boards.harness import PHONE
from turnhall import Match

BOXES = "parts => parts.map(part => part.getBoundingClientRect().toJSON())"


def prices(board):
    return [move["terms"][1] for move in board.sent]


def test_a_number_is_typed_stepped_or_slid_by_keyboard(open_board):
    board = open_board(Offers)
    box, slider = (board.page.get_by_role(role, name="Offer") for role in ("spinbutton", "slider"))
    box.focus()
    board.press("7", "3", "5", "Enter")
    assert board.sent == [{"goods": "wool", "terms": [1, 735]}]
    board.press("ArrowUp", "Enter")
    slider.focus()
    board.press("End", "ArrowLeft", "Tab", "Tab", "Enter")
    assert prices(board) == [735, 15, 995]


def test_a_number_that_is_not_in_the_range_is_not_sent(open_board):
    board = open_board(Offers)
    for typed in "", "5", "12", "10.5", "1005", "-10":
        board.page.get_by_role("spinbutton").fill(typed)
        board.press("Enter")
    assert board.sent == []


def test_a_number_is_set_by_touch_and_outlasts_a_new_state(open_board):
    board = open_board(Offers, size=PHONE)
    offer = board.page.get_by_role("button", name="Offer")
    board.page.get_by_role("spinbutton").fill("20")
    board.tap(board.page.get_by_role("button", name="Half"))
    board.show()
    assert board.page.get_by_role("spinbutton").input_value() == "500"
    board.tap(offer)
    track = board.page.get_by_role("slider").bounding_box()
    y = track["y"] + track["height"] / 2
    board.gesture(*([(track["x"] + x, y)] for x in (8, 40, 100, track["width"] + 5)))
    assert board.page.get_by_role("spinbutton").input_value() == "1000"
    assert prices(board) == [500]
    assert board.accessibility_faults() == []


def test_a_number_box_is_greyed_out_of_turn(open_board):
    board = open_board(Offers, seat=1)
    assert board.page.locator(".drawn-number :is(input, .primary):enabled").count() == 0


@pytest.mark.parametrize("size", [PHONE, (900, 600)])
def test_seats_go_clockwise_from_the_viewer_at_the_bottom_and_cover_nothing(open_board, size):
    for seats in 2, 3, 5, 6, 7, 9, 13, 20:
        names = [f"Someone {seat}" for seat in range(seats)]
        board = open_board(Match(Offers, seats=seats), size=size, names=names, seat=1)
        assert board.page.locator(".drawn-title bdi").all_text_contents() == [*names[1:], names[0]]
        assert board.page.eval_on_selector(".drawn", "all => all.scrollHeight <= all.clientHeight")
        middle, *panels = board.page.eval_on_selector_all(".drawn-centre p, .drawn-panel", BOXES)
        for a, b in combinations([middle, *panels], 2):
            is_beside = a["right"] <= b["left"] or b["right"] <= a["left"]
            assert is_beside or a["bottom"] <= b["top"] or b["bottom"] <= a["top"]
        (x, y), *centres = [
            (b["x"] + b["width"] / 2, b["y"] + b["height"] / 2) for b in (middle, *panels)
        ]
        angles = [(atan2(x - across, down - y) + 0.01) % tau for across, down in centres]
        assert angles[0] < 0.1
        assert all(one < other for one, other in pairwise(angles))
