"""A plane, as a player pans it, zooms it and plays on it."""

import pytest

from tests.web.boards.harness import PHONE
from tests.web.boards.test_pictures import MEADOW, loaded, named, showing
from tests.web.boards.test_sliding import first_seen, key
from turnhall import OpenGame
from turnhall.board import cell, plane, spots, token

LONG = {"start": 12}


def square(board, x, y):
    return board.page.locator(f"[data-place='{x},{y}']")


def view(board, x=5, y=0):
    """The centre and the side of a square, in pixels."""
    box = square(board, x, y).bounding_box()
    assert box["width"] > 10
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, box["width"]


def is_in_sight(board, x, y):
    frame, (across, down, _) = (
        board.page.locator(".drawn-viewport").bounding_box(),
        view(board, x, y),
    )
    return 0 < across - frame["x"] < frame["width"] and 0 < down - frame["y"] < frame["height"]


def zoom_in(board, times=3):
    for _ in range(times):
        board.click(named(board, "Zoom in"))


def test_it_starts_fitted_and_stays_so_as_it_grows(open_board):
    board = loaded(open_board(MEADOW, LONG, size=PHONE, seat=None))
    before = view(board)[2]
    board.play((12, 0), "top", (13, 0), "pass")
    assert (is_in_sight(board, 0, 0), is_in_sight(board, 13, 0)) == (True, True)
    assert view(board)[2] < before


def test_small_spots_are_brought_close_until_one_is_chosen(open_board):
    board = loaded(open_board(MEADOW, LONG, size=PHONE))
    before = view(board)[2]
    board.tap(square(board, 0, 1))
    assert named(board, "Claim top").bounding_box()["width"] > 32
    assert board.accessibility_faults() == []
    board.tap(named(board, "Claim top"))
    assert (board.sent, view(board)[2]) == ([[0, 1], "top"], before)
    assert square(board, 0, 1).get_attribute("aria-label") == "At 0, 1, grass, Ada (red) pawn"


def test_a_drag_pans_without_choosing_and_the_view_outlasts_moves(open_board):
    board = loaded(open_board(MEADOW, LONG, seat=0))
    mouse, (x, y, side) = board.page.mouse, view(board, 5, 1)
    mouse.move(x, y)
    mouse.wheel(0, -400)
    board.page.wait_for_selector(".drawn-viewport .zoomed", state="attached")
    assert view(board, 5, 1) == pytest.approx((x, y, side * 2.2255), abs=2)
    mouse.down()
    mouse.move(x + 60, y, steps=3)
    mouse.up()
    board.settle()
    assert (view(board, 5, 1)[0], board.sent) == (pytest.approx(x + 60, abs=2), [])

    chosen = view(board)
    board.play((5, -1), "pass", (6, -1), "pass")
    assert view(board) == chosen
    board.click(named(board, "Show the whole board"))
    assert (is_in_sight(board, -1, 0), is_in_sight(board, 12, 0)) == (True, True)


def test_a_new_piece_and_a_possible_move_are_brought_into_sight(open_board):
    board = loaded(open_board(MEADOW, LONG, seat=1))
    clock = "(now) => { performance.now = () => now }"
    try:
        board.page.evaluate(clock, 0)
        zoom_in(board)
        side = view(board)[2]
        board.play((-1, 0))
        # The player has only just moved the view.
        assert not is_in_sight(board, -1, 0)
        board.page.evaluate(clock, 5000)
        board.play("top")
    finally:
        board.page.evaluate("delete performance.now")
    assert (is_in_sight(board, -1, 0), view(board)[2]) == (True, side)

    state = board.state()
    board.show(moves=[move for move in state["moves"] if move[0] == 12])
    assert is_in_sight(board, 12, 0)


def test_the_shared_screen_always_shows_the_whole_plane(open_board):
    board = loaded(open_board(MEADOW, LONG, seat=None))
    zoom_in(board)
    board.page.evaluate("document.getElementById('board').dataset.unattended = ''")
    board.play((12, 0))
    has_buttons = named(board, "Zoom in").is_visible()
    board.page.evaluate("delete document.getElementById('board').dataset.unattended")
    assert (is_in_sight(board, 0, 0), is_in_sight(board, 12, 0), has_buttons) == (True, True, False)


def test_the_keyboard_walks_zooms_pans_and_plays(open_board):
    board = loaded(open_board(MEADOW, LONG))
    side = view(board)[2]
    board.press("Tab", "Tab", "+", "+", "+", "ArrowDown", "ArrowLeft")
    assert (is_in_sight(board, -1, 0), view(board)[2]) == (True, pytest.approx(side * 1.6**3, 0.01))
    x = view(board)[0]
    board.press("Shift+ArrowRight")
    assert view(board)[0] == pytest.approx(x - 80, abs=1)
    board.press("0", "n", "Enter", "Tab", "Enter")
    assert board.sent == [[12, 0], "top"]


def test_fingers_pinch_and_pan_and_can_always_scroll_the_page(open_board):
    board = loaded(open_board(MEADOW, LONG, size=PHONE))
    page, (x, y, side) = board.page, view(board, 5, 1)
    page.evaluate("document.body.style.height = '300vh'")
    try:
        board.gesture(*[[(x - gap, y), (x + gap, y)] for gap in (30, 45, 60)])
        assert view(board)[2] == pytest.approx(2 * side, rel=0.02)
        x, y, _ = view(board, 5, 1)
        board.gesture(*[[(x, y - step)] for step in (0, 20, 40)])
        assert view(board, 5, 1)[1] == pytest.approx(y - 40, abs=2)
        assert page.evaluate("scrollY") == 0
        # Past the last of the tiles.
        board.gesture(*[[(x, y - step)] for step in (0, 50, 100, 150)])
        assert (page.evaluate("scrollY") > 50, board.sent) == (True, [])

        page.evaluate("scrollTo(0, 0)")
        board.click(named(board, "Show the whole board"))
        fitted = view(board)
        board.gesture(*[[(x, y - step)] for step in (0, 12, 40, 80, *[80] * 6)])
        page.wait_for_function("() => scrollY > 0")
        assert view(board) == fitted
    finally:
        page.evaluate("() => { document.body.style.height = ''; scrollTo(0, 0) }")


def test_a_map_with_spots_can_zoom(open_board):
    placed = [(0.5, 0.5, cell(move=(1, 0))), (0.9, 0.5, token(0))]
    board = loaded(open_board(showing(spots("assets/felt.jpg", placed, zoom=True))))
    width = named(board, "Spot 1").bounding_box()["width"]
    zoom_in(board, 1)
    assert named(board, "Spot 1").bounding_box()["width"] == pytest.approx(1.6 * width, abs=1)
    assert board.accessibility_faults() == []
    board.click(named(board, "Spot 1"))
    assert board.sent == [[1, 0]]


class Hopper(OpenGame[tuple[int, int]]):
    at: int = 5

    def moves(self, seat):
        return [(self.at, self.at - 1), (self.at, self.at + 1)]

    def play(self, seat, move, ref):
        self.at = move[1]

    @staticmethod
    def draw_board(view, seat, moves):
        squares = {
            (x, 0): cell(x == view.at and token(0, key="frog"), colour="sand") for x in range(12)
        }
        return plane(squares, moves=moves, path=lambda move: [(x, 0) for x in move])


def test_a_piece_is_dragged_and_slides_in_a_zoomed_plane_which_stays_still(open_board):
    board = loaded(open_board(Hopper))
    zoom_in(board, 2)
    zoomed = view(board)
    board.drag(square(board, 5, 0), square(board, 6, 0))
    board.swipe(square(board, 6, 0), square(board, 5, 0))
    assert (board.sent, view(board)) == ([[5, 6], [6, 5]], zoomed)

    board.page.emulate_media(reduced_motion="no-preference")
    assert first_seen(board, (5, 6), key("frog")) == [zoomed[:2]]
    assert board.centre(key("frog")) == pytest.approx(view(board, 6, 0)[:2], abs=1)
