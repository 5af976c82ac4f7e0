"""The seat counts and options that matches are played with."""

from collections.abc import Iterator
from itertools import count
from random import Random
from typing import Any

import msgspec
from msgspec import Struct, inspect

from turnhall.kit.checking.matches.scenes import Table
from turnhall.kit.checking.values import Field, Path, put
from turnhall.rules.errors import BadOptions
from turnhall.rules.rulebook import Rulebook


class Tables:
    """First each seat count, then each option's values one at a time, then mixtures."""

    def __init__(self, rules: Rulebook, seed: int) -> None:
        self._rules = rules
        self._random = Random(seed)
        self._seeds = count(seed * 1_000_000 + 1)
        self._choices = dict(_choices(inspect.type_info(rules.options_type), rules.default_options))
        counts = list(dict.fromkeys(rules.game.seat_counts))
        changes = [{path: value} for path, values in self._choices.items() for value in values[1:]]
        self.planned: list[tuple[dict[Path, Any], int]] = [({}, seats) for seats in counts]
        self.planned += [(change, counts[i % len(counts)]) for i, change in enumerate(changes)]

    def __iter__(self) -> Iterator[Table]:
        for change, seats in self.planned:
            yield self._table(change, seats)
        random = self._random
        while True:
            for seats in self._rules.game.seat_counts:
                yield self._table({}, seats)
                mixture = {path: random.choice(values) for path, values in self._choices.items()}
                yield self._table(mixture, seats)

    def _table(self, change: dict[Path, Any], seats: int) -> Table:
        options = self._rules.default_options
        for path, value in change.items():
            try:
                options = self._rules.read_options(put(options, path, value))
            except BadOptions:  # No host could choose it either.
                continue
        return Table(self._rules, options, seats, next(self._seeds))


def changed_options(table: Table) -> dict[str, Any]:
    """Those that are not the default, as `Match` takes them."""
    usual = msgspec.to_builtins(table.rules.default_options)
    chosen = msgspec.json.decode(msgspec.json.encode(table.options))
    return {name: value for name, value in chosen.items() if usual.get(name) != value}


def _choices(shape: inspect.Type, usual: Any, path: Path = ()) -> Iterator[tuple[Path, list[Any]]]:
    """Each option's values, with its default first."""
    if isinstance(shape, inspect.Metadata):
        yield from _choices(shape.type, usual, path)
    elif isinstance(shape, inspect.StructType) and isinstance(usual, Struct):
        for field in shape.fields:
            yield from _choices(field.type, getattr(usual, field.name), (*path, Field(field.name)))
    else:
        yield path, [usual, *(value for value in values_of(shape) if value != usual)]


def values_of(shape: inspect.Type) -> list[Any]:
    """The values that a type names. For a range, those at and beside its ends, and its middle."""
    match shape:
        case inspect.Metadata():
            return values_of(shape.type)
        case inspect.UnionType():
            return [value for member in shape.types for value in values_of(member)]
        case inspect.NoneType():
            return [None]
        case inspect.BoolType():
            return [False, True]
        case inspect.LiteralType():
            return list(shape.values)
        case inspect.EnumType():
            return list(shape.cls)
        case inspect.FloatType():
            return [end for end in (shape.ge, shape.le) if end is not None]
        case inspect.IntType():
            low = shape.ge if shape.gt is None else shape.gt + 1
            high = shape.le if shape.lt is None else shape.lt - 1
            if low is None or high is None:
                return [end for end in (low, high) if end is not None]
            stride = shape.multiple_of or 1
            span = range(low + -low % stride, high + 1, stride)
            if not span[8:]:
                return list(span)
            return [span[0], span[-1], span[1], span[(span[-1] - span[0]) // stride // 2]]
    return []
