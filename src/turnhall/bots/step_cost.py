"""Price a step of the general search, which depends on how slow a game's rules are."""

import sys
from collections.abc import Callable
from math import log2
from random import Random
from types import FrameType
from typing import Any

from turnhall.bots.estimating import Estimate
from turnhall.bots.sandbox import Sandbox, pack
from turnhall.bots.tree import Tree
from turnhall.bots.work import Meter
from turnhall.rules.game import Game
from turnhall.rules.match import Observation
from turnhall.rules.watchdog import watched

# What a step of a search takes on an ordinary core, by its lines and by the bytes of its state.
_LINE_SECONDS, _BYTE_SECONDS = 130e-9, 20e-9
_TRIAL_STEPS = 60


def meter_for(observation: Observation, estimate: Estimate | None, seconds: float) -> Meter:
    """A meter whose step is what one move of a search costs under these rules."""
    steps = size = 0

    def trial() -> None:
        nonlocal steps, size
        meter = Meter(1, seconds)
        sandbox = Sandbox(observation, Random(0), _TRIAL_STEPS, meter)
        size = len(pack(watched(sandbox.imagine)))
        Tree(sandbox, observation.moves, appraise if estimate else None).grow(sys.maxsize)
        steps = meter.readings

    def appraise(state: Game[Any]) -> list[float]:
        assert estimate
        for _ in range(2):  # As a search does at each leaf.
            watched(estimate, state)
        return [0.5] * state.seats

    trial()  # It fills the rules' own caches, so that the count does not depend on earlier work.
    cost = _lines_run(trial) * _LINE_SECONDS / steps + size * _BYTE_SECONDS
    return Meter(2 ** (round(2 * log2(cost)) / 2), seconds)


def _lines_run(function: Callable[[], object]) -> int:
    """How many lines of Python a call runs: a measure of its cost that no other load changes."""
    lines = 0

    def count(frame: FrameType, event: str, value: object) -> Any:
        nonlocal lines
        lines += 1
        return count

    previous = sys.gettrace()
    sys.settrace(count)
    try:
        function()
    finally:
        sys.settrace(previous)
    return lines
