"""Turn an engine's raw chances into the rates at which such positions are won."""

from math import exp, log
from typing import NamedTuple

from msgspec.structs import replace

from turnhall.bots.bot import Judgement
from turnhall.rules.outcome import Seat

# Only a proof gives a chance of 0 or 1.
_LEAST_CHANCE = 0.001


class Calibration(NamedTuple):
    """A straight line in log-odds, for a game of two players. `scripts/calibrate.py` fits it."""

    # Under 1 for an engine that is too sure of itself.
    slope: float = 1.0
    # How much the engine overrates whoever is to move.
    tempo: float = 0.0

    def chance(self, raw: float) -> float:
        """The true chance of the player to move."""
        return chance_of(self.slope * (log_odds(raw) - self.tempo))

    def applied(self, judgement: Judgement, mover: Seat) -> Judgement:
        """The judgement with true chances. What is proved stays as it is."""
        candidates = [
            each if each.proven or each.ends_in else replace(each, chance=self.chance(each.chance))
            for each in judgement.candidates
        ]
        chances = [candidates[0].chance, 1 - candidates[0].chance]
        return replace(judgement, chances=chances[:: -1 if mover else 1], candidates=candidates)


def log_odds(chance: float) -> float:
    return log(_unsure(chance) / (1 - _unsure(chance)))


def chance_of(log_odds: float) -> float:
    return _unsure(1 / (1 + exp(-log_odds)))


def _unsure(chance: float) -> float:
    return min(max(chance, _LEAST_CHANCE), 1 - _LEAST_CHANCE)
