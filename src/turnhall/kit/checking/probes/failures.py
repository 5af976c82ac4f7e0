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
from turnhall.kit.checking.matches.scenes import Scene, Setup
from turnhall.kit.checking.matches.stepping import clone, step
from turnhall.kit.checking.source_lines import FAULTS, Source, SourceLine, is_ours, source
from turnhall.kit.checking.values import differences, path_text
from turnhall.rules.advice import advice
from turnhall.rules.arrangements import NO_ARRANGEMENTS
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


def begin(setup: Setup) -> Scene:
    """Set a match up, or raise a `Finding`."""
    try:
        return setup.start()
    except RulesError as error:
        raise _explain(setup, None, None, error) from None


def attempt(scene: Scene, entry: Entry, waited: float = 0.0) -> Scene:
    """Play an entry that ought to be accepted, or raise a `Finding`."""
    try:
        return scene.after(entry, waited)
    except IllegalMove as refusal:
        raise _refused(scene, entry, refusal) from None
    except RulesError as error:
        raise explain(scene, entry, error) from None


def explain(scene: Scene, entry: Entry, error: RulesError) -> Finding:
    return _explain(scene.setup, scene, entry, error)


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
            lambda: code.line_mentioning(lambda: scene.state().moves(entry.seat or 0)),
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
    """The finding for an exception that the author's code raised."""
    line = code.raised(error)
    if isinstance(error, Overrun):
        cure = "Look for a loop that never ends. Every table on the server waits for this call."
        return Finding("exception", Overrun, f"Stopped because {error}.", cure, lambda: line, entry)
    cure = advice(error) or (_WRONG_MOVE if _is_in_a_move(error) else FIX_IT)
    return Finding("exception", line, f"{type(error).__name__}: {error}", cure, lambda: line, entry)


def _is_in_a_move(error: BaseException) -> bool:
    """Whether the error came from the author's own line under `check` or `play`."""
    calls = [call for call in _calls(error) if not is_ours(Path(call.co_filename).resolve())]
    return bool(calls) and calls[0].co_name in ("check", "play") and calls[-1] is _calls(error)[-1]


def _explain(setup: Setup, scene: Scene | None, entry: Entry | None, error: RulesError) -> Finding:
    """Find the cause of a `RulesError`. With no `scene`, it came from the game's `setup`."""
    rules, code, cause = setup.rules, source(setup.rules.game), error.__cause__ or error
    line = code.raised(cause)
    if _calls(cause)[-1] in (Referee.announce.__code__, Referee.whisper.__code__) and line:
        what = f"An event cannot be sent: {cause}."
        return Finding("encoding", line, what, SENDABLE, lambda: line, entry)
    if line:
        return raised(code, cause, entry)

    # The rules did not raise, so something is wrong with the state that they left.
    arranged = scene.position.arranged if scene else NO_ARRANGEMENTS

    def prepare() -> tuple[Game[Any], Referee, Callable[[], None]]:
        state = scene.state() if scene else rules.blank(setup.options, setup.seats)
        ref = Referee(setup.seed.to_bytes(SEED_BYTES, "big"), scene.length + 1 if scene else 0)
        return state, ref, lambda: step(rules, state, entry, ref, arranged.empty)

    def line_breaking(test: Callable[[Game[Any]], object]) -> SourceLine | None:
        state, _, play = prepare()
        return code.line_that_breaks(play, lambda: _error_text(lambda: test(state)) is None)

    def store(state: Game[Any]) -> None:
        _store(rules, state)

    def refusal(ref: Referee) -> str | None:
        return _error_text(lambda: arranged.after(ref.requests, 0.0, setup.seats))

    state, ref, play = prepare()
    with suppress(*FAULTS):
        play()
    if refusal(ref) == str(cause):
        _, fresh, replay = prepare()
        asked = code.line_that_breaks(replay, lambda: refusal(fresh) is None)
        what = f"The referee refuses a request: {cause}."
        return Finding("exception", asked, what, FIX_IT, lambda: asked, entry)
    if trouble := _error_text(lambda: store(state)):
        return Finding(
            "encoding",
            "state",
            f"The state cannot be stored: {trouble}.",
            "Keep each field to its declared type, or widen the type. An int must fit in 64 bits.",
            lambda: line_breaking(store) or code.definition(method_of(entry)),
            entry,
        )
    if "no active seat has a move" in str(cause):
        return Finding(
            "stuck",
            "all",
            "No result is declared, no timer is pending, and no active seat has a move. "
            f"active() gives {quote(list(state.active()))}.",
            "Declare a result here, hand the turn to a seat that can move, list a pass, or set a "
            "timer.",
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
            lambda: code.line_mentioning(lambda: ask(state)) or line_breaking(msgspec.json.encode),
            entry,
        )
    about_active = str(cause).startswith("active()") or _error_text(lambda: list(state.active()))
    return Finding(
        "exception",
        type(cause),
        f"{type(cause).__name__}: {cause}",
        "Change the rules so that this cannot happen.",
        lambda: (
            (code.definition("active") if about_active and not rules.is_open else None)
            or (line_breaking(_check_active_seats) if about_active else None)
            or code.definition(*str(cause).replace("(", " ").split()[:1], method_of(entry))
        ),
        entry,
    )


def _store(rules: Rulebook, state: Game[Any]) -> None:
    for path, held, loaded in differences(state, clone(rules, state)):
        raise ValueError(f"{path_text(path)} is {held!r:.80}, which would load as {loaded!r:.80}")


def _check_active_seats(state: Game[Any]) -> None:
    if not set(state.active()) <= set(range(state.seats)):
        raise ValueError


def _unsendable(state: Game[Any]) -> tuple[str, Callable[[Game[Any]], object], str] | None:
    """The first view or list of moves that is not JSON: its name, its getter and the error."""
    asks: dict[str, Callable[..., object]] = {}
    with suppress(*FAULTS):
        for seat in set(state.active()) & set(range(state.seats)) if not state.outcome else ():
            asks[f"The moves of {who(seat)}"] = lambda game, seat=seat: list(game.moves(seat))
    for viewer in (*range(state.seats), None):
        asks[f"The view of {who(viewer)}"] = lambda game, viewer=viewer: game.view(viewer)
    for name, ask in asks.items():
        with suppress(*FAULTS):  # With no answer, there is nothing to send.
            if trouble := _error_text(partial(msgspec.json.encode, ask(state))):
                return name, ask, trouble
    return None


def _error_text(call: Callable[[], object]) -> str | None:
    try:
        call()
    except Exception as error:
        return str(error)
    return None


def _calls(error: BaseException) -> list[CodeType]:
    return [frame.f_code for frame, _ in walk_tb(error.__traceback__)]
