import pytest

from tests.web.boards.harness import PHONE, cell, label

# Red wins down column b of a board of 3.
RED_WINS = 1, 0, 4, 3, 7


def test_a_game_by_mouse_ends_with_the_winning_path(open_board):
    board = open_board("hex", {"size": 3})
    assert board.prompt() == "Join top and bottom"
    for move in RED_WINS:
        board.click(cell(move))

    assert board.sent == list(RED_WINS)
    assert [label(board, index) for index in (1, 7, 0, 8)] == [
        "b1, Ada (red), winning path",
        "b3, Ada (red), last move, winning path",
        "a1, Ben (blue)",
        "c3, empty",
    ]
    assert board.page.locator(".hex-chain").count() == 1
    assert board.accessibility_faults() == []


def test_swap_is_offered_only_while_it_is_legal(open_board):
    board = open_board("hex", {"size": 5}, dark=True)
    swap = board.page.get_by_role("button", name="Swap")
    assert not swap.is_visible()

    board.play(1)
    assert board.prompt() == "Place a stone, or swap"
    assert board.accessibility_faults() == []
    board.press("Tab", "Tab", "Enter")

    assert board.sent == ["swap"]
    assert (label(board, 1), label(board, 5)) == ("b1, empty", "a2, Ben (blue), last move")
    assert not swap.is_visible()
    assert board.page.locator("[role=gridcell]:focus").count() == 1
    assert board.describe({"seat": 1, "move": "swap"}) == {"seat": 1, "text": "swap"}
    assert board.describe({"seat": 0, "move": 13}) == {"seat": 0, "text": "d3"}


def test_a_tap_plays_at_once_where_cells_are_large(open_board):
    board = open_board("hex", {"size": 7}, size=PHONE)
    board.tap(cell(10))
    assert board.sent == [10]


def test_a_tap_only_aims_where_cells_are_small(open_board):
    board = open_board("hex", {"size": 11}, size=PHONE)
    board.tap(cell(59))
    board.tap(cell(60))
    assert board.sent == []
    assert board.page.get_by_role("button", name="Play f6").is_visible()

    board.tap(cell(60))
    assert board.sent == [60]

    board.tap(cell(3))
    board.play(3)
    assert not board.page.get_by_role("button", name="Play").is_visible()


def test_only_the_button_plays_where_cells_are_tiny(open_board):
    board = open_board("hex", {"size": 19}, size=PHONE)
    board.tap(cell(360))
    board.tap(cell(360))
    assert board.sent == []

    board.tap(board.page.get_by_role("button", name="Play s19"))
    assert board.sent == [360]


@pytest.mark.parametrize("size", [3, 19])
def test_the_board_fits_and_swap_covers_no_cell_either_way_up(open_board, size):
    board = open_board("hex", {"size": size})
    board.play(0)
    for width, height in (360, 640), (640, 360):
        board.page.set_viewport_size({"width": width, "height": height})
        board.page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
        drawn = board.page.locator(".hex").bounding_box()
        assert (drawn["height"] > drawn["width"]) == (height > width)
        hidden = board.page.evaluate(
            """[...document.querySelectorAll("[data-cell]")].filter(cell => {
                const {x, y, width, height} = cell.getBoundingClientRect();
                return !cell.contains(document.elementFromPoint(x + width / 2, y + height / 2));
            }).length"""
        )
        assert hidden == 0
