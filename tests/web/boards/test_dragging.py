"""Dragging on boards that are drawn in Python, and the choice that may end a move."""

from collections import Counter

import pytest

from tests.board.moving_games import Camp, Chess, Hops, Promoting, Rows, square
from tests.web.boards.harness import PHONE, cell
from tests.web.boards.test_drawn import button, marked
from turnhall import Match, load_game

GHOST = ".kit-ghost > *"


def at(name):
    return cell(square(name))


def is_tidy(board):
    """Whether nothing is left of a drag."""
    dimmed = "[...document.querySelectorAll('.drawn *')].some(it => it.getAnimations().length)"
    left = board.page.locator(".kit-ghost, [data-drop], [data-dragging], [data-role=chosen]")
    return left.count() == 0 and not board.page.evaluate(dimmed)


def test_a_held_piece_follows_the_mouse_and_waits_where_it_is_dropped(open_board):
    board = open_board(Chess)
    size = board.page.locator(f"{at('g1')} .drawn-token").bounding_box()["width"]
    board.hold(at("g1"), at("f3"))
    assert marked(board, "next") == [square("f3"), square("h3")]
    assert board.page.get_attribute("[data-drop]", "data-cell") == str(square("f3"))
    assert board.page.locator(GHOST).bounding_box()["width"] == pytest.approx(size, abs=1)
    board.page.mouse.up()
    assert board.centre(GHOST) == pytest.approx(board.centre(at("f3")), abs=1)
    board.settle()
    assert (board.sent, is_tidy(board)) == (["g1f3"], True)


def test_fingers_taps_and_keys_all_move(open_board):
    board = open_board(Chess, size=PHONE)
    board.swipe(at("e2"), at("e4"))
    board.touch(*board.centre(at("e7")))
    board.touch(*board.centre(at("e5")))
    board.page.focus(at("d2"))
    board.press("Enter", "ArrowUp", "Enter")
    assert board.sent == ["e2e4", "e7e5", "d2d3"]


def test_a_piece_in_hand_chooses_the_cell_that_it_is_dropped_on(open_board):
    board = open_board(Match(load_game("tarnwood"), seed=1), size=PHONE)
    board.swipe("[data-in-hand]", ".drawn-note")
    board.page.locator(".kit-ghost").wait_for(state="detached")
    assert board.sent == []
    lays = board.match.moves(0)
    places = Counter((lay.x, lay.y) for lay in lays)
    (x, y), ways = places.most_common(1)[0]
    board.swipe("[data-in-hand]", f"[data-place='{x},{y}']")
    if ways > 1:
        board.click(".drawn-endings button >> nth=0")
    assert [(lay["x"], lay["y"]) for lay in board.sent] == [(x, y)]
    board.page.locator(".kit-ghost").wait_for(state="detached")


def test_a_piece_goes_back_unless_it_makes_a_move(open_board):
    board = open_board(Chess)
    for end in at("e5"), at("d2"):
        board.drag(at("e2"), end)
        assert is_tidy(board)
    board.hold(at("e2"), at("e4"))
    board.page.mouse.move(1, 1)
    board.page.mouse.up()
    board.hold(at("e2"), at("e4"))
    board.press("Escape")
    board.page.mouse.up()
    assert (board.sent, is_tidy(board)) == ([], True)

    board.show(moves=["e2e4"])
    board.match.play(0, "a2a3")
    board.drag(at("e2"), at("e4"))
    assert (len(board.refused), is_tidy(board)) == (1, True)


def test_a_piece_that_is_put_down_where_it_was_stays_chosen(open_board):
    board = open_board(Chess)
    board.hold(at("e2"), at("e4"))
    board.page.mouse.move(*board.centre(at("e2")))
    board.page.mouse.up()
    board.click(at("e3"))
    assert board.sent == ["e2e3"]


def test_a_new_state_ends_a_drag_only_if_the_moves_have_changed(open_board):
    board = open_board(Rows)
    board.hold(button(board, "1"), ".drawn-pile")
    board.show()
    board.page.mouse.up()
    board.settle()
    board.hold(button(board, "2"), ".drawn-pile")
    board.play((2, 0))
    assert is_tidy(board)
    board.page.mouse.up()
    board.settle()
    assert (board.sent, is_tidy(board)) == ([[1, 1]], True)


def test_a_card_can_be_dropped_on_what_is_inside_its_target(open_board):
    board = open_board(Rows)
    board.play((3, 0))
    board.swipe(button(board, "1"), "[data-key='3']")
    assert board.sent == [[1, 0]]


def test_only_a_piece_that_can_move_keeps_a_finger_from_scrolling(open_board):
    board = open_board(Rows, size=PHONE)
    board.page.evaluate("document.body.style.height = '300vh'")

    def swipe_up(number):
        x, y = board.centre(f"[data-key='{number}']")
        board.gesture(*([(x, y - up)] for up in (0, 40, 80, 80, 80, 80, 80)))

    try:
        swipe_up(1)
        assert board.page.evaluate("scrollY") == 0
        with board.page.expect_console_message(lambda message: message.text == "scrolled"):
            board.page.evaluate("() => { onscroll = () => console.log('scrolled') }")
            swipe_up(9)
    finally:
        board.page.evaluate("onscroll = null; document.body.style.height = ''")


@pytest.mark.parametrize("how", ["drag", "swipe"])
def test_on_a_zoomed_plane_a_piece_that_can_move_is_dragged_and_the_rest_pans(open_board, how):
    board = open_board(Camp)
    drag, (left, middle, right) = getattr(board, how), (f"[data-place='{x},0']" for x in (3, 4, 5))
    board.click(button(board, "Zoom in"))
    before = board.centre(middle)[0]
    drag(middle, right)
    drag("[data-key='1']", left)
    assert (board.sent, board.centre(middle)[0]) == ([[0, 5], [1, 3]], before)
    wanted = board.centre(right)
    drag(middle, right)
    assert (len(board.sent), board.centre(middle)) == (2, pytest.approx(wanted, abs=2))


def test_a_longer_path_is_dragged_a_step_at_a_time(open_board):
    board = open_board(Hops)
    board.drag(cell(0), cell(1))
    assert marked(board, "next") == [2, 3]
    board.hold(cell(1), cell(3))
    assert board.page.locator(GHOST).all_text_contents() == ["Frog"]
    board.page.mouse.up()
    board.settle()
    assert (board.sent, is_tidy(board)) == ([[0, 1, 3]], True)


def test_a_promotion_offers_the_authors_pieces_beside_the_square(open_board):
    board = open_board(Promoting, size=PHONE, dark=True)
    before = board.page.locator(at("a8")).bounding_box()
    board.swipe(at("b7"), at("a8"))
    menu = board.page.get_by_role("group", name="Promote to")
    box = menu.bounding_box()
    assert board.page.locator(at("a8")).bounding_box() == before
    assert 0 < box["y"] - before["y"] - before["height"] < 10
    assert 0 < box["x"] < PHONE[0] - box["width"]
    assert board.accessibility_faults() == []
    board.click(button(board, "Cancel"))
    assert is_tidy(board)

    board.drag(at("b7"), at("a8"))
    board.click(menu.get_by_role("button", name="white knight"))
    assert (board.sent, is_tidy(board)) == (["b7a8n"], True)
