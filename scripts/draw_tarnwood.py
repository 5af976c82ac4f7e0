"""Draw Tarnwood's sheet of tiles from their names: python scripts/draw_tarnwood.py

A tile is 100 units wide. Shores, woods and paths cross an edge at right angles and at fixed places,
so any two like edges join. All is seen from above and lit from above, so a tile can be turned.
"""

import io
import math
import random
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import resvg_py
from PIL import Image

from turnhall.games.tarnwood import land

SHEET = Path(land.__file__).parent / "assets" / "tiles.svg"
COLUMNS, PIXELS = 6, 320
MIDDLE = 50 + 50j
SQUARE = "M0 0H100V100H0z"

MEADOW, FOREST_FLOOR, TRACK = "#b4cf70", "#2c5c3f", "#f6e7bd"
# From the deep water outwards: each band's colour, and how far it reaches from the shore.
DEEP = "#3a97c4"
SHALLOWS = ("#43a4cb", 17), ("#55b5d2", 12), ("#72c9d8", 7.5), ("#9fe0de", 3.6)
# Each crown's colours, from its rim to its top.
CROWNS = {
    "oak": ("#2f7040", "#45904a", "#66ab55", "#8fc566"),
    "lime": ("#4c8a3c", "#6fa945", "#93c155", "#bad873"),
    "pine": ("#1b4f41", "#26694e", "#37855b", "#58a26c"),
    "beech": ("#b4742a", "#d99a33", "#eebb48", "#f9da78"),
    "maple": ("#9c4429", "#c55f30", "#e1833d", "#f2ab5a"),
}
# The trees that straddle a wooded edge, which must look the same from the tile beyond it.
EDGE_TREES = (26, "lime", 8.5), (74, "lime", 8.5), (38, "pine", 10), (62, "pine", 10)
EDGE_TREES += ((50, "oak", 10),)

# Where the paths end, and other sights: a drawing's name, its place and its angle.
SIGHTS: dict[str, list[tuple[str, complex, int]]] = {
    "L...": [("field", 36 + 70j, -8), ("boat", 52 + 17j, 70)],
    "LL..": [("yacht", 66 + 33j, 35)],
    "L.L.": [("yacht", 50 + 55j, -15)],
    "LLL.": [("swans", 62 + 50j, 20)],
    "LLLL": [("isle", 50 + 50j, 0)],
    "W...": [("stones", 52 + 70j, 0)],
    "WW..": [("knoll", 22 + 79j, 30)],
    "LW..": [("lavender", 29 + 72j, 14)],
    "L..W": [("fold", 70 + 71j, 10)],
    "LLW.": [("swans", 66 + 28j, -50)],
    "LLWW": [("boat", 70 + 28j, 130)],
    "P...": [("field", 27 + 77j, 5), ("garden", 76 + 66j, -6), ("house", 50 + 48j, -6)],
    "P.P.": [("field", 79 + 42j, 93), ("fold", 22 + 68j, 0)],
    "PP..": [("lavender", 30 + 72j, 38)],
    "P.p.": [("garden", 19 + 52j, 4), ("barn", 78 + 55j, 98), ("house", 50 + 50j, 4)],
    "PPP.": [("field", 20 + 48j, 88)],
    "LP.P": [("field", 55 + 81j, -3), ("swans", 50 + 16j, 80)],
    "WP.P": [("lavender", 44 + 82j, 3)],
    "L.P.": [("jetty", 55 + 31j, 0), ("boat", 43 + 19j, -14), ("house", 51 + 56j, 0)],
    "W.P.": [("logs", 75 + 60j, 20), ("cabin", 50 + 54j, -8)],
    "LPP.": [("stones", 25 + 66j, 20)],
    "W.PP": [("field", 77 + 68j, 80)],
    "LPLP": [("bridge", 50 + 50j, 0), ("boat", 52 + 78j, 20)],
}
# How much room a sight keeps clear, if it is not 17.
ROOM = {"field": 21, "lavender": 20, "garden": 13, "barn": 12, "logs": 9, "boat": 9, "swans": 9}


def xy(point: complex) -> str:
    return f"{round(point.real, 1):g} {round(point.imag, 1):g}"


def turn(point: complex, turns: int) -> complex:
    return MIDDLE + (point - MIDDLE) * 1j**turns


def smooth(points: Sequence[complex]) -> list[complex]:
    """Cut a line's corners until it is a curve. Its ends keep their places and directions."""
    for _ in range(3):
        cuts = [a + (b - a) * share for a, b in pairwise(points) for share in (0.25, 0.75)]
        points = [points[0], *cuts[1:-1], points[-1]]
    return list(points)


def line(points: Sequence[complex]) -> str:
    return "M" + " ".join(map(xy, points))


def stroke(path: str, colour: str, width: float, more: str = "") -> str:
    return f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width:g}" {more}/>'


def use(name: str, at: complex, angle: float = 0, scale: float = 1) -> str:
    place = f"translate({xy(at)})rotate({angle:.0f})scale({scale:.2f})"
    return f'<use href="#{name}" transform="{place}"/>'


def is_inside(point: complex, outline: Sequence[complex]) -> bool:
    crossings = (
        point.real < a.real + (b - a).real * (point - a).imag / (b - a).imag
        for a, b in pairwise([*outline, outline[0]])
        if (a.imag > point.imag) != (b.imag > point.imag)
    )
    return sum(crossings) % 2 == 1


def distance(point: complex, points: Sequence[complex]) -> float:
    return min((abs(point - other) for other in points), default=100)


class Tile:
    """One tile's picture, built up in layers."""

    def __init__(self, name: str) -> None:
        self.name, self.chance = name, random.Random(name)
        self.sights = SIGHTS.get(name, [])
        self.borders = {letter: self.borders_of(letter) for letter in "LWw" if letter in name}
        self.paths = [*self.paths_of("P"), *self.paths_of("p")]
        # What has been scattered so far, and the room that each thing needs.
        self.taken = [(at, ROOM.get(sight, 17)) for sight, at, _ in self.sights]

    def sides(self, letter: str) -> list[int]:
        return [side for side in range(4) if self.name[side] == letter]

    def wander(self, points: Sequence[complex], turns: int, most: float) -> list[complex]:
        """A curve near these points, which is exact at both ends."""
        shift = self.chance.uniform
        inner = [p + complex(shift(-most, most), shift(-most, most)) for p in points[2:-2]]
        return smooth([turn(point, turns) for point in (*points[:2], *inner, *points[-2:])])

    def borders_of(self, letter: str) -> list[list[complex]]:
        """A lake's or a wood's borders, clockwise, each from one of its sides to the next."""
        sides, found = self.sides(letter), []
        for side, following in pairwise([*sides, sides[0]]):
            # It gives way to whatever is on the sides to its right, beyond it and to its left.
            right, beyond, left = (self.name[(side + n) % 4] != "." for n in (1, 2, 3))
            match (following - side) % 4:
                case 0:
                    east = [72 + 17j, 63 + 27j] if right else [81 + 22j, 69 + 32j]
                    west = [37 + 27j, 28 + 17j] if left else [33 + 36j, 19 + 24j]
                    tip = 51 + (29j if right or left else 36j)
                    way = [80, 80 + 10j, *east, tip, *west, 20 + 10j, 20]
                case 1:
                    way = [80, 80 + 11j, 89 + 20j, 100 + 20j]
                case 2:
                    bank = [68 + 27j, 62 + 50j, 68 + 73j] if right else [85 + 30j, 70 + 52j]
                    way = [80, 80 + 11j, *bank, 80 + 89j, 80 + 100j]
                case _:
                    near = [64 + 22j, 52 + 40j] if right else [80 + 32j, 64 + 44j]
                    far = [38 + 50j, 24 + 63j] if beyond else [52 + 66j, 30 + 71j]
                    way = [80, 80 + 11j, *near, *far, 11 + 80j, 80j]
            found.append(self.wander(way, side, 3))
        return found

    def paths_of(self, letter: str) -> Iterator[list[complex]]:
        sides = self.sides(letter)
        if len(sides) == 1:
            yield self.wander([50, 50 + 12j, 46 + 26j, 50 + 38j, 50 + 48j], sides[0], 1)
        for side, other in pairwise(sides):
            if other - side == 1:
                way = [50, 50 + 15j, 55 + 33j, 67 + 45j, 85 + 50j, 100 + 50j]
                yield self.wander(way, side, 2)
            else:
                # It bends away from a lake or a wood on one hand.
                first, second = {"LPLP": (0, 0), "LPWP": (-2, 2), "P.P.": (-9, 8)}.get(
                    self.name, (11, 5)
                )
                way = [50, 50 + 15j, 50 + first + 35j, 50 + second + 65j, 50 + 85j, 50 + 100j]
                yield self.wander(way, side, 0)

    def outline(self, letter: str) -> list[complex]:
        return [point for border in self.borders[letter] for point in border]

    def scatter(self, letter: str, room: float, clear: float, most: int) -> list[complex]:
        """Free places in a feature, or in the meadow, that are `clear` of any border or path."""
        outlines = {other: self.outline(other) for other in self.borders}
        lines = [point for points in (*outlines.values(), *self.paths) for point in points]
        found: list[complex] = []
        for _ in range(most * 25):
            at = complex(*(self.chance.uniform(room + 1, 99 - room) for _ in "xy"))
            if len(found) == most or any(abs(at - p) < room + r for p, r in self.taken):
                continue
            ground = next((k for k, outline in outlines.items() if is_inside(at, outline)), ".")
            if ground == letter and distance(at, lines) >= clear:
                found.append(at)
                self.taken.append((at, room))
        return found

    def sprinkle(self, names: str, letter: str, room: float, clear: float, most: int) -> str:
        pick, between = self.chance.choice, self.chance.uniform
        places = self.scatter(letter, room, clear, most)
        return "".join(
            use(pick(names.split()), at, between(0, 360), between(0.85, 1.1)) for at in places
        )

    def meadow(self) -> Iterator[str]:
        yield f'<path d="{SQUARE}" fill="{MEADOW}"/>'
        for glow in ("sun", "shade") * 4:
            radius = self.chance.randint(16, 30)
            x, y = (self.chance.randint(radius, 100 - radius) for _ in "xy")
            yield f'<circle cx="{x}" cy="{y}" r="{radius}" fill="url(#{glow})"/>'

    def lake(self, number: int) -> Iterator[str]:
        shore, water = "".join(map(line, self.borders["L"])), line(self.outline("L"))
        yield f'<defs><path id="shore{number}" d="{shore}" fill="none"/></defs>'
        band = f'<use href="#shore{number}" stroke="{{}}" stroke-width="{{}}"/>'.format
        yield band("#9dbf62", 11) + band("#efe0ab", 7)
        yield f'<clipPath id="lake{number}"><path d="{water}"/></clipPath>'
        yield f'<g clip-path="url(#lake{number})"><path d="{SQUARE}" fill="{DEEP}"/>'
        for colour, reach in (*SHALLOWS, ("#f2fbf2", 0.9)):
            yield band(colour, reach * 2)
        yield "</g>"
        yield self.sprinkle("lilies", "L", 5, 6, 1) + self.sprinkle("ripple", "L", 5, 9, 6)
        for border in self.borders["L"]:
            at = self.chance.choice(border[6:-6] or border)
            if max(abs(at.real - 50), abs(at.imag - 50)) < 42 and len(border) > 30:
                yield use(self.chance.choice(["reeds", "rocks"]), at, self.chance.uniform(0, 360))

    def path(self) -> Iterator[str]:
        way = "".join(map(line, self.paths))
        yield stroke(way, "#9dbf62", 13) + stroke(way, "#c7a868", 9) + stroke(way, TRACK, 7)
        for points in self.paths:
            for at in points[4:-4:2]:
                speck = at + complex(self.chance.uniform(-2, 2), self.chance.uniform(-2, 2))
                yield stroke(f"M{xy(speck)}h.4", "#d8bf88", 1.1, 'stroke-linecap="round"')

    def wood(self, letter: str) -> Iterator[str]:
        border, outline = "".join(map(line, self.borders[letter])), self.outline(letter)
        yield stroke(border, "#9dbf62", 11) + stroke(border, "#7ba653", 5)
        yield f'<path d="{line(outline)}" fill="{FOREST_FLOOR}"/>'
        edges = [(turn(x, side), *tree) for side in self.sides(letter) for x, *tree in EDGE_TREES]
        for at, kind, radius in edges:
            yield use(kind, at, 0, radius / 10)
        trunks = [at for at, *_ in edges]
        for _ in range(900):
            radius = self.chance.uniform(7.5, 11.5)
            at = complex(*(self.chance.uniform(radius * 1.2, 100 - radius * 1.2) for _ in "xy"))
            is_free = distance(at, trunks) > radius * 1.15
            if is_free and is_inside(at, outline) and distance(at, outline) > radius / 3:
                trunks.append(at)
                [kind] = self.chance.choices(list(CROWNS), (5, 4, 4, 1.6, 0.8))
                yield use(kind, at, self.chance.uniform(0, 90), radius / 10)

    def layers(self, number: int) -> Iterator[str]:
        yield from self.meadow()
        yield self.sprinkle("sheep sheep bush", ".", 5, 11, self.chance.randint(1, 3))
        yield self.sprinkle("daisies poppies clover", ".", 4, 8, 5)
        yield self.sprinkle("tuft", ".", 2.5, 7, 16)
        if "L" in self.borders:
            yield from self.lake(number)
        if self.paths:
            yield from self.path()
        for letter in "Ww":
            if letter in self.borders:
                yield from self.wood(letter)
        yield from (use(*sight) for sight in self.sights)
        # A faint rim, so that tiles can be counted.
        yield stroke(SQUARE, "#1b3a2a", 1, 'opacity=".2"')


def crown(kind: str) -> str:
    """A tree of radius 10, which looks the same after a quarter turn."""
    found = '<circle r="12" fill="url(#shadow)"/>'
    for layer, (colour, radius) in enumerate(zip(CROWNS[kind], (10, 8.3, 5.8, 3), strict=True)):
        count = (24 if layer < 2 else 16) if kind == "pine" else (8 if layer < 3 else 4)
        angles = [math.tau * (n + layer * 0.45) / count for n in range(count + 1)]
        ring = [complex(math.cos(angle), math.sin(angle)) * radius for angle in angles]
        if kind == "pine":
            path = line([point * (0.74 if n % 2 else 1.04) for n, point in enumerate(ring)])
        else:
            lobe = f"A{radius * 0.36:.1f} {radius * 0.36:.1f} 0 0 1 "
            path = "M" + lobe.join(xy(point * (0.8 if layer < 3 else 0.5)) for point in ring)
        found += f'<path d="{path}" fill="{colour}"/>'
    return f'<g id="{kind}">{found}</g>'


def sheet() -> str:
    width, height = COLUMNS * 100, len(land.TILES) // COLUMNS * 100
    sights = Path(__file__).with_name("tarnwood_sights.svg").read_text("utf-8").splitlines()[1:-1]
    tiles = [
        f'<svg x="{n % COLUMNS * 100}" y="{n // COLUMNS * 100}" width="100" height="100">'
        f"{''.join(Tile(name).layers(n))}</svg>"
        for n, name in enumerate(land.TILES)
    ]
    size = f'viewBox="0 0 {width} {height}" width="{width * 2}" height="{height * 2}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size}>'
    return "\n".join([head, "<defs>", *map(crown, CROWNS), *sights, "</defs>", *tiles, "</svg>\n"])


if __name__ == "__main__":
    SHEET.write_text(sheet(), "utf-8")
    # The board shows this copy, since a browser is slow to zoom so many shapes.
    png = resvg_py.svg_to_bytes(svg_path=str(SHEET), width=COLUMNS * PIXELS)
    Image.open(io.BytesIO(bytes(png))).convert("RGB").save(SHEET.with_suffix(".webp"), quality=88)
