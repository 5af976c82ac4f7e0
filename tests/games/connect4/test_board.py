from tests.web.boards.harness import PHONE, cell, label


def test_a_click_anywhere_in_a_column_drops_a_disc(open_board):
    board = open_board("connect4", size=PHONE, colours=[2, 8])
    for index in 0, 1, 21, 22, 35, 36, 7:
        board.click(cell(index))

    assert board.sent == [0, 1, 0, 1, 0, 1, 0]
    assert [label(board, index) for index in (35, 14, 36, 0)] == [
        "column 1, row 1, Ada (yellow), winning line",
        "column 1, row 4, Ada (yellow), last move, winning line",
        "column 2, row 1, Ben (slate)",
        "column 1, row 6, empty",
    ]
    assert board.page.locator(".c4-line circle").count() == 4
    assert board.describe({"seat": 1, "move": 3}) == {"seat": 1, "text": "column 4"}
    assert board.accessibility_faults() == []


def test_a_full_column_takes_no_disc(open_board):
    board = open_board("connect4")
    board.play(*[3] * 6)
    board.click(cell(3), force=True)
    assert board.sent == []
    assert board.page.locator(".c4-preview *").count() == 0


def test_a_disc_falls_once_and_only_when_just_played(open_board):
    board = open_board("connect4", motion=True)
    board.match.play(0, 0)
    board.show()
    assert board.page.locator(".falling").count() == 0

    board.page.locator(cell(3)).click()
    falling = board.page.locator(".falling").element_handle()
    board.settle()
    assert falling.evaluate("disc => disc.isConnected && getComputedStyle(disc).animationName") == (
        "c4-fall"
    )
    assert board.page.locator(".c4-disc").count() == 2

    board.page.emulate_media(reduced_motion="reduce")
    assert falling.evaluate("disc => getComputedStyle(disc).animationName") == "none"
