"""Ways of playing a match out."""

from random import Random
from typing import Literal, TypeAlias

from turnhall.kit.checking.matches.scenes import TICK
from turnhall.rules.entry import Entry
from turnhall.rules.position import Position

# Chance alone seldom fills a column or empties a deck. A habit does, and a quitter tests the rest.
Manner: TypeAlias = Literal["random", "habit", "quitter"]


class Players:
    def __init__(self, random: Random, manner: Manner = "random") -> None:
        self.manner = manner
        self._random = random
        self._habits: dict[int, float] = {}
        self._tick_share = random.choice((0.2, 0.5, 0.9))

    def choose(self, position: Position) -> Entry | None:
        """The next entry, or None if the match is over or no move is listed."""
        random = self._random
        if position.outcome:
            return None
        movers = position.movers()
        if position.rules.game.tick_seconds and (not movers or random.random() < self._tick_share):
            return TICK
        if not movers:
            return None
        seat = random.choice(movers)
        if self.manner == "quitter" and position.in_play(seat) and random.random() < 0.05:
            return Entry(random.choice(("resign", "timeout")), seat)
        moves = position.listed(seat)
        place = random.random()
        if self.manner == "habit" and random.random() < 0.9:
            place = self._habits.setdefault(seat, random.choice((0, 0.999, place)))
        return Entry("move", seat, moves[int(place * len(moves))])
