"""Clocks of so many seconds a turn, and what an undo does to any clock."""

from typing import Literal

import pytest
from pytest import approx  # noqa: PT013

from tests.support.timed_games import Builder, Fuse
from turnhall import Game, OpenGame
from turnhall.protocol.settings import DAY, MOVE_LIMIT


class Steps(OpenGame[Literal["step", "try", "pass", "offer"]]):
    """Any number of steps make a turn. A try is an undoable step, and an offer an undoable pass."""

    seat_counts = (2, 1)

    def moves(self, seat):
        return ["step", "try", "pass", "offer"]

    def play(self, seat, move, ref):
        if move in ("try", "offer"):
            ref.undoable()
        if move in ("pass", "offer"):
            self.to_move = (seat + 1) % self.seats


class Rounds(Game[Literal["step", "done"]]):
    """Everyone plays at once, until all are done. Then the next round begins."""

    done: list[int] = []

    def active(self):
        return [seat for seat in range(self.seats) if seat not in self.done]

    def moves(self, seat):
        return [] if seat in self.done else ["step", "done"]

    def play(self, seat, move, ref):
        if move == "done":
            self.done = [*self.done, seat] if len(self.done) + 1 < self.seats else []

    def view(self, seat):
        return None


class Discreet(Rounds):
    """Those who are done stay active, with no move."""

    def active(self):
        return range(self.seats)


GAMES = [Steps, Rounds, Discreet, Builder, Fuse]
# Each kind of clock, with the seconds that it allows.
TERMS = [
    ({"clock": {"initial": 60, "increment": 5}}, 60),
    ({"clock": {"per_turn": 60}}, 60),
    ({"clock": {"days": 1}}, DAY),
    ({"rated": True}, MOVE_LIMIT),
]


@pytest.fixture
def bench(bench):
    bench.restart(GAMES)
    return bench


def running(bench, game="steps", first="pass", **terms):
    """Everyone has made a first move, so the clocks are running."""
    players = bench.match(game, **terms)
    for player in players:
        player.move(first)
    return players


def clocks(player):
    return approx(player.fresh_state()["clocks"], abs=0.01)


def test_a_turn_has_its_seconds_however_many_moves_it_has(bench):
    ada, ben = running(bench, clock={"per_turn": 30})
    bench.run(20)
    assert clocks(ada.move("step")) == [10, 30]
    bench.run(9)
    assert clocks(ada.move("pass")) == [30, 30]
    for _ in range(2):
        bench.run(14)
        ben.move("step")
    bench.run(2.01)
    assert ada.state["outcome"] == {"places": [1, 2], "reason": "timeout", "scores": None}


@pytest.mark.parametrize("game", ["rounds", "discreet"])
def test_each_simultaneous_round_is_a_turn_even_for_the_last_to_move(bench, game):
    ada, ben = running(bench, game, "done", clock={"per_turn": 30})
    bench.run(10)
    ada.move("done")
    bench.run(10)
    assert clocks(ben.move("step")) == [30, 10]
    assert clocks(ben.move("done")) == [30, 30]
    assert ben.state["running"] == [0, 1]


def test_alone_each_move_is_a_turn(bench):
    (ada,) = running(bench, people=1, seats=1, clock={"per_turn": 30})
    bench.run(20)
    assert clocks(ada.move("step")) == [30]


def test_clocks_stand_still_while_nobody_is_active(bench):
    ada, _ = bench.match("builder", clock={"initial": 100})
    ada.move("brick")
    bench.run(5)
    ada.move("done")
    bench.run(1.9)
    assert (clocks(ada), ada.state["active"], ada.state["running"]) == ([95, 100], [], [])


def test_a_turn_that_a_deadline_ends_leaves_the_next_whole(bench):
    ada, _ = running(bench, "fuse", clock={"per_turn": 15})
    bench.run(20.5)
    assert (ada.state["view"]["late"], clocks(ada)) == ([0, 1], [14.5, 15])


def test_a_turn_that_ends_before_its_player_is_back_leaves_the_next_whole(bench):
    ada, _ = bench.match("builder", clock={"per_turn": 100})
    ada.move("brick")
    bench.run(55)
    ada.move("brick")
    bench.restart(GAMES)
    bench.run(16)
    state = bench.spectator(ada.table).state
    assert (state["view"]["turns"], state["clocks"]) == (1, [100, 100])


@pytest.mark.parametrize("move", ["try", "offer"])
@pytest.mark.parametrize(("terms", "seconds"), TERMS)
def test_moving_and_undoing_for_ever_loses_on_time(bench, terms, seconds, move):
    ada, ben = running(bench, **terms)
    for spent in range(1, 10):
        ada.move("try").move(move)
        # Skipping takes a fifth of a second itself.
        bench.skip(seconds / 10 - 0.2)
        assert [ada.ask("takeback"), ada.ask("takeback")] == ["ok", "ok"]
        assert clocks(ben) == [seconds * (10 - spent) / 10, seconds]
    bench.skip(seconds / 10 + 0.01)
    assert ben.state["outcome"]["places"] == [2, 1]


def test_an_undoable_move_that_stands_renews_an_allowance_for_each_move(bench):
    ada, _ = running(bench, rated=True)
    for _ in range(3):
        bench.run(500)
        ada.move("try")
    assert (ada.ask("takeback"), clocks(ada)) == ("ok", [100, 600])
    assert (ada.ask("takeback"), clocks(ada)) == ("forbidden", [100, 600])


def test_an_undo_that_would_lose_on_time_is_refused_after_a_restart_too(bench):
    ada, _ = running(bench, clock={"days": 1})
    bench.skip(DAY - 100)
    ada.move("offer")
    bench.run(200)
    bench.restart(GAMES)
    assert (ada.ask("takeback"), ada.fresh_state()["active"]) == ("forbidden", [1])


def test_a_turn_earns_one_increment_however_much_of_it_was_undone(bench):
    ada, ben = running(bench, clock={"initial": 60, "increment": 5})
    for _ in range(3):
        ada.move("try").move("try").move("offer")
        assert [ada.ask("takeback") for _ in range(3)] == ["ok"] * 3
    ada.move("pass")
    assert clocks(ben.move("pass")) == [65, 65]
