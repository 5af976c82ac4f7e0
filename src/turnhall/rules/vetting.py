"""Refuse, on loading, a game whose state could not be stored and replayed faithfully."""

import re
import sys
import typing
from types import MemberDescriptorType, SimpleNamespace
from typing import Any

import msgspec
from msgspec import inspect

from turnhall.rules.advice import explained
from turnhall.rules.errors import BadGame
from turnhall.rules.game import DropIn, Game, Move, OpenGame
from turnhall.rules.secrets import marked_fields

_RECORDS = (
    inspect.StructType,
    inspect.DataclassType,
    inspect.TypedDictType,
    inspect.NamedTupleType,
)
MEMBERS = {name for name in (*dir(Game), *Game.__annotations__) if not name.startswith("_")}


def vet(game: type[Game[Any]]) -> None:
    """Raise `BadGame`, naming the cause and the cure, unless this class has a sound state."""
    if not (isinstance(game, type) and issubclass(game, Game)):
        raise BadGame(f"{game!r} is not a game: expected a class that extends Game or OpenGame.")
    _vet_member_names(game)
    _vet_unannotated(game)
    _vet_attributes(game)
    try:
        shape = inspect.type_info(game)
    except (TypeError, NameError) as error:
        raise BadGame(
            f"{game.__name__} has a field that cannot be stored. {explained(error)}"
        ) from error
    assert isinstance(shape, inspect.StructType)
    _vet_type(shape, game.__name__, set())
    _vet_defaults(shape, game.__name__)
    _vet_options(game, shape)
    _vet_marks(game)


def overrides(game: type[Game[Any]], method: str, base: type[Any] = Game) -> bool:
    """Whether the game has a version of this method that is not `base`'s."""
    owner = next(cls for cls in game.__mro__ if method in cls.__dict__)
    return not issubclass(base, owner)


def move_type(game: type[Game[Any]]) -> Any:
    """The `Move` in `Game[Move]`, followed through any generic classes in between."""
    wanted: Any = Move
    for cls in reversed(game.__mro__):
        for base in cls.__dict__.get("__orig_bases__", ()):
            parameters = getattr(typing.get_origin(base), "__parameters__", ())
            if wanted in parameters:
                holder = SimpleNamespace(
                    __annotations__={"move": typing.get_args(base)[parameters.index(wanted)]}
                )
                names = getattr(sys.modules.get(cls.__module__), "__dict__", {})
                wanted = typing.get_type_hints(holder, names, include_extras=True)["move"]
    if isinstance(wanted, typing.TypeVar):
        raise BadGame(
            f"{game.__name__} does not say what a move is. "
            "Name the type in its base class, as in OpenGame[int]."
        )
    return wanted


def _vet_member_names(game: type[Game[Any]]) -> None:
    for cls in game.__mro__:
        if cls is Game:
            continue
        declared = getattr(cls, "__annotations__", {})
        for name in game.__struct_fields__:
            if name in MEMBERS and name in declared:
                raise BadGame(
                    f"The field {cls.__name__}.{name} shadows Game.{name}. Rename it or, "
                    "to set a class attribute such as seat_counts, drop the annotation."
                )


def _vet_unannotated(game: type[Game[Any]]) -> None:
    """Without an annotation, `cells = []` is no field: every match would share the one list."""
    annotated = {name for cls in game.__mro__ for name in getattr(cls, "__annotations__", {})}
    for name in dir(game):
        value = getattr(game, name, None)
        if name in game.__struct_fields__ and not isinstance(value, MemberDescriptorType):
            raise BadGame(
                f"{game.__name__}.{name} hides the field of that name. Rename it, or set the field "
                "in setup(self, ref). The numbers of players go in seat_counts."
            )
        is_constant = name in annotated or name.isupper() or name.startswith("__")
        if isinstance(value, list | dict | set | bytearray) and not is_constant:
            raise BadGame(
                f"{game.__name__}.{name} has no type, so it is not a field and every match would "
                "share it. Give it one, such as list[int], or ClassVar if it never changes."
            )


def _vet_attributes(game: type[Game[Any]]) -> None:
    where = game.__name__
    if not (isinstance(game.name, str) and re.fullmatch(r"\w[\w-]{0,39}", game.name)):
        raise BadGame(f"{where}.name goes in links: use up to 40 letters, digits, _ and -.")
    if not isinstance(game.title, str):
        raise BadGame(f"{where}.title is what players see as the game's name, so it must be text.")
    counts = game.seat_counts
    listed = isinstance(counts, tuple | list | range) and len(counts) > 0
    if not (listed and all(type(count) is int and count > 0 for count in counts)):
        raise BadGame(f"{where}.seat_counts must list numbers from 1, such as (2,) or range(2, 7).")
    if issubclass(game, DropIn):
        fewest = game.fewest_players
        if type(fewest) is not int or not 1 <= fewest <= min(counts):
            raise BadGame(
                f"{where}.fewest_players must be a number from 1 to {min(counts)}, "
                "the fewest chairs in seat_counts. Set it with no annotation."
            )
    if type(game.revision) is not int or not 0 <= game.revision < 2**63:
        raise BadGame(f"{where}.revision must be a whole number from 0, of up to 18 digits.")
    seconds = game.tick_seconds
    if seconds is not None and not (isinstance(seconds, int | float) and seconds > 0):
        raise BadGame(f"{where}.tick_seconds must be a number of seconds above 0.")


def _vet_type(shape: inspect.Type, where: str, seen: set[object]) -> None:
    match shape:
        case inspect.AnyType() | inspect.RawType():
            raise BadGame(
                f"{where} is not fully typed, so it would not load as it was stored. Replace Any "
                "or a bare list, dict or tuple with the whole type, such as list[int]."
            )
        case inspect.SetType() | inspect.FrozenSetType():
            raise BadGame(f"{where} is a set, whose order differs between processes. Use a list.")
        case inspect.CustomType():
            raise BadGame(
                f"{where} is of type {shape.cls.__name__}, which cannot be stored. "
                "Use numbers, text, lists, dicts, enums and msgspec Structs."
            )
        case inspect.Metadata():
            _vet_type(shape.type, where, seen)
        case inspect.CollectionType():
            _vet_type(shape.item_type, where, seen)
        case inspect.DictType():
            _vet_type(shape.key_type, where, seen)
            _vet_type(shape.value_type, where, seen)
        case inspect.TupleType() | inspect.UnionType():
            for part in shape.types if isinstance(shape, inspect.UnionType) else shape.item_types:
                _vet_type(part, where, seen)
        case _ if isinstance(shape, _RECORDS) and shape.cls not in seen:
            seen.add(shape.cls)
            _vet_class(typing.get_origin(shape.cls) or shape.cls, where)
            for field in shape.fields:
                _vet_type(field.type, f"{where}.{field.name}", seen)


def _vet_class(cls: type, where: str) -> None:
    if hasattr(cls, "__post_init__"):
        raise BadGame(
            f"{where} has a __post_init__, which would run again on every copy of the state. "
            "Move that work to setup(self, ref)."
        )
    if issubclass(cls, msgspec.Struct):
        if cls.__struct_config__.dict:
            raise BadGame(f"{where} could keep state outside its fields. Remove dict=True.")
        if not cls.__struct_config__.eq:
            raise BadGame(f"{where} cannot be compared with its copy. Remove eq=False.")


def _vet_defaults(shape: inspect.StructType, where: str) -> None:
    for field in shape.fields:
        if field.required:
            raise BadGame(
                f"{where}.{field.name} has no default. Give it one; "
                "setup(self, ref) can then fill in the real value."
            )


def _vet_options(game: type[Game[Any]], shape: inspect.StructType) -> None:
    where = f"{game.__name__}.options"
    cure = (
        "Declare it as `options: Options = Options()`, with `class Options(Struct, frozen=True)`."
    )
    options = next((field.type for field in shape.fields if field.name == "options"), None)
    if options is None:
        if hasattr(game, "options"):
            raise BadGame(f"{where} is not a field. {cure}")
    elif isinstance(options, inspect.StructType) and options.cls.__struct_config__.frozen:
        _vet_defaults(options, where)
    else:
        raise BadGame(f"{where} is not a frozen Struct. {cure}")


def _vet_marks(game: type[Game[Any]]) -> None:
    if issubclass(game, OpenGame) and not overrides(game, "view", OpenGame):
        for record, marked in marked_fields(game).items():
            raise BadGame(
                f"{record.__name__}.{next(iter(marked))} is marked as a secret, but an OpenGame "
                "shows everyone its whole state. Write view(self, seat)."
            )
