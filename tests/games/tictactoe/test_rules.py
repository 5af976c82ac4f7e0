from collections import Counter
from functools import cache

import pytest

from tests.games.drawings import play_drawing
from turnhall import IllegalMove, Outcome, Referee
from turnhall.games.tictactoe import TicTacToe


def test_three_in_a_row_wins():
    match = play_drawing(
        TicTacToe,
        """X X O
           . O .
           o . X""",
    )
    assert (match.outcome, match.state.line) == (Outcome([2, 1], "three in a row"), [2, 4, 6])


def test_a_win_in_the_last_square_is_not_a_draw():
    match = play_drawing(
        TicTacToe,
        """X O X
           O X O
           O X x""",
    )
    assert (match.outcome.places, match.state.line) == ([1, 2], [0, 4, 8])


def test_a_full_board_is_a_draw():
    match = play_drawing(
        TicTacToe,
        """X O X
           X O O
           O X x""",
    )
    assert (match.outcome, match.state.line) == (Outcome([1, 1], "full board"), [])


@pytest.mark.parametrize("cell", [0, -1, 9])
def test_a_square_must_be_on_the_board_and_empty(cell):
    with pytest.raises(IllegalMove):
        play_drawing(TicTacToe, "X . .  . . .  . . .").play(1, cell)


def test_the_game_tree_has_its_well_known_size():
    @cache
    def results(cells, seat):
        found = Counter()
        for move in TicTacToe(cells=list(cells)).moves(seat):
            game = TicTacToe(cells=list(cells))
            game.play(seat, move, Referee(b"", 0))
            ended = game.outcome and [tuple(game.outcome.places)]
            found.update(ended or results(tuple(game.cells), game.to_move))
        return found

    assert results((None,) * 9, 0) == {(1, 2): 131_184, (2, 1): 77_904, (1, 1): 46_080}
