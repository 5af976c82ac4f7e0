"""Explain why a match could not be set up, or an entry could not be played."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from traceback import walk_tb
from types import CodeType
from typing import Any

import msgspec

from turnhall.kit.checking.faults.findings import Finding, quote, who
from turnhall.kit.checking.matches.scenes import Scene, Table
from turnhall.kit.checking.matches.stepping import clone, step
from turnhall.kit.checking.source_lines import FAULTS, Line, Source, is_ours, source
from turnhall.kit.checking.values import differences, spell
from turnhall.rules.advice import advice
from turnhall.rules.entry import Entry, method_of
from turnhall.rules.errors import IllegalMove, RulesError
from turnhall.rules.game import Game
from turnhall.rules.match import SEED_BYTES
from turnhall.rules.referee import Referee
from turnhall.rules.rulebook import Rulebook
from turnhall.rules.watchdog import Overrun

SENDABLE = "Send only numbers, text, None, lists, enums, Structs, and dicts by text or number."
FIX_IT = "Fix this line."
_WRONG_MOVE = (
    f"{FIX_IT} If it is the move that is wrong, leave it out of moves, or refuse it in check with "
    "IllegalMove."
)


def begin(table: Table) -> Scene:
    """Set a match up, or raise a `Finding`."""
    try:
        return table.start()
    except RulesError as error:
        raise _explain(table, None, None, error) from None


def attempt(scene: Scene, entry: Entry) -> Scene:
    """Play an entry that ought to be accepted, or raise a `Finding`."""
    try:
        return scene.after(entry)
    except IllegalMove as refusal:
        raise _refused(scene, entry, refusal) from None
    except RulesError as error:
        raise explain(scene, entry, error) from None


def explain(scene: Scene, entry: Entry, error: RulesError) -> Finding:
    return _explain(scene.table, scene, entry, error)


def _refused(scene: Scene, entry: Entry, refusal: IllegalMove) -> Finding:
    rules, code = scene.rules, source(scene.rules.game)
    listing = f"moves({entry.seat}) lists {quote(entry.move)}"
    try:
        rules.read_move(entry.move)
    except IllegalMove:
        return Finding(
            "encoding",
            "moves",
            f"{listing}, which does not decode as the game's Move. {refusal}",
            "List only moves of the type in the base class's brackets, or widen that type.",
            lambda: code.mentioning(lambda: scene.state().moves(entry.seat or 0)),
            entry,
        )
    line = code.raised(refusal)
    return Finding(
        "refused",
        line,
        f"{listing}, but playing it is refused: {refusal}",
        "Make moves and this test agree: leave the move out of the list, or allow it here.",
        lambda: line or code.definition("moves"),
        entry,
    )


def raised(code: Source, error: BaseException, entry: Entry | None = None) -> Finding:
    line = code.raised(error)
    if isinstance(error, Overrun):
        cure = "Look for a loop that never ends. Every table on the server waits for this call."
        return Finding("exception", Overrun, f"Stopped because {error}.", cure, lambda: line, entry)
    cure = advice(error) or (_WRONG_MOVE if _is_in_a_move(error) else FIX_IT)
    return Finding("exception", line, f"{type(error).__name__}: {error}", cure, lambda: line, entry)


def _is_in_a_move(error: BaseException) -> bool:
    """Whether the author's own code failed in carrying out a move, and not a call that it made."""
    calls = [call for call in _calls(error) if not is_ours(Path(call.co_filename).resolve())]
    return bool(calls) and calls[0].co_name in ("check", "play") and calls[-1] is _calls(error)[-1]


def _explain(table: Table, scene: Scene | None, entry: Entry | None, error: RulesError) -> Finding:
    rules, code, cause = table.rules, source(table.rules.game), error.__cause__ or error
    line = code.raised(cause)
    if _calls(cause)[-1] in (Referee.announce.__code__, Referee.whisper.__code__) and line:
        what = f"An event cannot be sent: {cause}."
        return Finding("encoding", line, what, SENDABLE, lambda: line, entry)
    if line:
        return raised(code, cause, entry)

    # The rules returned, and it is what they left behind that is wrong.
    def prepare() -> tuple[Game[Any], Callable[[], None]]:
        state = scene.state() if scene else rules.blank(table.options, table.seats)
        ref = Referee(table.seed.to_bytes(SEED_BYTES, "big"), scene.length + 1 if scene else 0)
        return state, lambda: step(rules, state, entry, ref)

    def spoiler(test: Callable[[Game[Any]], object]) -> Line | None:
        state, play = prepare()
        return code.spoiling(play, lambda: _trouble(lambda: test(state)) is None)

    def store(state: Game[Any]) -> None:
        _store(rules, state)

    state, play = prepare()
    with suppress(*FAULTS):
        play()
    if trouble := _trouble(lambda: store(state)):
        return Finding(
            "encoding",
            "state",
            f"The state cannot be stored: {trouble}.",
            "Keep each field to its declared type, or widen the type. An int must fit in 64 bits.",
            lambda: spoiler(store) or code.definition(method_of(entry)),
            entry,
        )
    if "no active seat has a move" in str(cause):
        return Finding(
            "stuck",
            "all",
            "No result is declared, and no active seat has a move. "
            f"active() gives {quote(list(state.active()))}.",
            "Declare a result here, hand the turn to a seat that can move, or list a pass.",
            lambda: code.definition(method_of(entry)),
            entry,
        )
    if sent := _unsendable(state):
        name, ask, trouble = sent
        return Finding(
            "encoding",
            name.split()[1],
            f"{name} cannot be sent: {trouble}.",
            SENDABLE,
            lambda: code.mentioning(lambda: ask(state)) or spoiler(msgspec.json.encode),
            entry,
        )
    about_active = str(cause).startswith("active()") or _trouble(lambda: list(state.active()))
    return Finding(
        "exception",
        type(cause),
        f"{type(cause).__name__}: {cause}",
        "Change the rules so that this cannot happen.",
        lambda: (
            (code.definition("active") if about_active and not rules.is_open else None)
            or (spoiler(_seated) if about_active else None)
            or code.definition(*str(cause).replace("(", " ").split()[:1], method_of(entry))
        ),
        entry,
    )


def _store(rules: Rulebook, state: Game[Any]) -> None:
    for path, held, loaded in differences(state, clone(rules, state)):
        raise ValueError(f"{spell(path)} is {held!r:.80}, which would load as {loaded!r:.80}")


def _seated(state: Game[Any]) -> None:
    if not set(state.active()) <= set(range(state.seats)):
        raise ValueError


def _unsendable(state: Game[Any]) -> tuple[str, Callable[[Game[Any]], object], str] | None:
    asks: dict[str, Callable[..., object]] = {}
    with suppress(*FAULTS):
        for seat in set(state.active()) & set(range(state.seats)) if not state.outcome else ():
            asks[f"The moves of {who(seat)}"] = lambda game, seat=seat: list(game.moves(seat))
    for viewer in (*range(state.seats), None):
        asks[f"The view of {who(viewer)}"] = lambda game, viewer=viewer: game.view(viewer)
    for name, ask in asks.items():
        with suppress(*FAULTS):  # With no answer, there is nothing to send.
            if trouble := _trouble(partial(msgspec.json.encode, ask(state))):
                return name, ask, trouble
    return None


def _trouble(call: Callable[[], object]) -> str | None:
    try:
        call()
    except Exception as error:
        return str(error)
    return None


def _calls(error: BaseException) -> list[CodeType]:
    return [frame.f_code for frame, _ in walk_tb(error.__traceback__)]
