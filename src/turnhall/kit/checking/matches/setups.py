"""The seat counts and options that matches are played with."""

from collections.abc import Iterator
from itertools import count
from random import Random
from typing import Any

import msgspec
from msgspec import Struct, inspect

from turnhall.kit.checking.matches.scenes import Setup
from turnhall.kit.checking.values import Field, Path, put
from turnhall.rules.errors import BadOptions
from turnhall.rules.rulebook import Rulebook


class Setups:
    """An endless series of setups.

    First comes each seat count, then each option's values one at a time, then random mixtures.
    """

    def __init__(self, rules: Rulebook, seed: int) -> None:
        self._rules = rules
        self._random = Random(seed)
        self._seeds = count(seed * 1_000_000 + 1)
        self._choices = dict(_choices(inspect.type_info(rules.options_type), rules.default_options))
        counts = list(dict.fromkeys(rules.game.seat_counts))
        changes = [{path: value} for path, values in self._choices.items() for value in values[1:]]
        self.planned: list[tuple[dict[Path, Any], int]] = [({}, seats) for seats in counts]
        self.planned += [(change, counts[i % len(counts)]) for i, change in enumerate(changes)]

    def __iter__(self) -> Iterator[Setup]:
        for change, seats in self.planned:
            yield self._setup(change, seats)
        random = self._random
        while True:
            for seats in self._rules.game.seat_counts:
                yield self._setup({}, seats)
                mixture = {path: random.choice(values) for path, values in self._choices.items()}
                yield self._setup(mixture, seats)

    def _setup(self, change: dict[Path, Any], seats: int) -> Setup:
        options = self._rules.default_options
        for path, value in change.items():
            try:
                options = self._rules.read_options(put(options, path, value))
            except BadOptions:  # A player could not choose it either.
                continue
        return Setup(self._rules, options, seats, next(self._seeds))


def changed_options(setup: Setup) -> dict[str, Any]:
    """The options that differ from their defaults, in the form that `Match` takes."""
    usual = msgspec.to_builtins(setup.rules.default_options)
    chosen = msgspec.json.decode(msgspec.json.encode(setup.options))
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
    """The values to try for a type.

    For a long range these are its ends, its second value and its middle.
    """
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
