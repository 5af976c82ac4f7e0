from tests.web.boards.harness import cell, label


def test_a_letter_is_drawn_with_no_other_shape(open_board):
    board = open_board("tictactoe")
    board.play(4, 0)
    assert board.page.locator(f"{cell(4)} .ttt-letter :is(path, circle)").count() == 2
    assert board.page.locator(f"{cell(0)} .ttt-letter :is(path, circle)").count() == 1


def test_a_game_ends_with_the_line_struck_through(open_board):
    board = open_board("tictactoe", dark=True)
    assert board.prompt() == "Place an X"
    for move in 4, 1, 0, 2, 8:
        board.click(cell(move))

    assert [label(board, index) for index in (8, 1, 3)] == [
        "bottom right, X, Ada (red), last move, winning line",
        "top, O, Ben (blue)",
        "left, empty",
    ]
    assert board.page.locator(".ttt-line").count() == 1
    assert board.prompt() is None
    assert board.describe({"seat": 0, "move": 4}) == {"seat": 0, "text": "centre"}
    assert board.accessibility_faults() == []
