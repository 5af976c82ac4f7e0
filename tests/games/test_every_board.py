"""What the boards of the three board games must all do."""

import random

import pytest

from tests.web.boards.harness import cell
from turnhall import Match

GAMES = [
    ("hex", {"size": 4}, ".hex-stone"),
    ("connect4", {}, ".c4-disc"),
    ("tictactoe", {}, ".ttt-letter"),
]

# The mark of purple.
STAR = "M0-1.05L.28-.38L1-.32L.45.15L.62.85L0 .47L-.62.85L-.45.15L-1-.32L-.28-.38Z"


def drawing(board):
    """Every element and attribute, in an order that does not depend on when they were set."""
    return board.page.evaluate(
        """[...document.querySelectorAll("#board *")].map(element => [
            element.tagName,
            [...element.attributes].filter(a => a.value).map(a => a.name + a.value).sort(),
            element.hidden,
        ])"""
    )


@pytest.mark.parametrize(("game", "options", "piece"), GAMES)
def test_a_move_shows_while_in_flight_and_goes_if_refused(open_board, game, options, piece):
    board = open_board(game, options, seat=0)
    pieces = board.page.locator(f"{piece}:not(.ghost)")
    board.page.locator(cell(1)).click()
    board.page.locator(cell(2)).click(force=True)
    assert pieces.count() == 1

    board.match.resign(1)
    board.settle()
    assert (board.sent, board.refused) == ([1], ["The match is over."])
    assert pieces.count() == 0

    # The state that shows a move may come before the answer to it.
    board.match = Match(board.match.game, options)
    board.page.locator(cell(1)).click()
    board.play(1)
    assert pieces.count() == 1


@pytest.mark.parametrize(("game", "options", "piece"), GAMES)
def test_a_drawing_depends_only_on_the_newest_state(open_board, game, options, piece):
    board = open_board(game, options, seat=None, colours=[4, 5])
    match, chance = board.match, random.Random(3)
    for _ in range(2):
        match.play(match.active[0], chance.choice(match.moves(match.active[0])))
    board.show()
    early, first_drawing = board.state(), drawing(board)
    stars = board.page.locator(f"{piece} path[d='{STAR}']")
    assert stars.count() == (0 if game == "tictactoe" else 1)

    while not match.outcome:
        match.play(match.active[0], chance.choice(match.moves(match.active[0])))
    board.show(players=board.players[::-1])
    assert drawing(board) != first_drawing

    board.show(**early)
    assert drawing(board) == first_drawing
