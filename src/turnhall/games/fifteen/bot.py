"""Solve as people do: bring a tile or two home, then never touch them again.

Each slide is chosen from the board alone and gets nearer to the end of the current stage, so
there is no plan to lose if the bot is rebuilt between moves.
"""

import time
from collections import deque
from collections.abc import Iterator
from functools import cache
from typing import TypeAlias

from turnhall import Observation
from turnhall.bots import Bot, Level
from turnhall.games.fifteen.rules import GAP, Tile

# The cell of the gap, then the cells of a stage's tiles.
Layout: TypeAlias = tuple[int, ...]

PACE = {"easy": 1.8, "medium": 0.8, "strong": 0.4}
EASY_SLIPS = 0.15


class FifteenBot(Bot):
    def __init__(self, level: Level = "medium", seed: int | None = None) -> None:
        super().__init__(level, seed)
        self.pace = PACE.get(level, self.pace)

    def choose(self, observation: Observation, seconds: float = 1.0) -> Tile:
        deadline = time.perf_counter() + seconds / 2
        tiles: list[Tile] = observation.view.puzzles[observation.seat].tiles
        stages = plan(observation.options.size, self.level)
        stage = next(stage for stage in stages if not stage.is_done(tiles))
        layout = tuple(tiles.index(tile) for tile in (GAP, *stage.tiles))
        choices = list(stage.after(layout))
        self.random.shuffle(choices)
        slips = self.level == "easy" and self.random.random() < EASY_SLIPS
        if not slips and stage.search(layout, deadline):
            choices.sort(key=lambda choice: stage.slides_left.get(choice, float("inf")))
        # The tile to push is the one where the gap ends up.
        return tiles[choices[0][0]]


class Stage:
    """Bring some tiles home using only the `free` cells, pushing up to `reach` tiles at once."""

    def __init__(self, tiles: list[Tile], free: set[int], size: int, reach: int) -> None:
        self.tiles = tiles
        self.pushes = {gap: list(pushes(gap, free, size, reach)) for gap in free}
        homes = [tile - 1 for tile in tiles]
        self.slides_left = {(gap, *homes): 0 for gap in sorted(free) if gap not in homes}
        self.frontier = deque(self.slides_left)

    def is_done(self, tiles: list[Tile]) -> bool:
        return all(tiles[tile - 1] == tile for tile in self.tiles)

    def after(self, layout: Layout) -> Iterator[Layout]:
        for push in self.pushes[layout[0]]:
            yield tuple([push.get(cell, cell) for cell in layout])

    def search(self, layout: Layout, deadline: float) -> bool:
        """Search backward from the solved layout until this one is found, and say whether it was.

        If time runs out, the next call goes on from there.
        """
        while layout not in self.slides_left and self.frontier and time.perf_counter() < deadline:
            nearer = self.frontier.popleft()
            for further in self.after(nearer):
                if further not in self.slides_left:
                    self.slides_left[further] = self.slides_left[nearer] + 1
                    self.frontier.append(further)
        return layout in self.slides_left


def pushes(gap: int, free: set[int], size: int, reach: int) -> Iterator[dict[int, int]]:
    """For each slide, the cell that each moving tile, and the gap, goes to."""
    for step in -size, -1, 1, size:
        push: dict[int, int] = {}
        for cell in range(gap + step, gap + step * (reach + 1), step):
            if cell not in free or (abs(step) == 1 and cell // size != gap // size):
                break
            push = push | {cell: cell - step, gap: cell}
            yield push


@cache
def plan(size: int, level: Level) -> list[Stage]:
    free, stages = set(range(size * size)), []
    for tiles in groups(size, in_pairs=level == "strong"):
        stages.append(Stage(tiles, free, size, reach=1 if level == "easy" else size))
        free = free - {tile - 1 for tile in tiles}
    return stages


def groups(size: int, in_pairs: bool) -> Iterator[list[Tile]]:
    """The tiles in the order to solve them. The last of a row cannot go in alone."""
    *rows, upper, lower = [list(range(row * size + 1, (row + 1) * size + 1)) for row in range(size)]
    width = 2 if in_pairs else 1
    for row in rows:
        yield from (row[:-2][start : start + width] for start in range(0, size - 2, width))
        yield row[-2:]
    last_columns = 3 if in_pairs else 2
    yield from ([upper[column], lower[column]] for column in range(size - last_columns))
    yield upper[-last_columns:] + lower[-last_columns:-1]
