"""A review does a fixed amount of work, and says when it could not."""

import sys
import threading
from itertools import count
from statistics import fmean

import pytest

from tests.rules.games import Heap, LiarsDice, Pig, played
from turnhall import Match, OpenGame, bots, load_game
from turnhall.bots import Bot, Judgement, SearchBot, reviewing, work
from turnhall.games.connect4 import Connect4
from turnhall.games.hex import Hex


def seen(match):
    return match.observe(match.active[0])


@pytest.mark.parametrize("game", [Heap, Pig, LiarsDice, "tarnwood", "tictactoe", "connect4", "hex"])
def test_neither_the_clock_nor_earlier_work_changes_a_review(clock, game):
    match = Match(load_game(game) if isinstance(game, str) else game, seed=0)
    for _ in range(6 if game in ("connect4", "hex") else 0):
        match.play(match.active[0], match.moves(match.active[0])[len(match.log) % 4])
    bot = bots.judge_for(match.game)
    first = reviewing.review(bot, seen(match), 0.03)
    reviewing.review(bot, seen(match), 0.06)
    clock(100)
    assert reviewing.review(bot, seen(match), 0.03) == first
    assert not first.provisional
    assert first.line[0] == first.candidates[0].move


def test_rules_that_are_far_slower_than_they_look_are_cut_short(monkeypatch):
    monkeypatch.setattr(work, "thread_time", count().__next__)
    assert SearchBot().review(seen(Match(Connect4)), 0.1).provisional


def test_the_general_search_does_not_flatter_the_mover():
    match, costs = Match(Hex, {"size": 9, "swap": False}), []
    before = SearchBot().review(seen(match), 0.1)
    for _ in range(8):
        [seat] = match.active
        match.play(seat, before.candidates[0].move)
        after = SearchBot().review(seen(match), 0.1)
        costs.append(before.chances[seat] - after.chances[seat])
        before = after
    assert abs(fmean(costs)) < 0.04


class Hoard(OpenGame[int]):
    """It lasts longer than any playout, so only an estimate can tell who is ahead."""

    coins: list[int] = []

    def setup(self, ref):
        self.coins = [0, 0]

    def moves(self, seat):
        return [0, 1, 2, 9]

    def play(self, seat, move, ref):
        self.coins[seat] += move
        self.to_move = 1 - seat


class Miser(SearchBot):
    scale = 1

    def estimate(self, game):
        return [self.scale * coins for coins in game.coins]


def test_an_estimate_on_any_scale_guides_a_review():
    class Banker(Miser):
        scale = 1e6

    ahead = seen(played(Hoard, *[9, 0] * 5))
    assert SearchBot().review(ahead, 0.05).chances == pytest.approx([0.5, 0.5])
    judgement = Miser().review(ahead, 0.05)
    assert judgement.candidates[0].move == 9
    assert 0.6 < judgement.chances[0] < 0.95
    assert Banker().review(ahead, 0.05).chances == pytest.approx(judgement.chances, abs=0.01)
    assert type(bots.judge_for("tarnwood")).__name__ == "TarnwoodBot"


@pytest.mark.parametrize("base", [Bot, SearchBot])
@pytest.mark.parametrize(
    ("took", "used", "ousted", "provisional"),
    [(1, 0.95, 5, False), (1, 0.2, 5, True), (1, 0.0, -5, False), (0.1, 0.01, 5, False)],
    ids=["idle", "starved", "waiting for a program", "finished early"],
)
def test_a_judge_that_goes_by_the_clock_is_provisional_if_it_was_starved(
    monkeypatch, base, took, used, ousted, provisional
):
    class Old(base):
        def choose(self, observation, seconds=1.0): ...

        def judge(self, observation, seconds=1.0):
            return Judgement([0.3, 0.7], [], [])

    for name, end in ("monotonic", took), ("process_time", used), ("_times_ousted", ousted):
        monkeypatch.setattr(reviewing, name, iter([0, end]).__next__)
    judgement = reviewing.review(Old(), seen(Match(Heap)), 1)
    assert (judgement.chances, judgement.provisional) == ([0.3, 0.7], provisional)


@pytest.mark.parametrize(("step", "pulses"), [(0.01, 60), (0, 0), (100, 0)])
def test_a_slow_job_is_spared_only_while_it_makes_progress(monkeypatch, step, pulses):
    monkeypatch.setattr(reviewing, "PULSE_SECONDS", 0)
    monkeypatch.setattr(reviewing, "process_time", count(0, step).__next__)
    heard, others = [], set(threading.enumerate())
    with reviewing.pulsing(lambda: heard.append(1), 1):
        for thread in set(threading.enumerate()) - others:
            thread.join()
    assert len(heard) == pulses


@pytest.mark.parametrize("game", [Hex, Connect4])
def test_a_review_waits_for_an_engine_that_is_still_compiling(monkeypatch, game):
    bot, observation = bots.judge_for(game), seen(played(game, 3, 4, 2))
    expected, engine = bot.review(observation, 0.02), sys.modules[type(bot).__module__].ENGINE
    monkeypatch.setattr(engine, "ready", False)
    monkeypatch.setattr(engine, "wait", lambda: setattr(engine, "ready", True))
    assert bot.judge(observation, 0.01).provisional
    assert reviewing.review(bot, observation, 0.02) == expected
    assert engine.ready
    assert not bot.judge(observation, 0.01).provisional
