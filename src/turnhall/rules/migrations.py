"""Migrate a state that earlier rules stored, so that today's rules can load it."""

import dataclasses
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias, TypeVar
from weakref import WeakKeyDictionary

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from turnhall.rules.arrangements import Arrangements
from turnhall.rules.errors import BadGame, Disagreement, RulesError
from turnhall.rules.game import Game
from turnhall.rules.guarding import guarded
from turnhall.rules.position import Position, Snapshot
from turnhall.rules.rulebook import Rulebook
from turnhall.rules.timers import read_call, write_call
from turnhall.rules.undo import Earlier

Step: TypeAlias = Callable[[dict[str, Any]], dict[str, Any]]
S = TypeVar("S", bound=Step)

_steps: WeakKeyDictionary[type, dict[int, Step]] = WeakKeyDictionary()


def migration(game: type[Game[Any]], *, revision: int) -> Callable[[S], S]:
    """Declare the function that takes a stored state of this revision to the next.

    It is given the state as plain dicts and lists, and returns the new one.
    """
    if not (isinstance(game, type) and issubclass(game, Game)):
        raise BadGame(f"Write @migration(TheGame, revision=1), with a game's class, not {game!r}.")
    if type(game.revision) is not int:
        raise BadGame(
            f"{game.__name__}.revision must be a whole number. Set it with no annotation."
        )
    if type(revision) is not int or not 1 <= revision < game.revision:
        raise BadGame(
            f"{game.__name__} is at revision {game.revision}, so it has no migration from "
            f"revision {revision!r}. A migration names the revision that it starts from, and the "
            "class's `revision` must be higher."
        )

    def declare(step: S) -> S:
        if _steps.setdefault(game, {}).setdefault(revision, step) is not step:
            raise BadGame(f"{game.__name__} has two migrations from revision {revision}.")
        return step

    return declare


def migrations_of(game: type[Game[Any]]) -> dict[int, Step]:
    """A game's migrations, by the revision that each starts from.

    A game also has the migrations of the games that it extends.
    """
    return {r: step for cls in reversed(game.__mro__) for r, step in _steps.get(cls, {}).items()}


def carry_on(rules: Rulebook, seed: bytes, snapshot: Snapshot, revision: int) -> Position:
    """Migrate a snapshot of an earlier revision, and return its position under these rules.

    Raises `Disagreement`, which names the field and the cure. It may quote a secret.
    """
    state = migrate(rules, snapshot.state, revision)
    arranged = _rearranged(rules, state, snapshot.arranged)
    try:
        undo = tuple(_migrated(rules, earlier, revision) for earlier in snapshot.undo)
    except Disagreement:
        undo = ()
    undoable = min(snapshot.undoable, len(undo))
    try:
        migrated = replace(snapshot, state=state, arranged=arranged, undo=undo, undoable=undoable)
        return Position.resume(rules, seed, migrated)
    except RulesError as error:
        raise Disagreement(
            f"The rules fail on the stored state: {error.__cause__!r}. Mend them, or the state "
            f"with a migration. {_cure(rules, revision)}"
        ) from error


def migrate(rules: Rulebook, state: bytes, revision: int) -> bytes:
    """Convert a state of this revision to the form of these rules. Raises `Disagreement`."""
    game = rules.game
    if revision > game.revision:
        raise Disagreement(
            f"The state is of revision {revision}, and these rules are revision {game.revision}. "
            "Serve the newer rules again."
        )
    stored = state
    for start in range(revision, game.revision):
        if step := migrations_of(game).get(start):
            state = _apply(step, start, state)
    try:
        loaded = guarded(rules.unpack, state)
    except RulesError as error:
        why = f"The stored state does not fit {game.__name__}: {error.__cause__}."
        raise Disagreement(f"{why} {_cure(rules, revision)}") from error
    packed = msgspec.msgpack.encode(loaded)
    if packed != state and (lost := next(_lost(msgspec.msgpack.decode(state), loaded, ""), None)):
        why = f"The stored state has `{lost}`, which {game.__name__} no longer has."
        raise Disagreement(f"{why} {_cure(rules, revision)}")
    if state is not stored and _standing(packed) != _standing(stored):
        raise Disagreement("A migration must leave `outcome` and `seats` as they are.")
    return packed


def _migrated(rules: Rulebook, earlier: Earlier, revision: int) -> Earlier:
    state = migrate(rules, earlier.state, revision)
    return Earlier(earlier.mover, state, _rearranged(rules, state, earlier.arranged))


def _rearranged(rules: Rulebook, state: bytes, arranged: Arrangements) -> Arrangements:
    """Write each pending call as these rules would, so that they can cancel it."""
    name = rules.game.__name__
    if arranged.empty and not rules.is_drop_in:
        raise Disagreement(f"The match has empty chairs, and {name} is no longer a DropIn game.")
    if not arranged.timers:
        return arranged
    game = rules.unpack(state)
    try:
        calls = [
            timer.call and write_call(*read_call(game, timer.call)) for timer in arranged.timers
        ]
    except (TypeError, NameError) as error:
        raise Disagreement(
            f"A timer is pending, and {error}. Keep the method until such timers have run. "
            f"If it was renamed, add `old_name = new_name` to {name}."
        ) from error
    timers = zip(arranged.timers, calls, strict=True)
    return replace(arranged, timers=tuple(replace(timer, call=call) for timer, call in timers))


def _standing(state: bytes) -> tuple[object, object]:
    fields = msgspec.msgpack.decode(state)
    return fields.get("outcome"), fields.get("seats")


def _apply(step: Step, revision: int, state: bytes) -> bytes:
    def run() -> bytes:
        new = step(msgspec.msgpack.decode(state))
        if not isinstance(new, dict):
            raise TypeError(f"it must return the state, and returned {type(new).__name__}")
        return msgspec.msgpack.encode(new)

    try:
        return guarded(run)
    except RulesError as error:
        name = getattr(step, "__name__", "migration")
        raise Disagreement(
            f"The migration {name}, from revision {revision}, failed: {error.__cause__!r}."
        ) from error


def _cure(rules: Rulebook, stored: int) -> str:
    game = rules.game
    if stored == game.revision:
        return (
            f"Set `revision = {stored + 1}`, and write "
            f"@migration({game.__name__}, revision={stored}) to change the state."
        )
    missing = [r for r in range(stored, game.revision) if r not in migrations_of(game)]
    verb, revision = ("Write", missing[-1]) if missing else ("Mend", game.revision - 1)
    return f"{verb} @migration({game.__name__}, revision={revision}) to change the state."


def _lost(stored: Any, loaded: Any, path: str) -> Iterator[str]:
    """The paths of the stored fields that decoding dropped. They may have been renamed."""
    if isinstance(loaded, Struct):
        config = loaded.__struct_config__
        values = [getattr(loaded, name) for name in loaded.__struct_fields__]
        if config.array_like:
            loaded = values if config.tag is None else [config.tag, *values]
        else:
            loaded = dict(zip(loaded.__struct_encode_fields__, values, strict=True))
            loaded |= {} if config.tag_field is None else {config.tag_field: config.tag}
    elif dataclasses.is_dataclass(loaded):
        loaded = {field.name: getattr(loaded, field.name) for field in dataclasses.fields(loaded)}
    if isinstance(stored, dict) and isinstance(loaded, dict):
        if len(stored) == len(loaded) and stored.keys() != loaded.keys():
            # A dict's keys may have been decoded to another type, such as an enum.
            loaded = {msgspec.to_builtins(key): value for key, value in loaded.items()}
        for key, value in stored.items():
            inner = f"{path}.{key}" if path else str(key)
            yield from _lost(value, loaded[key], inner) if key in loaded else [inner]
    elif isinstance(stored, list) and isinstance(loaded, list | tuple):
        for at, value in enumerate(stored):
            inner = f"{path}[{at}]"
            yield from _lost(value, loaded[at], inner) if at < len(loaded) else [inner]
