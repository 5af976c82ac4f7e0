"""The names and signatures in the modules that the manual calls public."""

import inspect
import re
import types
import typing
from importlib import import_module

from msgspec import Struct

from tests.support.pages import page
from turnhall import Game, OpenGame
from turnhall.bots import Bot

# Members, constructors and arguments for Turnhall's own packages, which the manual leaves out.
PRIVATE = re.compile(
    r"""turnhall\.(
        Referee(\(\)|\.events|\.forfeits|\.used_chance)
        | board\.Piece(\(\)|\..*)
        | client\.(?!Client|AsyncClient|Clock|Refusal)\w+\(\)
        | games\.risk\.Map\(\)
        | server\.App\.running\(cluster\)
    )""",
    re.VERBOSE,
)
ONLY = {"turnhall.games.risk.Risk": {"world"}, "turnhall.server.App": {"running", "__call__"}}
_SELVES = "self", "cls"


def public_modules():
    return re.findall(r"^\| `(turnhall[\w.]*)` \|", page("compatibility.md"), re.MULTILINE)


def facts():
    for module in map(import_module, public_modules()):
        for name in module.__all__:
            found = of_thing(f"{module.__name__}.{name}", getattr(module, name))
            # NumPy spells its types differently in each version.
            yield from (fact for fact in found if not re.search("dtype|ArrayLike|NDArray", fact))


def of_thing(owner, thing):
    if typing.get_origin(thing):
        yield from (f"{owner} | may be {choice}" for choice in choices(thing))
    elif inspect.isclass(thing):
        yield from _of_class(owner, thing)
    elif callable(thing):
        yield from _of_function(owner, thing)
    elif isinstance(thing, tuple):
        yield from (f"{owner} | holds {item!r}" for item in thing)
    else:
        yield f"{owner} | is {thing!r}"


def _of_class(owner, kind):
    bases = [base for base in reversed(kind.__mro__) if base is not object]
    yield f"{owner} | is a class"
    yield from (f"{owner} | is a {b.__name__}" for b in bases if _is_known(b) and b is not kind)
    ours = [base for base in bases if base.__module__.startswith("turnhall.")]
    members = {name: member for base in ours for name, member in vars(base).items()}
    hints = {name: hint for base in ours for name, hint in inspect.get_annotations(base).items()}
    names = ONLY.get(owner) or {*members, *hints, *_set_by_init(members.get("__init__"))}
    for name in names:
        is_there = name in members or name in hints or owner not in ONLY
        if is_there and _is_public(name) and not PRIVATE.fullmatch(f"{owner}.{name}"):
            yield from _of_member(f"{owner}.{name}", members.get(name), hints.get(name))
            if owner in ("turnhall.Game", "turnhall.OpenGame"):
                # An author's game may already have a field of a new member's name.
                yield f"{owner} | needs the name {name}"
    if owner in ONLY or PRIVATE.fullmatch(f"{owner}()"):
        return
    yield from (f"{owner} | needs its own {n}" for n in getattr(kind, "__abstractmethods__", ()))
    if issubclass(kind, Struct):
        yield from _of_parameters(owner, _parameters(kind))
    elif "__init__" in members:
        yield from _of_parameters(owner, _parameters(members["__init__"])[1:])


def _of_member(owner, member, hint):
    member = getattr(member, "__func__", member)
    if inspect.isfunction(member):
        yield from _of_function(owner, member)
        return
    yield f"{owner} | is an attribute"
    if isinstance(member, property):
        hint = inspect.get_annotations(member.fget).get("return")
    if hint:
        yield f"{owner} | has type {_spell(hint)}"


def _of_function(owner, function):
    yield f"{owner} | is {'an async' if inspect.iscoroutinefunction(function) else 'a'} function"
    yield from _of_parameters(owner, [p for p in _parameters(function) if p.name not in _SELVES])
    if (result := _signature(function).return_annotation) is not inspect.Signature.empty:
        yield f"{owner} | returns {_spell(result)}"


def _parameters(function):
    return list(_signature(function).parameters.values())


def _signature(function):
    try:
        return inspect.signature(function, eval_str=True)
    except NameError:  # It names a type that is imported only for type checkers.
        return inspect.signature(function)


def _of_parameters(owner, parameters):
    for place, given in enumerate(parameters):
        name = {given.VAR_POSITIONAL: "*", given.VAR_KEYWORD: "**"}.get(given.kind, given.name)
        if PRIVATE.fullmatch(f"{owner}({name})"):
            continue
        if typing.get_origin(given.annotation) is typing.Unpack:
            for key, hint in typing.get_type_hints(*typing.get_args(given.annotation)).items():
                yield from (f"{owner} | takes {key} as {kind}" for kind in choices(hint))
            continue
        if given.kind <= given.VAR_POSITIONAL:
            yield f"{owner} | takes {name} in place {place}"
        if given.kind not in (given.POSITIONAL_ONLY, given.VAR_POSITIONAL):
            yield f"{owner} | takes {name} by name"
        if given.annotation is not given.empty:
            yield from (f"{owner} | takes {name} as {kind}" for kind in choices(given.annotation))
        if callable(given.default) and given.default is not given.empty:
            yield f"{owner} | has a default for {name}"
        elif given.default is not given.empty:
            yield f"{owner} | defaults {name} to {given.default!r}"
        elif name == given.name:
            yield f"{owner} | needs {name}"


def _set_by_init(init):
    source = inspect.getsource(init) if inspect.isfunction(init) else ""
    return re.findall(r"\bself\.(\w+)(?=[^=\n(]* = )", source)


def _is_known(base):
    return base.__module__ == "builtins" or base in (Struct, Game, OpenGame, Bot)


def _is_public(name):
    return not name.startswith("_") or re.fullmatch(r"__(a?enter|a?exit|a?iter|call|len)__", name)


def choices(hint):
    origin, inner = typing.get_origin(hint), typing.get_args(hint)
    if origin in (typing.Union, types.UnionType):
        return [choice for each in inner for choice in choices(each)]
    return list(map(repr, inner)) if origin is typing.Literal else [_spell(hint)]


def _spell(hint):
    """The same on every Python, and wherever a private type is kept."""
    origin, inner = typing.get_origin(hint), typing.get_args(hint)
    if origin in (typing.Union, types.UnionType, typing.Literal):
        return " or ".join(sorted(choices(hint)))
    if origin in (typing.Annotated, typing.ClassVar):
        return _spell(inner[0])
    if origin:
        return _spell(origin) + _spell(list(inner))
    if isinstance(hint, list):
        return f"[{', '.join(map(_spell, hint))}]"
    if hint is type(None):
        return "None"
    name = getattr(hint, "__forward_arg__", None) or getattr(hint, "__name__", str(hint))
    return name.replace(" | ", " or ")
