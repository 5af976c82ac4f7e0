"""The tiles, where they fit, and the features that they make."""

from collections.abc import Iterator
from functools import cache
from typing import TypeAlias

from msgspec import Struct

# Each tile and how many the bag holds, laid out as in assets/tiles.svg. A tile is named by its
# sides, clockwise from north: Lake, Wood, Path, or a dot for meadow. Sides with the same letter
# are joined, and a small letter is a second feature of that kind.
TILES = {
    "LPWP": 1, "L...": 3, "LL..": 3, "L.L.": 1, "LLL.": 1, "LLLL": 1,
    "W...": 3, "WW..": 3, "W.W.": 1, "WWW.": 1, "L.W.": 3, "LW..": 2,
    "L..W": 2, "LLW.": 2, "WWL.": 2, "LLWW": 1, "LWLw": 1, "P...": 3,
    "P.P.": 3, "PP..": 3, "P.p.": 2, "PPP.": 1, "LP.P": 2, "WP.P": 2,
    "L.P.": 3, "W.P.": 3, "LPP.": 2, "W.PP": 2, "LPLP": 1, "WWPP": 2,
}  # fmt: skip
KINDS = {"L": "lake", "W": "wood", "P": "path", ".": "meadow"}
# The step across each side. South is down, where y is greater.
STEPS = (0, -1), (1, 0), (0, 1), (-1, 0)

# A square's x and y, and one of its sides.
Edge: TypeAlias = tuple[int, int, int]


class Laid(Struct, frozen=True):
    x: int
    y: int
    tile: str
    turns: int  # Quarter turns clockwise.


class Feature(Struct):
    kind: str
    edges: set[Edge]
    # The sides of the tile on each of its squares.
    tiles: dict[tuple[int, int], str]
    # How many of its edges face an empty square.
    gaps: int = 0

    def worth(self) -> int:
        """What it would score if it were finished at this size."""
        if self.kind == "lake":
            return len(self.tiles) ** 2
        if self.kind == "wood":
            return len(self.tiles) * 3
        return sum(3 if "L" in sides or "W" in sides else 1 for sides in self.tiles.values())

    def points(self) -> int:
        return len(self.tiles) if self.gaps else self.worth()


@cache
def turned(tile: str, turns: int) -> str:
    return tile[4 - turns :] + tile[: 4 - turns]


@cache
def fitting_turns(tile: str, wanted: str) -> list[int]:
    """The turns that give a tile the wanted sides, where "?" is any. Like ones count once."""
    looks = [turned(tile, turns).upper() for turns in range(4)]
    return [
        turns
        for turns, look in enumerate(looks)
        if look not in looks[:turns] and all(wanted[n] in ("?", look[n]) for n in range(4))
    ]


class Land:
    """Answers questions about the tiles that have been laid."""

    def __init__(self, tiles: list[Laid]) -> None:
        self.sides = {(laid.x, laid.y): turned(laid.tile, laid.turns) for laid in tiles}

    def places(self, tile: str) -> Iterator[tuple[int, int, int]]:
        """Each x, y and number of turns with which a tile fits."""
        wanted: dict[tuple[int, int], list[str]] = {}
        for (x, y), sides in self.sides.items():
            for side, (dx, dy) in enumerate(STEPS):
                if (square := (x + dx, y + dy)) not in self.sides:
                    wanted.setdefault(square, ["?"] * 4)[(side + 2) % 4] = sides[side]
        for (x, y), letters in wanted.items():
            for turns in fitting_turns(tile, "".join(letters).upper()):
                yield x, y, turns

    def edges(self, x: int, y: int) -> list[Edge]:
        """The first edge of each lake, wood and path on a square."""
        sides = self.sides[x, y]
        return [(x, y, sides.index(letter)) for letter in dict.fromkeys(sides) if letter != "."]

    def feature(self, x: int, y: int, side: int) -> Feature:
        """The whole lake, wood or path that reaches this side of this square."""
        found = Feature(KINDS[self.sides[x, y][side].upper()], set(), {})
        waiting = [(x, y, side)]
        while waiting:
            x, y, entry = edge = waiting.pop()
            if (x, y) not in self.sides:
                found.gaps += 1
            elif edge not in found.edges:
                sides = found.tiles[x, y] = self.sides[x, y]
                for side, (dx, dy) in enumerate(STEPS):
                    if sides[side] == sides[entry]:
                        found.edges.add((x, y, side))
                        waiting.append((x + dx, y + dy, (side + 2) % 4))
        return found
