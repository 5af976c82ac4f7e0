from tests.web.boards.harness import cell


def test_the_keyboard_reaches_every_cell_and_stops_at_the_edges(open_board):
    board = open_board("tictactoe")
    board.press("Tab", "Enter")
    board.press("Enter")
    board.press("ArrowUp", "ArrowUp", "ArrowLeft", "ArrowLeft", "Space")
    board.press("End", "PageDown", "ArrowRight", "ArrowDown", "Enter")
    board.press("Home", "Enter", "PageUp", "ArrowRight", "Enter")

    assert board.sent == [4, 0, 8, 6, 1]
    assert board.page.locator("[role=gridcell][tabindex='0']:focus").count() == 1
    assert board.page.locator("[role=gridcell][tabindex='-1']").count() == 8


def test_only_a_listed_move_is_previewed_or_sent(open_board):
    board = open_board("tictactoe")
    ghosts = board.page.locator(".ghost")
    board.show(moves=[2])

    board.click(cell(0), force=True)
    assert (ghosts.count(), board.sent) == (0, [])
    board.page.hover(cell(2))
    assert ghosts.count() == 1
    board.show(moves=[], seat=None)
    board.click(cell(2), force=True)
    assert (ghosts.count(), board.sent) == (0, [])


def test_the_second_half_of_a_double_click_plays_nothing(open_board):
    board = open_board("connect4")
    board.click(cell(3))
    board.page.mouse.down(click_count=2)
    board.page.mouse.up(click_count=2)
    board.settle()
    assert board.sent == [3]
