"""Call an author's `estimate`, and refuse what a search cannot use."""

from collections.abc import Callable, Mapping, Sequence, Set
from contextlib import suppress
from math import isnan
from typing import Any, TypeAlias

from turnhall.bots.sandbox import FAULTS
from turnhall.rules.game import Game
from turnhall.rules.outcome import Seat
from turnhall.rules.watchdog import watched

Estimate: TypeAlias = Callable[[Game[Any]], Sequence[float]]

# Numbers are cut to this, so that no sum of them overflows.
_LARGEST = 1e305


class BadEstimate(Exception):
    """An `estimate` failed, or gave something other than a number for each seat."""


def estimated(estimate: Estimate, game: Game[Any]) -> list[float]:
    """The estimate of an unfinished match. Raises `BadEstimate`."""
    try:
        given = watched(estimate, game)
    except FAULTS as error:
        raise BadEstimate(f"estimate fails. {type(error).__name__}: {error}") from error
    # A dict by seat has the right length too, and would be read as its keys.
    if not isinstance(given, Mapping | Set):
        with suppress(Exception):
            numbers = [float(max(min(number, _LARGEST), -_LARGEST)) for number in given]
            if len(numbers) == game.seats and not any(map(isnan, numbers)):
                return numbers
    raise BadEstimate(
        f"estimate returns {given!r:.80}, but must return a list with a number for each of the "
        f"{game.seats} seats, and no NaN."
    )


def lead(estimate: Estimate, game: Game[Any], seat: Seat) -> float:
    """How far the mean of this seat's side is above the mean of its rivals."""
    teams, numbers = game.teams(), estimated(estimate, game)
    ours = [number for number, team in zip(numbers, teams, strict=True) if team == teams[seat]]
    theirs = [number for number, team in zip(numbers, teams, strict=True) if team != teams[seat]]
    return sum(ours) / len(ours) - sum(theirs) / max(len(theirs), 1)
