import pytest

from tests.web.boards.harness import Board, new_page
from turnhall import Match, load_game

# Small, because a browser with no graphics card pays for every pixel of every frame.
WINDOW = 640, 480


@pytest.fixture(scope="package")
def shared_board(browser):
    page = new_page(browser, size=WINDOW, touch=True)
    yield Board(page, Match(load_game("tictactoe")))
    page.close()


@pytest.fixture
def open_board(shared_board):
    """Like the harness's own, but all tests share a page: opening one takes a second."""
    page = shared_board.page

    def open_board(game, options=None, *, size=WINDOW, dark=False, motion=False, **table):
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.emulate_media(
            color_scheme="dark" if dark else "light",
            reduced_motion="no-preference" if motion else "reduce",
        )
        # Parks the mouse off the board, and has Tab start from the top.
        page.mouse.move(0, 0)
        page.evaluate("document.querySelector('h1').focus()")
        if not isinstance(game, Match):
            game = Match(game if isinstance(game, type) else load_game(game), options)
        shared_board.mount(game, **table)
        return shared_board

    shared_board.errors.clear()
    yield open_board
    assert shared_board.errors == []
