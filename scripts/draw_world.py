"""Draw the world map from world.toml: `python scripts/draw_world.py [PREVIEW.svg]`."""

import math
import random
import sys
import tomllib
from collections import Counter
from itertools import chain, combinations, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageDraw
from scipy.interpolate import CubicSpline, RBFInterpolator

from turnhall.games.risk.maps import parse_map
from turnhall.games.risk.world import Continent, Map, Point, Route, Territory
from turnhall.maps.grids import Floats, middles
from turnhall.maps.preview import preview
from turnhall.maps.text import bounding_box, map_text, path_data

SOURCE = Path(__file__).with_name("world.toml")
TARGET = Path(__file__).parents[1] / "src/turnhall/games/risk/assets/map.json"

Ring = list[Point]


def point(word: str) -> Point:
    x, y = word.split(",")
    return float(x), float(y)


def rounded(spots: Floats) -> Ring:
    # The nudge settles ties alike on every processor.
    return [(x, y) for x, y in (spots + 1e-6).round(1).tolist()]


def read_shape(shape: str, earlier: list[Ring]) -> Ring:
    ring: Ring = []
    for before, word in pairwise(["", *shape.split()]):
        if before == "..":
            ring += follow(ring[-1], point(word), earlier)
        elif word != "..":
            ring.append(point(word))
    return ring[:-1] if ring[0] == ring[-1] else ring


def follow(start: Point, end: Point, earlier: list[Ring]) -> Ring:
    """The points after `start` up to `end`, anticlockwise along a neighbour."""
    for ring in earlier:
        if start in ring and end in ring:
            back = ring[::-1] * 2
            after = back.index(start) + 1
            return back[after : back.index(end, after) + 1]
    raise SystemExit(f"No earlier shape passes through both {start} and {end}.")


def edges(ring: Ring) -> list[tuple[Point, Point]]:
    return list(pairwise([*ring, ring[0]]))


def weather(start: Point, end: Point, roughness: float) -> Ring:
    """A ragged line from `start` to just before `end`, the same in either direction."""
    if math.dist(start, end) < 7:
        return [start]
    (x1, y1), (x2, y2) = ends = sorted([start, end])
    bulge = roughness * (2 * random.Random(str(ends)).random() - 1)
    bulge *= min(1, 20 / math.dist(start, end))
    x, y = (x1 + x2) / 2 - bulge * (y2 - y1), (y1 + y2) / 2 + bulge * (x2 - x1)
    middle = round(x, 1), round(y, 1)
    return weather(start, middle, roughness) + weather(middle, end, roughness)


def blunt(ring: Ring, junctions: set[Point]) -> Ring:
    """The ring with its sharp corners cut, but for those where a border ends."""
    spots: Ring = []
    for before, corner, after in zip(
        [ring[-1], *ring[:-1]], ring, [*ring[1:], ring[0]], strict=True
    ):
        detour = math.dist(before, corner) + math.dist(corner, after)
        if corner in junctions or detour < 1.06 * math.dist(before, after):
            spots.append(corner)
        else:
            spots += rounded(0.72 * np.array(corner) + 0.28 * np.array([before, after]))
    return spots


def draw_outlines(source: dict[str, Any]) -> dict[str, list[Ring]]:
    pins = np.array(source["pins"], float)
    bend = RBFInterpolator(pins[:, :2], pins[:, 2:])  # The smoothest that honours every pin.
    drawn: list[Ring] = []
    placed = {}
    for key, land in source["territories"].items():
        rings = [read_shape(shape, drawn) for shape in land["shapes"]]
        drawn += rings
        middle = bend(rings[0]).mean(axis=0)
        zoom, shift = land.get("zoom", 1), land.get("shift", 0)
        placed[key] = [rounded((bend(ring) - middle) * zoom + middle + shift) for ring in rings]
    every = {edge for rings in placed.values() for ring in rings for edge in edges(ring)}
    ways = Counter(spot for edge in set(map(frozenset, every)) for spot in edge)
    junctions = {spot for spot, count in ways.items() if count > 2}

    def weathered(ring: Ring) -> Ring:
        lines = [weather(a, b, 0.09 if (b, a) in every else 0.16) for a, b in edges(ring)]
        return blunt(list(chain(*lines)), junctions)

    return {key: [weathered(ring) for ring in rings] for key, rings in placed.items()}


def find_labels(outlines: dict[str, list[Ring]], size: tuple[int, int]) -> dict[str, Point]:
    image = Image.new("I", size)
    for number, rings in enumerate(outlines.values(), 1):
        for ring in rings:
            ImageDraw.Draw(image).polygon(ring, fill=number)
    spots = middles(np.asarray(image))
    return {key: spots[number] for number, key in enumerate(outlines, 1)}


def draw_route(between: str, course: str, outlines: dict[str, list[Ring]], width: int) -> Route:
    def shore(key: str, near: Point) -> Point:
        return min(chain(*outlines[key]), key=lambda spot: math.dist(spot, near))

    one, other = between.split()
    start, *via, end = map(point, course.split())
    start, end = shore(one, start), shore(other, end)
    if end[0] - start[0] > width / 2:  # Shorter round the back of the globe.
        y = round((start[1] + end[1]) / 2)
        return Route((one, other), [[start, (0, y)], [end, (width, y)]])
    steps = len(via) + 1
    curve = CubicSpline(range(steps + 1), [start, *via, end])
    return Route((one, other), [rounded(curve(np.linspace(0, steps, 4 * steps + 1)))])


def draw_world() -> Map:
    source = tomllib.loads(SOURCE.read_text(encoding="utf-8"))
    outlines = draw_outlines(source)
    labels = find_labels(outlines, (source["width"], source["height"]))
    routes = [
        draw_route(between, course, outlines, source["width"])
        for between, course in source["sea_routes"].items()
    ]
    sides = {
        key: {frozenset(e) for ring in rings for e in edges(ring)}
        for key, rings in outlines.items()
    }
    borders = [(a, b) for a, b in combinations(sides, 2) if sides[a] & sides[b]]
    continents, territories = [], []
    for continent, facts in source["continents"].items():
        continents.append(Continent(continent, facts["name"], facts["bonus"], facts["colour"]))
        territories += [
            Territory(
                id=key,
                name=key.replace("_", " ").title(),
                continent=continent,
                sea_routes=[route.between[1] for route in routes if route.between[0] == key],
                borders=[other for one, other in borders if one == key],
                label=labels[key],
                box=bounding_box(outlines[key]),
                outline=path_data(outlines[key]),
            )
            for key in facts["territories"].split()
        ]
    draft = Map(source["name"], source["width"], source["height"], continents, territories, routes)
    return parse_map(map_text(draft).encode())


if __name__ == "__main__":
    world = draw_world()
    TARGET.write_text(map_text(world), encoding="utf-8", newline="\n")
    for path in sys.argv[1:]:
        Path(path).write_text(preview(world), encoding="utf-8")
