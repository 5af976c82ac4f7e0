"""A Connect 4 player. `strong` solves the position, and the lower levels are the general search."""

import sys
from collections.abc import Callable
from random import Random
from time import perf_counter
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from turnhall import Observation
from turnhall.bots import Candidate, Judgement, Level
from turnhall.bots.compiling import Engine
from turnhall.bots.search import SearchBot
from turnhall.bots.work import Meter
from turnhall.games.connect4.rules import Connect4

if TYPE_CHECKING:
    from turnhall.games.connect4.engine import Study

__all__ = ["Connect4Bot"]

ENGINE = Engine("turnhall.games.connect4.engine")

_MARGIN_SECONDS = 0.0012
# Enough simulations to tell the solver which move to try first.
_FIRST_LOOK = 20_000
# What the engine does between two looks at the clock takes an ordinary core about this long.
_STEP_SECONDS = 0.0002


class Timer:
    def __init__(self, seconds: float, meter: Meter | None = None) -> None:
        self._now = meter or perf_counter
        self._start = self._now()
        self.seconds = 0.97 * seconds - _MARGIN_SECONDS

    def until(self, share: float) -> Callable[[], bool]:
        """Make a function that says whether this share of the time has passed."""
        deadline = self._start + share * self.seconds
        return lambda: self._now() > deadline


class Connect4Bot(SearchBot):
    def __init__(self, level: Level = "medium", seed: int | None = None) -> None:
        super().__init__(level, seed)
        if level == "strong":
            ENGINE.start()

    def prepare(self) -> None:
        if self.level == "strong":
            ENGINE.wait()

    def choose(self, observation: Observation, seconds: float = 1.0) -> Any:
        if self.level != "strong" or not _can_solve(observation):
            return super().choose(observation, seconds)
        timer = Timer(seconds)
        study = _begin(observation, timer, self.random)
        # Any other move would leave the book, so it must be a win within sight.
        if study.in_book is not None and study.bounds()[0] <= 1:
            return study.in_book
        # One move that is not lost needs no proof.
        if len(study.contenders()) > 1 or study.bounds()[0] >= 0:
            study.find_result(timer.until(0.88))
            study.sample(self.random.getrandbits(63), seconds, timer.until(1), sys.maxsize)
        if not study.contenders():
            study.find_score(timer.until(0.2))  # To win sooner, or to lose later.
        return study.ranked()[0].column

    def judge(self, observation: Observation, seconds: float = 1.0) -> Judgement:
        if not _can_solve(observation):
            judgement = super().judge(observation, seconds)
            return replace(judgement, provisional=observation.game is Connect4)
        return _judge(observation, Timer(seconds), self.random)

    def review(self, observation: Observation, seconds: float = 1.0, seed: int = 0) -> Judgement:
        if observation.game is not Connect4:
            return super().review(observation, seconds, seed)
        ENGINE.wait()
        from turnhall.games.connect4.engine import CACHE

        CACHE.fill(0)  # Or what it proves would depend on what it was asked before.
        meter = Meter(_STEP_SECONDS, seconds)
        judgement = _judge(observation, Timer(seconds, meter), Random(seed))
        return replace(judgement, provisional=meter.was_cut_short)


def _judge(observation: Observation, timer: Timer, source: Random) -> Judgement:
    study = _begin(observation, timer, source)
    score = study.find_score(timer.until(0.75))
    study.sample(source.getrandbits(63), timer.seconds, timer.until(0.9), sys.maxsize)
    best = study.ranked()[0]
    line = study.line(best, timer.until(0.95))
    others = [option for option in study.ranked() if option is not best]
    for find in study.find_result, study.find_score:
        for option in others:
            find(timer.until(0.95), [option])
    others.sort(key=lambda option: option.merit, reverse=True)
    weights = study.weights()
    candidates = [
        Candidate(
            option.column,
            option.chance,
            weights[option.column],
            study.plies(option.least) if option.least == option.most else None,
            option.proven,
        )
        for option in (best, *others)
    ]
    chances = [best.chance, 1 - best.chance][:: -1 if observation.seat else 1]
    ends_in = None if score is None else study.plies(score)
    is_proven = best.proven and not study.contenders()
    return Judgement(chances, candidates, line, ends_in, is_proven)


def _begin(observation: Observation, timer: Timer, source: Random) -> "Study":
    from turnhall.games.connect4.engine import Study, position

    study = Study(*position(observation.view.columns, observation.seat))
    seed = source.getrandbits(63)
    study.sample(seed, timer.seconds, timer.until(0.1), _FIRST_LOOK)
    study.recall()
    study.glance(timer.until(0.4))
    return study


def _can_solve(observation: Observation) -> bool:
    """Whether the solver is ready and knows these rules. Variants inherit this bot."""
    return ENGINE.ready and observation.game is Connect4
