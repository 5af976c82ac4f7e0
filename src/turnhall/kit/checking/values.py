"""Walk, compare and copy nested values: structs, dataclasses, lists, tuples and dicts."""

import copy
import dataclasses
from collections.abc import Iterator
from functools import cache
from typing import Any, TypeAlias

import msgspec
from msgspec import Struct


class Field(str):
    """A step in a path that is an attribute, and not a key."""


Path: TypeAlias = tuple[Any, ...]

PLAIN = frozenset((type(None), bool, int, float, str))


def parts(value: Any) -> list[tuple[Any, Any]] | None:
    """A container's (key, item) pairs, or None if the value is not a container."""
    kind: Any = type(value)
    if kind in PLAIN:
        return None
    if isinstance(value, dict):
        return list(value.items())
    if (fields := _fields(kind)) is not None:
        return [(field, getattr(value, field)) for field in fields]
    return list(enumerate(value)) if isinstance(value, (list, tuple)) else None


@cache
def _fields(kind: Any) -> tuple[Field, ...] | None:
    if issubclass(kind, Struct):
        return tuple(map(Field, kind.__struct_fields__))
    if dataclasses.is_dataclass(kind):
        return tuple(Field(field.name) for field in dataclasses.fields(kind))
    if issubclass(kind, tuple) and hasattr(kind, "_fields"):
        return tuple(map(Field, kind._fields))
    return None


def leaves(value: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    """Yield the path and the value of everything inside that is not a container."""
    inside = parts(value)
    if inside is None:
        yield path, value
    for step, part in inside or ():
        yield from leaves(part, (*path, step))


def put(whole: Any, path: Path, value: Any) -> Any:
    """A copy of `whole` with `value` at the path. It shares all else with the original."""
    if not path:
        return value
    step = path[0]
    old = getattr(whole, step) if isinstance(step, Field) else whole[step]
    new = put(old, path[1:], value)
    if isinstance(whole, Struct):
        return msgspec.structs.replace(whole, **{str(step): new})
    if isinstance(whole, tuple):
        if hasattr(whole, "_replace"):
            return whole._replace(**{str(step): new})
        return (*whole[:step], new, *whole[step + 1 :])
    changed = copy.copy(whole)
    if isinstance(step, Field):
        object.__setattr__(changed, step, new)
    else:
        changed[step] = new
    return changed


def changed(whole: Any, change: dict[Path, Any]) -> Any:
    for path, value in change.items():
        whole = put(whole, path, value)
    return whole


def differences(one: Any, other: Any, path: Path = ()) -> Iterator[tuple[Path, Any, Any]]:
    """The smallest parts in which two values differ."""
    if one == other:
        return
    ours, theirs = dict(parts(one) or ()), dict(parts(other) or ())
    if not ours or type(one) is not type(other) or ours.keys() != theirs.keys():
        yield path, one, other
        return
    for step, part in ours.items():
        yield from differences(part, theirs[step], (*path, step))


def path_text(path: Path) -> str:
    """Write a path as Python would, as in `players[1].hand[0]`."""
    steps = (f".{step}" if isinstance(step, Field) else f"[{step!r}]" for step in path)
    return "".join(steps).removeprefix(".")


def names(path: Path) -> list[str]:
    return [step for step in path if isinstance(step, str)]
