"""Turn an author's `estimate`, which may be on any scale, into winning chances."""

from contextlib import suppress
from itertools import pairwise
from math import exp, hypot
from statistics import fmean
from typing import Any

from turnhall.bots.estimating import BadEstimate, Estimate, estimated, lead
from turnhall.bots.sandbox import FAULTS, OutOfTime, Sandbox
from turnhall.rules.game import Game
from turnhall.rules.watchdog import watched

_PLAYOUTS = 12
_LONGEST_PLAYOUT = 200
# The logistic curve of this slope is close to the normal distribution's.
_SLOPE = 1.7


class Odds:
    """Weighs a lead against how far leads drift in the rest of a match.

    It measures the drift by random playouts, until the sandbox's deadline.
    """

    def __init__(self, sandbox: Sandbox, estimate: Estimate) -> None:
        self._estimate = estimate
        drifts: list[float] = []
        with suppress(OutOfTime):
            while len(drifts) < _PLAYOUTS:
                leads: list[float] = []
                try:
                    self._play_out(sandbox, leads)
                except BadEstimate:
                    raise
                except FAULTS:
                    pass
                finally:
                    # A playout that ran out of time counts only if it is the only one.
                    if not drifts or sandbox.now() < sandbox.deadline:
                        drifts.append(hypot(*(b - a for a, b in pairwise(leads))))
        self.drift = fmean(drifts)

    def shares(self, state: Game[Any]) -> list[float]:
        """For each seat of an unfinished match, its side's chance of coming first."""
        teams, numbers = state.teams(), estimated(self._estimate, state)
        playing = {team for seat, team in enumerate(teams) if seat not in state.out}
        means = {
            team: fmean(number for number, its in zip(numbers, teams, strict=True) if its == team)
            for team in playing
        }
        most = max(means.values())
        odds = {team: exp(_SLOPE * (mean - most) / self.drift) for team, mean in means.items()}
        return [odds.get(team, 0) / sum(odds.values()) for team in teams]

    def _play_out(self, sandbox: Sandbox, leads: list[float]) -> None:
        state = watched(sandbox.imagine)
        while not state.outcome and len(leads) < _LONGEST_PLAYOUT:
            leads.append(lead(self._estimate, state, sandbox.observation.seat))
            seat = sandbox.random.choice(watched(sandbox.movers, state))
            move = sandbox.random.choice(list(watched(state.moves, seat)))
            watched(sandbox.play, state, seat, sandbox.copy(move))
