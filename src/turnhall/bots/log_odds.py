"""Convert chances to and from log-odds, in which they can be averaged, shifted and scaled."""

from math import exp, log

# Only a proof gives a chance of 0 or 1.
_LEAST_CHANCE = 0.001


def log_odds(chance: float) -> float:
    return log(_unsure(chance) / (1 - _unsure(chance)))


def chance_of(log_odds: float) -> float:
    return _unsure(1 / (1 + exp(-log_odds)))


def _unsure(chance: float) -> float:
    return min(max(chance, _LEAST_CHANCE), 1 - _LEAST_CHANCE)
