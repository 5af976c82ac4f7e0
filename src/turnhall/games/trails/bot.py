"""Steer by the space that can still be reached.

A set of cells is an int with a bit for each, so one step of a flood is a few shifts.
"""

import time
from itertools import pairwise
from math import inf
from typing import TypeAlias

from turnhall import Observation
from turnhall.bots import Bot
from turnhall.games.trails.rules import Cell, Heading, Trails

Cells: TypeAlias = int

EASY_SIGHT = 4
# The chance, each tick, of turning when riding straight on is just as good.
WHIMS = 0.05
# Strong keeps its heading unless a turn gains this share of the free cells, or it would zigzag.
WORTH_A_TURN = 0.01
# A flood looks at the clock after this many steps, so it sees that far even with no time.
STEPS_PER_LOOK = 32


class TrailsBot(Bot):
    """Easy looks a few cells ahead, medium keeps the most room, and strong takes the rivals'."""

    pace = 0.0

    def choose(self, observation: Observation, seconds: float = 1.0) -> Heading:
        start = time.perf_counter()
        game: Trails = observation.view
        rider = game.riders[observation.seat]
        if rider.turns:
            return rider.turns[-1]
        arena = Arena(game)
        heads = {seat: arena.bit(game.riders[seat].trail[-1]) for seat in game.active()}
        ways = arena.ways(heads.pop(observation.seat), arena.free)
        theirs = arena.around(sum(heads.values())) & arena.free

        headings = self.random.sample(list(ways), len(ways))
        if self.random.random() > WHIMS:
            headings.sort(key=lambda heading: heading != rider.heading)
        worth: dict[Heading, tuple[float, ...]] = {}
        for heading in headings:
            arena.deadline = start + 0.7 * seconds * (len(worth) + 1) / len(headings)
            worth[heading] = self.worth(arena, ways[heading], theirs, is_first=not worth)
        return max(worth, key=worth.__getitem__, default=rider.heading)

    def worth(
        self, arena: "Arena", cell: Cells, theirs: Cells, is_first: bool
    ) -> tuple[float, ...]:
        """How good it is to ride into `cell`, when rivals could ride into `theirs`."""
        free = arena.free & ~cell
        if self.level == "easy":
            return (min(arena.flood(cell, free, EASY_SIGHT).bit_count(), 2 * EASY_SIGHT),)
        exits = arena.ways(cell, free).values()
        # The cell may cut the space in two, and only one side can be ridden.
        room = 0
        for way in exits:
            if not way & room:
                room = max(room, arena.flood(way, free), key=int.bit_count)
        alone = not theirs & (room | cell)
        space: float = room.bit_count()
        if self.level == "strong" and alone:
            space = arena.rideable(room) - arena.rideable(arena.flood(theirs, free))
        elif self.level == "strong":
            space = arena.lead(cell, theirs, room | arena.flood(theirs, free))
            space += is_first * WORTH_A_TURN * room.bit_count()
        if cell & theirs:
            space -= room.bit_count() / 2
        # With nobody to race, hugging the walls wastes the fewest cells.
        return (bool(exits), space, -len(exits) if alone else 0)


class Arena:
    def __init__(self, game: Trails) -> None:
        self.size = game.size
        self.deadline = inf
        # A spare column, never free, keeps a flood from wrapping round the edge.
        self.width = game.size + 1
        column = sum(1 << row * self.width for row in range(game.size))
        self.free = column * ((1 << game.size) - 1)
        for rider in game.riders:
            for ends in pairwise(rider.trail):
                start, end = sorted(ends)
                wall = 2 * self.bit(end) - self.bit(start)
                if end - start >= game.size:
                    wall &= column << start % game.size
                self.free &= ~wall

    def bit(self, cell: Cell) -> Cells:
        return 1 << cell + cell // self.size

    def ways(self, cell: Cells, free: Cells) -> dict[Heading, Cells]:
        """The free cells next to this one."""
        ahead: dict[Heading, Cells] = {
            "up": cell >> self.width,
            "right": cell << 1,
            "down": cell << self.width,
            "left": cell >> 1,
        }
        return {heading: way for heading, way in ahead.items() if way & free}

    def around(self, cells: Cells) -> Cells:
        return cells << 1 | cells >> 1 | cells << self.width | cells >> self.width

    def flood(self, start: Cells, free: Cells, steps: int | None = None) -> Cells:
        """The cells that can be reached from `start`.

        If a path is too long to follow in time, every free cell counts as reached.
        """
        edge, left = start, free & ~start
        for step in range(1, 1 + (steps or self.size**2)):
            if not (edge := self.around(edge) & left):
                break
            if self.is_late(step):
                return free
            left ^= edge
        return free ^ left

    def is_late(self, step: int) -> bool:
        return step % STEPS_PER_LOOK == 0 and time.perf_counter() > self.deadline

    def rideable(self, room: Cells) -> int:
        """The size of a room, less the cells that lead nowhere."""
        up, down, left, right = room >> self.width, room << self.width, room >> 1, room << 1
        through = up & down | left & right | (up | down) & (left | right)
        return (room & through).bit_count()

    def lead(self, mine: Cells, theirs: Cells, free: Cells) -> int:
        """How many more cells I would reach first than the rivals would."""
        lead, step = 0, 1
        free &= ~theirs
        while (mine or theirs) and not self.is_late(step):
            step += 1
            mine, theirs = self.around(mine) & free, self.around(theirs) & free
            free ^= mine | theirs
            lead += mine.bit_count() - theirs.bit_count()
        return lead
