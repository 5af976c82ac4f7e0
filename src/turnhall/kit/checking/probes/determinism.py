"""Probes for rules that give another result when an entry is played again in this process."""

import random
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from types import FrameType
from typing import Any, TypeAlias
from zlib import crc32

from turnhall.kit.checking.faults.findings import Finding, quote
from turnhall.kit.checking.matches.scenes import Scene, play_what_fits
from turnhall.kit.checking.matches.stepping import pack
from turnhall.kit.checking.source_lines import FAULTS, Source, SourceLine, source
from turnhall.kit.checking.values import differences, path_text
from turnhall.rules.errors import IllegalMove, RulesError
from turnhall.rules.position import Position

Fingerprint: TypeAlias = tuple[bytes, int, int]
Trail: TypeAlias = list[tuple[SourceLine, int]]

USE_THE_REFEREE = "Draw from the referee: ref.below, ref.roll, ref.choice or ref.shuffle."
COUNT_TURNS = "Count turns or ticks in a field. A replay runs at another time."
USE_A_FIELD = (
    "Keep it in a field of the game, and copy a constant before changing it. Anything else is "
    "shared by every match, and lost on a restart."
)
_CALENDAR = {"time", "time_ns", "localtime", "gmtime", "ctime", "now", "utcnow", "today"}
_TRIES_WITH_RANDOM = 300
_BRACKETS_TO_COMMAS = bytes.maketrans(b"[]{}", b",,,,")


def fingerprint(position: Position) -> Fingerprint:
    """A hash of the state, and checksums of what is sent and of the arrangements.

    The first checksum ignores order, because a list that is sent may come from a set.
    """
    sent = [position.view(None), position.view(0), *position.moves.values()]
    text = b",".join([*sent, *(event for _, event in position.events)])
    words = text.translate(_BRACKETS_TO_COMMAS).split(b",")
    return position.digest, sum(map(crc32, words)), crc32(pack(_arrangements(position)))


def _arrangements(position: Position) -> tuple[object, ...]:
    return position.arranged, position.undoable


def entries_repeat(scene: Scene) -> None:
    """Play the scene's entry again, and raise a `Finding` if the result differs."""
    before = random.getstate()
    change = _change(scene)
    for _ in range(_TRIES_WITH_RANDOM if random.getstate() != before else 0):
        change = change or _change(scene)
    if change:
        raise unrepeatable(scene, change)


def unrepeatable(scene: Scene, change: str, call: Callable[[], object] | None = None) -> Finding:
    """The finding for an entry that does not repeat, with its likely cause."""
    code, again = source(scene.rules.game), call or scene.again
    what = f"Played twice, the same {'entry' if scene.before or call else 'setup'} {change}."
    for line, module, name in _calls(code, again):
        if module in ("time", "datetime"):
            what += f" The rules read the clock, with {name}()."
            return Finding("replay", None, what, COUNT_TURNS, lambda: line)  # noqa: B023
        if module in ("random", "_random", "secrets", "uuid", "numpy") or name == "urandom":
            what += f" The rules draw from {module.strip('_')}, which the seed does not govern."
            return Finding("replay", None, what, USE_THE_REFEREE, lambda: line)  # noqa: B023
    what += " The rules depend on something outside their fields."
    return Finding(
        "replay", None, what, USE_A_FIELD, lambda: _line_using_outside_state(code, scene, again)
    )


def the_clock_is_not_read(scene: Scene) -> None:
    """Look for calls that read the date or time.

    A replay a moment later might read the same value, so replaying would not find them.
    """
    for line, module, name in _calls(source(scene.rules.game), scene.again):
        if module in ("time", "datetime") and name in _CALENDAR:
            what = f"The rules read the time of day, with {name}()."
            raise Finding("replay", None, what, COUNT_TURNS, lambda: line)  # noqa: B023


def trail(code: Source, call: Callable[[], object]) -> Trail:
    """Each line that a call runs, with a hash of the variables that it leaves."""
    steps: Trail = []

    def look(line: SourceLine, frame: FrameType, returned: object) -> None:
        text = re.sub(r"0x[0-9a-fA-F]+", "", repr((frame.f_locals, returned)))
        steps.append((line, crc32(text.encode(errors="replace"))))

    code.trace(call, look)
    return steps


def first_difference(one: Trail, other: Trail) -> SourceLine | None:
    """The line at which two runs of the same call first differ."""
    last = None
    for (line, values), (other_line, other_values) in zip(one, other, strict=False):
        if line != other_line:
            return last
        if values != other_values:
            return line
        last = line
    return None


def _change(scene: Scene) -> str | None:
    try:
        again = scene.again()
    except (IllegalMove, RulesError) as error:
        return f"works once and then fails with {error.__cause__ or error!r}"
    state = scene.rules.unpack(again.state)
    for path, old, new in differences(scene.state(), state):
        return f"makes {path_text(path)} first {quote(old)} and then {quote(new)}"
    if _arrangements(again) != _arrangements(scene.position):
        return "gives different timers, deadlines, channels, names, chairs or undos"
    if fingerprint(again) != fingerprint(scene.position):
        return "gives different views, moves or events"
    return None


def _calls(code: Source, call: Callable[[], object]) -> list[tuple[SourceLine, str, str]]:
    """The functions that the author's own lines call, each with its top-level module."""
    found = []

    def notice(frame: FrameType, event: str, function: Any) -> None:
        caller = frame if event == "c_call" else frame.f_back if event == "call" else None
        if not (caller and code.owns(caller.f_code.co_filename)):
            return
        if event == "call":
            module, name = frame.f_globals.get("__name__"), frame.f_code.co_name
        else:
            holder = getattr(function, "__self__", None)
            module = function.__module__ or getattr(holder, "__module__", None)
            name = function.__name__
        module = module or ""
        if not module.startswith("numpy") or "random" in module:
            line = SourceLine(caller.f_code.co_filename, caller.f_lineno)
            found.append((line, module.partition(".")[0], name))

    outer = sys.getprofile()
    sys.setprofile(notice)
    try:
        with suppress(*FAULTS):
            call()
    finally:
        sys.setprofile(outer)
    return found


def _line_using_outside_state(
    code: Source, scene: Scene, call: Callable[[], object]
) -> SourceLine | None:
    """The line that changes a global or a class attribute, or else that reads something new."""
    spaces = [vars(holder) for holder in (*code.modules(), *code.game.__mro__)]
    kept = [
        (space, name)
        for space in spaces
        for name, value in list(space.items())
        if isinstance(value, list | dict | set | int | str) and not name.startswith("__")
    ]

    def rewind() -> list[str]:
        with suppress(RulesError):  # Puts back whatever `setup` resets.
            list(play_what_fits(scene.setup.start(), scene.steps[:-1]))
        return [repr(space[name]) for space, name in kept]

    before, first = rewind(), trail(code, call)
    names = [name for (_, name), old in zip(kept, before, strict=True) if old[:1] in "[{"]
    kept = [(s, name) for (s, name), old in zip(kept, before, strict=True) if repr(s[name]) != old]
    before = rewind()
    return (
        code.line_that_breaks(call, lambda: [repr(space[name]) for space, name in kept] == before)
        or first_difference(first, trail(code, call))
        or code.line_mentioning(call, *names)
    )
