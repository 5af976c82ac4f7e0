"""A map as the text of its file, laid out for people to edit."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec

from turnhall.games.risk.world import Map, Point, Territory


def map_text(world: Map) -> str:
    lists = {
        "continents": [_json(continent) for continent in world.continents],
        "territories": [_territory(land) for land in world.territories],
        "routes": [_json(route) for route in world.routes],
    }
    fields = [f'  "{key}": {_json(getattr(world, key))}' for key in ("name", "width", "height")]
    if world.picture:
        fields.append(f'  "picture": {_json(world.picture)}')
    for key, entries in lists.items():
        body = ",".join(f"\n    {entry}" for entry in entries)
        fields.append(f'  "{key}": [{body}\n  ]')
    return "{\n" + ",\n".join(fields) + "\n}\n"


def path_data(rings: Iterable[Sequence[Point]]) -> str:
    """Closed polygons as the data of an SVG path."""
    return "".join("M" + " ".join(f"{x:g},{y:g}" for x, y in ring) + "Z" for ring in rings)


def bounding_box(rings: Iterable[Sequence[Point]]) -> tuple[float, float, float, float]:
    xs, ys = zip(*(point for ring in rings for point in ring), strict=True)
    return min(xs), min(ys), round(max(xs) - min(xs), 1), round(max(ys) - min(ys), 1)


def _territory(land: Territory) -> str:
    fields = msgspec.structs.asdict(land).items()
    return "{" + ",".join(f'\n      "{key}": {_json(value)}' for key, value in fields) + "\n    }"


def _json(value: Any) -> str:
    return json.dumps(msgspec.to_builtins(value), ensure_ascii=False)
