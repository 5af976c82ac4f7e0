"""The clocks that a game says suit it."""

import msgspec
import pytest

from turnhall import BadGame, clocks
from turnhall.games.tictactoe import TicTacToe
from turnhall.games.trails import Trails
from turnhall.hall.catalogue import Offered
from turnhall.server.api.games import describe


def offered(game):
    info = msgspec.to_builtins(describe(Offered(game)))
    return info["usual_clock"], info["clocks"]


def test_a_game_that_says_nothing_has_the_standard_clocks_unless_it_ticks():
    usual, listed = offered(TicTacToe)
    assert (usual["initial"], listed[0]) == (300, {"initial": 60, "increment": 0})
    assert offered(Trails) == (None, [])


def test_a_game_lists_its_own_clocks_and_hands_them_down():
    @clocks({"per_turn": 120}, {"days": 1}, {"per_turn": 60})
    class Slow(TicTacToe): ...

    class Heir(Slow): ...

    @clocks(None)
    class Untimed(Slow): ...

    listed = [{"per_turn": 60}, {"per_turn": 120}, {"days": 1}]
    assert offered(Slow) == offered(Heir) == ({"per_turn": 120}, listed)
    assert offered(Untimed) == (None, [])


@pytest.mark.parametrize(
    ("base", "clock", "why"),
    [
        (TicTacToe, "3+2", "a dict or None"),
        (TicTacToe, TicTacToe, "a dict or None"),
        (TicTacToe, {"initial": 60, "incremnt": 2}, "no 'incremnt'"),
        (TicTacToe, {"per_turn": 0}, ">= 1"),
        (TicTacToe, {"per_turn": 30, "increment": 2}, "A clock is"),
        (TicTacToe, {}, "A clock is"),
        (Trails, {"days": 1}, "real time"),
    ],
)
def test_a_bad_clock_is_refused_with_its_cause(base, clock, why):
    with pytest.raises(BadGame, match=why):
        Offered(clocks(clock)(type(base)("Bad", (base,), {})))
