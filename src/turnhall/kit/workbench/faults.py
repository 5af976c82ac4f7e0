"""Trace an error to the author's own lines."""

import re
import sysconfig
import traceback
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

import turnhall
from turnhall.kit.pictures import BadPicture
from turnhall.kit.source_text import read_lines
from turnhall.kit.workbench.messages import Excerpt, Fault
from turnhall.rules.advice import explained
from turnhall.rules.errors import BadGame, Disagreement, RulesError
from turnhall.rules.watchdog import Overrun

_MOST_PLACES = 6
_MOST_LETTERS = 2000
_AROUND = 2

_TURNHALL = Path(turnhall.__file__).resolve().parent
_LIBRARIES = [Path(sysconfig.get_path(name)).resolve() for name in ("stdlib", "purelib", "platlib")]
_DUMPED_FRAME = re.compile(r'^  File "(.+)", line (\d+) in (.+?)\r?$', re.MULTILINE)
_ESCAPE = re.compile(r"\\(?:x(\w{2})|u(\w{4})|U(\w{8}))")


@cache
def is_authors(file: str) -> bool:
    """Whether this file is neither Python's, a library's nor the framework's."""
    path = Path(file).resolve()
    if path.is_relative_to(_TURNHALL):
        return path.is_relative_to(_TURNHALL / "games")
    return not any(map(path.is_relative_to, _LIBRARIES)) and path.is_file()


def fault_of(error: BaseException, doing: str, suspect: Any = None) -> Fault:
    """Describe an error, with excerpts of the author's lines that led to it.

    `suspect` is the function to point at if the error came after the author's code returned.
    """
    while isinstance(error, RulesError | BadGame) and _is_worth_following(error):
        error = error.__cause__ or error
    frames = [
        (f.filename, f.lineno or 1, f.name) for f in traceback.extract_tb(error.__traceback__)
    ]
    message = explained(error)
    if isinstance(error, SyntaxError):
        frames.append((error.filename or "", error.lineno or 1, "<module>"))
        message = f"{type(error).__name__}: {error.msg}"
    elif isinstance(error, Overrun):
        message = f"This may be an endless loop: {error}."
    elif isinstance(error, BadGame | BadPicture):
        message = str(error)
    places = _places(reversed(frames))
    if not places and (code := getattr(suspect, "__code__", None)):
        places = _places([(code.co_filename, code.co_firstlineno, code.co_name)])
    return Fault(doing, message[:_MOST_LETTERS], places)


def loading_fault(error: BaseException, name: str) -> Fault:
    """Describe an error in loading a game.

    If the game was refused, no line of it raised, so point at the member that the message names.
    """
    fault = fault_of(error, "Loading the game")
    named = re.search(r"\b[A-Z]\w*\.(\w+)|^([A-Z]\w*) ", fault.message)
    if fault.places or not named:
        return fault
    start = re.compile(rf"\s+(def )?{named[1]}\b" if named[1] else rf"class {named[2]}\b")
    file = str(Path(name).resolve())
    found = [(file, n, "<module>") for n, s in enumerate(read_lines(file), 1) if start.match(s)]
    return Fault(fault.doing, fault.message, _places(found[-1:]))


def migration_fault(why: Disagreement) -> Fault:
    """Describe a stored state that does not fit the new rules."""
    doing = "Carrying the match on"
    message = f"{str(why)[:_MOST_LETTERS]} Or press Replay, to play the log again from the start."
    return Fault(doing, message, fault_of(why.__cause__ or why, doing).places)


def crash_fault(dump: str) -> Fault:
    """The fault of a process that ended, from the stack that `faulthandler` wrote."""

    def unescaped(file: str) -> str:
        whole = _ESCAPE.sub(lambda escape: chr(int("".join(escape.groups("")), 16)), file)
        return file if Path(file).is_file() else whole

    frames = [(unescaped(file), int(n), name) for file, n, name in _DUMPED_FRAME.findall(dump)]
    if dump.startswith("Timeout"):
        message = "This did not finish in time. It may be an endless loop, or a wait."
    else:
        message = "Python itself crashed, or was told to exit."
    return Fault("Running the game", message, _places(frames))


def _is_worth_following(error: BaseException) -> bool:
    """Whether to show the error's cause in its place.

    A `BadGame` has the better message, unless its cause was raised by the author's code.
    """
    cause = error.__cause__
    if cause is None or isinstance(error, RulesError) or isinstance(cause, SyntaxError | BadGame):
        return cause is not None
    return any(is_authors(frame.filename) for frame in traceback.extract_tb(cause.__traceback__))


def _places(frames: Iterable[tuple[str, int, str]]) -> list[Excerpt]:
    places = []
    for file, line, function in [f for f in dict.fromkeys(frames) if is_authors(f[0])]:
        first = max(1, line - _AROUND)
        source = [text.rstrip()[:200] for text in read_lines(file)[first - 1 : line + _AROUND]]
        places.append(Excerpt(file, line, None if function[0] == "<" else function, first, source))
    return places[:_MOST_PLACES]
