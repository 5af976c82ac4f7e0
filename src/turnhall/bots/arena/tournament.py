"""Who plays whom, in which seats."""

import gc
import random
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations
from math import ceil

from turnhall.bots.arena.entrants import Entrant
from turnhall.bots.arena.matches import Conditions, MatchResult, MatchRunner


class Tournament:
    """Plays `matches` for every line-up of entrants, rounded up to whole rotations of the seats.

    A deal and its opening are played once with each entrant in each seat, so that luck cancels.
    With fewer entrants than seats, the last one fills the rest. The line-ups take turns, so a
    tournament that is cut short is still even.
    """

    def __init__(
        self, conditions: Conditions, entrants: Sequence[Entrant], matches: int, seed: int = 0
    ) -> None:
        self._conditions, self._entrants, self._seed = conditions, entrants, seed
        everyone = [
            *range(len(entrants)),
            *[len(entrants) - 1] * (conditions.seats - len(entrants)),
        ]
        self._lineups = list(combinations(everyone, conditions.seats))
        self._deals = ceil(matches / conditions.seats)

    def __len__(self) -> int:
        return len(self._lineups) * self._deals * self._conditions.seats

    def __iter__(self) -> Iterator[MatchResult]:
        # As in a worker: a full garbage collection would count against some bot's move.
        gc.freeze()
        try:
            yield from self._play()
        finally:
            gc.unfreeze()

    def _play(self) -> Iterator[MatchResult]:
        for number in range(self._deals):
            source = random.Random(f"{self._seed}/{number}")
            deal = source.getrandbits(256)
            for lineup in self._lineups:
                order = source.sample(lineup, len(lineup))
                for turn in range(len(order)):
                    seating = order[turn:] + order[:turn]
                    makers = [
                        partial(self._entrants[entrant].new, source.getrandbits(64))
                        for entrant in seating
                    ]
                    yield MatchRunner(self._conditions, deal, makers).play(seating)
