"""Choose the moves of the matches that a check plays."""

from random import Random
from typing import Literal, TypeAlias

from turnhall.kit.checking.matches.scenes import TICK
from turnhall.rules.entry import Entry
from turnhall.rules.position import Position

# Random play seldom fills a column or empties a deck. With "habit", each seat mostly picks the same
# place in its list of moves. With "quitter", seats sometimes resign or run out of time.
PlayStyle: TypeAlias = Literal["random", "habit", "quitter"]


class Players:
    def __init__(self, random: Random, style: PlayStyle = "random") -> None:
        self.style = style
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
        if self.style == "quitter" and position.in_play(seat) and random.random() < 0.05:
            return Entry(random.choice(("resign", "timeout")), seat)
        moves = position.listed(seat)
        place = random.random()
        if self.style == "habit" and random.random() < 0.9:
            place = self._habits.setdefault(seat, random.choice((0, 0.999, place)))
        return Entry("move", seat, moves[int(place * len(moves))])
