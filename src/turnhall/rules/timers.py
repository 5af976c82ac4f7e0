"""Write a call of a game's method as JSON, so that a timer can be stored, and make that call."""

import typing
from collections.abc import Callable, Sequence
from functools import cache
from inspect import Parameter, getattr_static, signature
from types import FunctionType, GenericAlias, SimpleNamespace
from typing import Any

import msgspec
from msgspec import Raw, Struct

from turnhall.rules.native import encode_native

_json = msgspec.json.Encoder(enc_hook=encode_native, order="deterministic").encode


class _Call(Struct):
    method: str
    args: Raw


_read_call = msgspec.json.Decoder(_Call).decode


def write_call(method: Callable[..., object], args: Sequence[object]) -> str:
    """The JSON for a call of `method(*args, ref)`. Raises `TypeError` if it could not be made."""
    owner, function = getattr(method, "__self__", None), getattr(method, "__func__", None)
    if not (isinstance(owner, Struct) and isinstance(function, FunctionType)):
        raise TypeError(
            f"a timer needs a method of the game, as in ref.after(5, self.deal), not {method!r:.60}"
        )
    name, text = _name_of(type(owner), function), _json(args)
    try:
        is_same = list(_reader(function, len(args))(text)) == list(args)
    except msgspec.ValidationError as error:
        raise TypeError(f"a timer's arguments do not fit the types of {name}: {error}") from None
    if not is_same:
        raise TypeError(
            f"the arguments of {name} would not load as they are stored. Give its parameters "
            "their types, as in `cell: tuple[int, int]`"
        )
    return _json(_Call(name, Raw(text))).decode()


def read_call(game: object, call: str | Raw) -> tuple[Callable[..., object], Sequence[object]]:
    """The method and the arguments of a call. Raises `TypeError` if the game cannot take it."""
    asked = _read_call(call)
    owner: type = type(game)
    function = _methods(owner).get(asked.method)
    if function is None:
        raise TypeError(f"{owner.__name__} has no method {asked.method!r:.60}")
    try:
        args = _reader(function, len(msgspec.json.decode(asked.args)))(asked.args)
    except msgspec.ValidationError as error:
        raise TypeError(f"{asked.method} does not take a timer's arguments: {error}") from None
    return function.__get__(game), args


def method_called(call: str | Raw) -> str:
    return _read_call(call).method


@cache
def _methods(game: type) -> dict[str, FunctionType]:
    """All that a stored call may name, so that it cannot reach Python's own machinery."""
    found = {name: getattr_static(game, name) for name in dir(game) if not name.startswith("__")}
    return {name: value for name, value in found.items() if isinstance(value, FunctionType)}


def _name_of(game: type, function: FunctionType) -> str:
    methods = _methods(game)
    if methods.get(function.__name__) is function:
        return function.__name__
    for name, method in methods.items():
        if method is function:
            return name
    raise TypeError(f"a timer needs a method that {game.__name__} has, not {function.__qualname__}")


@cache
def _reader(function: FunctionType, count: int) -> Callable[[bytes | Raw], Sequence[object]]:
    """Decodes so many arguments, as the types of the method's parameters if it gives them."""
    shape = signature(function)
    try:
        shape.bind(*[None] * (count + 2))
    except TypeError:
        names = ", ".join(["self", *(f"arg{n + 1}" for n in range(count)), "ref"])
        raise TypeError(
            f"a timer calls {function.__name__}({names}), and it is declared with {shape}"
        ) from None
    named = [p for p in shape.parameters.values() if p.kind <= Parameter.POSITIONAL_OR_KEYWORD]
    typed = {p.name: p.annotation for p in named[1 : count + 1] if p.annotation is not p.empty}
    hints = typing.get_type_hints(SimpleNamespace(__annotations__=typed), function.__globals__)
    types = [hints.get(p.name, Any) for p in named[1 : count + 1]]
    types += [Any] * (count - len(types))
    return msgspec.json.Decoder(GenericAlias(tuple, tuple(types))).decode
