"""Reads a map's file. People edit it, so this forgives how it was saved and explains mistakes."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any
from unicodedata import normalize

import msgspec

from turnhall.games.risk.world import (
    MAX_TERRITORIES,
    MIN_TERRITORIES,
    BadMap,
    Continent,
    Map,
    Territory,
    connected_parts,
)
from turnhall.text_files import BadEncoding, decode_text

MAX_BYTES = 8_000_000


def read_map(path: str | os.PathLike[str]) -> Map:
    """The map in this file, with every border and route known to both sides. Raises `BadMap`."""
    try:
        with Path(path).open("rb") as file:
            return parse_map(file.read(MAX_BYTES + 1))
    except OSError as error:
        raise BadMap(f"Cannot read {path}: {error.strerror}.") from None
    except BadMap as error:
        raise BadMap(f"{path}: {error}") from None


def parse_map(data: bytes) -> Map:
    if len(data) > MAX_BYTES:
        raise BadMap(f"The file is over {MAX_BYTES // 1_000_000} MB. Simplify its outlines.")
    if not data.strip():
        raise BadMap("The file is empty.")
    world = _typed(_json(_text(data)))
    count = len(world.territories)
    if not MIN_TERRITORIES <= count <= MAX_TERRITORIES:
        raise BadMap(
            f"A map needs {MIN_TERRITORIES} to {MAX_TERRITORIES} territories; this has {count}."
        )
    world.name = _tidy_name(world.name, "map")
    if not world.name:
        raise BadMap('The map needs a "name".')
    _tidy_names(world.continents, "continent")
    _tidy_names(world.territories, "territory")
    _check_drawing(world)
    _join_continents(world)
    _join_territories(world)
    _check_connected(world)
    return world


def _text(data: bytes) -> str:
    try:
        text = decode_text(data)
    except BadEncoding as why:
        raise BadMap(f"{why} Save the file as UTF-8.") from None
    if not data.endswith(text.encode()):  # The board fetches the same file.
        raise BadMap("The file is not UTF-8, which browsers need. Save it as UTF-8.")
    return text


def _json(text: str) -> Any:
    try:
        raw = json.loads(
            text,
            object_pairs_hook=_fields,
            parse_int=_number,
            parse_float=_number,
            parse_constant=_number,
        )
        if re.search(r"\\u[dD]", text):
            json.dumps(raw, ensure_ascii=False).encode()
        return raw
    except UnicodeEncodeError as error:
        half = ascii(error.object[error.start])[1:-1]
        raise BadMap(f"{half} is half of a character. Delete it.") from None
    except json.JSONDecodeError as error:
        raise BadMap(
            f"Line {error.lineno}, column {error.colno}: {error.msg}. Look just before it for "
            'a missing or extra comma, bracket or straight quote (").'
        ) from None
    except RecursionError:
        raise BadMap("The file's brackets nest too deeply for a map.") from None


def _number(text: str) -> float:
    """Parse a JSON number as the browser's board does: 5.0 is 5, and NaN is refused."""
    number = float(text)
    if not abs(number) < 1e9:
        raise BadMap(f"{text[:20]} is not a number that a map can use.")
    return int(number) if number.is_integer() else number


def _fields(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise BadMap(f"{fields.get('id', 'The map')!r} has {key!r} twice. Keep one.")
    return fields


def _typed(raw: Any) -> Map:
    try:
        return msgspec.convert(raw, Map)
    except msgspec.ValidationError as error:
        problem, _, path = str(error).partition(" - at `$.")
        place = path.rstrip("`") or "The map"
        # People know an entry by its id, not by its place in a list.
        if found := re.fullmatch(r"(territories|continents)\[(\d+)\]\.?(.*)", place):
            entry = raw[found[1]][int(found[2])]
            if isinstance(entry, dict) and "id" in entry:
                place = f"In {found[1]}, {entry['id']!r} {found[3]}".strip()
        raise BadMap(f"{place}: {ascii(problem)[1:-1]}.") from None


def _tidy(id: str) -> str:
    return normalize("NFC", id.strip().lower())


def _tidy_name(name: str, kind: str) -> str:
    name = normalize("NFC", " ".join(name.split()))
    if re.search(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", name):
        raise BadMap(f"The {kind} name {name!r} has a control character. Delete it.")
    return name


def _tidy_names(entries: Sequence[Continent | Territory], kind: str) -> None:
    seen = set()
    for number, entry in enumerate(entries, 1):
        entry.id, entry.name = _tidy(entry.id), _tidy_name(entry.name, kind)
        if not entry.id or not entry.name:
            raise BadMap(f"The {kind} {entry.id or number!r} needs both an id and a name.")
        if entry.id in seen:
            raise BadMap(f"More than one {kind} has the id {entry.id!r}. Give each its own.")
        seen.add(entry.id)


def _check_drawing(world: Map) -> None:
    if world.picture and not re.fullmatch(r"\w[\w .-]*\.(png|jpe?g|webp)", world.picture, re.I):
        raise BadMap(
            f'The "picture" must be the name of a PNG, JPEG or WebP file beside the map\'s own, '
            f"not {world.picture!r}."
        )
    for continent in world.continents:
        continent.colour = _tidy(continent.colour)
        if not re.fullmatch(r"#([0-9a-f]{3}){1,2}", continent.colour):
            raise BadMap(
                f"The continent {continent.id!r} has the colour {continent.colour!r}. "
                'Write it like "#3a7bd5".'
            )
    for land in world.territories:
        if not re.fullmatch(r"\s*m[mlhvcsqtaze\d\s,.+-]+", land.outline, re.IGNORECASE):
            raise BadMap(f'The outline of {land.id!r} must be an SVG path, like "M0 0h9v9z".')
        if not (0 <= land.label[0] <= world.width and 0 <= land.label[1] <= world.height):
            raise BadMap(f"The label of {land.id!r} is off the map. Move it onto the territory.")


def _look_up(id: str, known: Iterable[str], owner: str, kind: str) -> str:
    if _tidy(id) in known:
        return _tidy(id)
    close = get_close_matches(_tidy(id), list(known), n=1)
    cure = f"Did you mean {close[0]!r}?" if close else f'Use the "id" of a {kind}.'
    raise BadMap(f"{owner} names {id!r}, but no {kind} has that id. {cure}")


def _join_continents(world: Map) -> None:
    ids = [continent.id for continent in world.continents]
    for land in world.territories:
        land.continent = _look_up(land.continent, ids, f"The territory {land.id!r}", "continent")
    for continent, members in zip(world.continents, world.members, strict=True):
        if not members:
            raise BadMap(
                f"The continent {continent.id!r} is empty. Give it a territory, or delete it."
            )


def _join_territories(world: Map) -> None:
    by_land: dict[str, set[str]] = {land.id: set() for land in world.territories}
    by_sea: dict[str, set[str]] = {land.id: set() for land in world.territories}
    for land in world.territories:
        for ways, ids in (by_land, land.borders), (by_sea, land.sea_routes):
            for given in ids:
                other = _look_up(given, ways, f"The territory {land.id!r}", "territory")
                if other == land.id:
                    raise BadMap(f"The territory {other!r} lists itself. Take it off its list.")
                ways[land.id].add(other)
                ways[other].add(land.id)
    for land in world.territories:
        land.borders = sorted(by_land[land.id])
        land.sea_routes = sorted(by_sea[land.id] - by_land[land.id])
    for route in world.routes:
        one, other = (
            _look_up(end, by_sea, 'An entry in "routes"', "territory") for end in route.between
        )
        route.between = one, other
        if other not in by_sea[one]:
            raise BadMap(
                f'"routes" draws a line from {one!r} to {other!r}, but neither has the other in '
                'its "sea_routes". Add it there, or delete the line.'
            )


def _check_connected(world: Map) -> None:
    parts = connected_parts(world.neighbours)
    if len(parts) > 1:
        lists = [", ".join(repr(world.territories[n].id) for n in part[:5]) for part in parts]
        more = [f" and {len(part) - 5} more" if len(part) > 5 else "" for part in parts]
        named = "; ".join(ids + rest for ids, rest in zip(lists, more, strict=True))
        raise BadMap(
            f"The map is disconnected, so nobody could conquer it. Its {len(parts)} parts are: "
            f'{named}. Join them by adding to "sea_routes".'
        )
