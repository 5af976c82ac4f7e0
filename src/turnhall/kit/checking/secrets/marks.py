"""Find the marked secrets in a state, and who may know each."""

import re
from collections.abc import Hashable
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

from turnhall.kit.checking.faults.findings import Finding
from turnhall.kit.checking.matches.scenes import Scene
from turnhall.kit.checking.source_lines import source
from turnhall.kit.checking.values import PLAIN, Field, Path, names, parts, path_text
from turnhall.rules.game import Game
from turnhall.rules.outcome import Seat
from turnhall.rules.secrets import Knower, marked_fields

# A path without its indexes and keys.
Fields: TypeAlias = tuple[str, ...]

_OWNER_FIELDS = "owner", "seat"
_UNKNOWN = object()


class Secret(NamedTuple):
    """One value under a mark: a number, a word, or a small record such as a card."""

    path: Path
    value: Any
    # The seats that may know it.
    knowers: tuple[Seat, ...]
    field: Fields
    sort: Hashable


def sort_of(value: Any) -> tuple[type, tuple[bool, ...]]:
    """A value's type, and which of its parts are None.

    One value can replace another of the same sort with nothing public changed.
    """
    inside = parts(value)
    return type(value), tuple(part is None for _, part in inside) if inside else ()


def fields_of(path: Path) -> Fields:
    return tuple([step for step in path if type(step) is Field])


@lru_cache(maxsize=128)
def secrets_at(scene: Scene) -> list[Secret]:
    """A scene's secrets. The list is shared, so the caller must not change it."""
    return secrets_in(scene.state())


def public_parts(state: Game[Any], secrets: list[Secret]) -> dict[Fields, list[Any]]:
    """The largest parts of a state that have no secret in them, by field."""
    hidden = {secret.path for secret in secrets}
    holders = {path[:end] for path in {p[:-1] for p in hidden} for end in range(len(path) + 1)}
    found: dict[Fields, list[Any]] = {}

    def walk(value: Any, path: Path) -> None:
        for step, part in parts(value) or ():
            if (inner := (*path, step)) in holders:
                walk(part, inner)
            elif inner not in hidden:
                found.setdefault(fields_of(inner), []).append(part)

    walk(state, ())
    return found


def secrets_in(state: Game[Any]) -> list[Secret]:
    marks, teams = marked_fields(type(state)), list(state.teams())
    found: list[Secret] = []

    def walk(value: Any, path: Path, knower: Knower | None, owner: Any) -> None:
        marked = marks.get(type(value), {})
        if knower and value is not None and not marked and _is_small(value):
            field = fields_of(path)
            found.append(Secret(path, value, knowers(knower, owner, path), field, sort_of(value)))
            return
        inside = parts(value) or []
        if marked and not knower:
            fields = dict(inside)
            owner = next((fields[name] for name in _OWNER_FIELDS if name in fields), owner)
        for step, part in inside:
            inner = knower if knower == "nobody" else marked.get(step, knower)
            if inner or type(part) not in PLAIN:
                is_seat = owner is _UNKNOWN and not isinstance(step, Field)
                walk(part, (*path, step), inner, step if is_seat else owner)

    def knowers(knower: Knower, owner: Any, path: Path) -> tuple[Seat, ...]:
        if knower == "nobody" or owner is None:
            return ()
        if owner not in range(state.seats):
            raise _ownerless(type(state), path)
        if knower == "owner":
            return (owner,)
        return tuple(seat for seat, team in enumerate(teams) if team == teams[owner])

    are_deep = bool(marks.keys() - {type(state)})
    for step, part in parts(state) or ():
        knower = marks.get(type(state), {}).get(step)
        # A tuple with an item for each seat is several secrets.
        if knower in ("owner", "team") and isinstance(part, tuple):
            part = list(part)
        if knower or are_deep:
            walk(part, (step,), knower, _UNKNOWN)
    return found


def _is_small(value: Any) -> bool:
    if type(value) in PLAIN:
        return True
    if isinstance(value, (list, dict)):
        return False
    return all(_is_small(part) for _, part in parts(value) or ())


def _ownerless(game: type[Game[Any]], path: Path) -> Finding:
    name = names(path)[-1]
    return Finding(
        "marks",
        name,
        f"{path_text(path)} is marked as a seat's own, but nothing says which seat's.",
        "Put the mark on a list or dict by seat, or inside a Struct with a field `owner`. "
        "If no seat may know it, mark it Secret.",
        lambda: next(source(game).matching(rf"\b{re.escape(name)}\s*:"), None),
    )
