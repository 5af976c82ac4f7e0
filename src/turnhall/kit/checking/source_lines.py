"""Find the line of the author's that a fault should be laid at."""

import dis
import inspect
import re
import sys
from collections.abc import Callable, Container, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from traceback import walk_tb
from types import CodeType, FrameType
from typing import Any, NamedTuple

import turnhall
from turnhall.kit.source_text import read_lines
from turnhall.rules.game import Game
from turnhall.rules.loading import source_files
from turnhall.rules.watchdog import Overrun, watched

# All that a call into the rules may raise.
FAULTS = (Exception, SystemExit, Overrun)

_OURS = Path(turnhall.__file__).resolve().parent

_LIBRARIES = {"site-packages", "dist-packages", "Lib", "python{}.{}".format(*sys.version_info)}


class Line(NamedTuple):
    path: str
    number: int

    @property
    def text(self) -> str:
        return "".join(read_lines(self.path)[self.number - 1 : self.number]).strip()


class Source:
    """The files of one game: those that define it, and those beside and below them."""

    def __init__(self, game: type[Game[Any]]) -> None:
        self.game = game
        self._folders = {path.resolve().parent.parts for path in source_files(game)}
        codes = (getattr(getattr(game, name), "__code__", None) for name in ("moves", "play"))
        self._verdicts = {code.co_filename: True for code in codes if code}

    def owns(self, filename: str) -> bool:
        if filename not in self._verdicts:
            path = _resolved(filename)
            is_near = any(
                path.parts[: len(folder)] == folder
                and _LIBRARIES.isdisjoint(path.parts[len(folder) :])
                for folder in self._folders
            )
            self._verdicts[filename] = is_near and not is_ours(path) and path.is_file()
        return self._verdicts[filename]

    def modules(self) -> list[Any]:
        files = (
            (module, getattr(module, "__dict__", {}).get("__file__"))
            for module in [*sys.modules.values()]
        )
        return [module for module, file in files if isinstance(file, str) and self.owns(file)]

    def raised(self, error: BaseException) -> Line | None:
        """The author's innermost line in a traceback."""
        lines = [Line(frame.f_code.co_filename, n) for frame, n in walk_tb(error.__traceback__)]
        return next((line for line in reversed(lines) if self.owns(line.path)), None)

    def caller(self, frame: FrameType | None) -> Line | None:
        while frame and not self.owns(frame.f_code.co_filename):
            frame = frame.f_back
        return Line(frame.f_code.co_filename, frame.f_lineno) if frame else None

    def definition(self, *methods: str) -> Line | None:
        """The first of these methods that the author wrote, or else `play`."""
        for name in (*methods, "play"):
            code = getattr(inspect.unwrap(getattr(self.game, name, print)), "__code__", None)
            if code and self.owns(code.co_filename):
                return Line(code.co_filename, code.co_firstlineno)
        return None

    def matching(self, pattern: str) -> Iterator[Line]:
        """The lines that match, beginning with those of the game's class."""
        for path, first, end in self._spans():
            for number, line in enumerate(read_lines(path)[first - 1 : end - 1], first):
                if re.search(pattern, line.partition("#")[0]):
                    yield Line(path, number)

    def _spans(self) -> Iterator[tuple[str, int, int]]:
        """Lazily, since finding a class means parsing its file."""
        for cls in self.game.__mro__:
            with suppress(OSError, TypeError, SyntaxError, ValueError):
                if self.owns(path := inspect.getfile(cls)):
                    yield path, *_span(cls)
        for module in self.modules():
            yield module.__file__, 1, sys.maxsize

    def trace(
        self, call: Callable[[], object], look: Callable[[Line, FrameType, object], None]
    ) -> None:
        """Make a call, and `look` after each of the author's lines, with any value it returned."""

        def enter(frame: FrameType, event: str, value: object) -> Any:
            if not self.owns(frame.f_code.co_filename):
                return None
            running = 0

            def step(frame: FrameType, event: str, value: object) -> Any:
                nonlocal running
                if running and event != "exception":
                    look(Line(frame.f_code.co_filename, running), frame, value)
                running = frame.f_lineno
                return step

            return step

        outer = sys.gettrace()
        sys.settrace(enter)
        try:
            with suppress(*FAULTS):
                watched(call)
        finally:
            sys.settrace(outer)

    def executed(self, call: Callable[[], object]) -> list[Line]:
        """The author's lines that a call runs, in the order in which each last ran."""
        lines: list[Line] = []
        self.trace(call, lambda line, frame, value: lines.append(line))
        return list(dict.fromkeys(lines[::-1]))[::-1]

    def mentioning(
        self, call: Callable[[], object], *words: object, likely: Container[Line] = ()
    ) -> Line | None:
        """The line that a call runs which has most of these words, other than to count them."""

        def score(line: Line) -> tuple[int, bool]:
            text = re.sub(r"len\([^()]*\)( for [^]]*)?", "", line.text)
            found = (re.search(rf"\b{re.escape(str(word))}\b", text) for word in words)
            return sum(map(bool, found)), line in likely

        return max(reversed(self.executed(call)), key=score, default=None)

    def differing(self, one: Callable[[], object], other: Callable[[], object]) -> set[Line]:
        """The lines that do not work out the same values in two calls."""
        return {line for line, _ in self._worked_out(one) ^ self._worked_out(other)}

    def _worked_out(self, call: Callable[[], object]) -> set[tuple[Line, str]]:
        firsts: dict[str, Line] = {}

        def look(line: Line, frame: FrameType, returned: object) -> None:
            # A comprehension's variables pass over every secret, so only its result counts.
            function = frame.f_code.co_name
            variables = {} if function.startswith("<") else frame.f_locals
            for name, value in (*variables.items(), (function, returned)):
                if not (isinstance(value, Game | Iterator) or name in _inlined(frame.f_code)):
                    firsts.setdefault(f"{name}={value!r}", line)

        self.trace(call, look)
        return {(line, text) for text, line in firsts.items()}

    def spoiling(self, call: Callable[[], object], is_sound: Callable[[], bool]) -> Line | None:
        """The line after which `is_sound` was never true again."""
        culprit = None

        def look(line: Line, frame: FrameType, value: object) -> None:
            nonlocal culprit
            culprit = None if is_sound() else culprit or line

        self.trace(call, look)
        return culprit


@cache
def source(game: Any) -> Source:
    return Source(game)


@cache
def _inlined(code: CodeType) -> set[str]:
    """The variables of its comprehensions, which have no frame of their own from Python 3.12."""
    return {op.argval for op in dis.get_instructions(code) if op.opname == "LOAD_FAST_AND_CLEAR"}


@cache
def _span(cls: type) -> tuple[int, int]:
    text, first = inspect.getsourcelines(cls)
    return first, first + len(text)


@cache
def _resolved(filename: str) -> Path:
    """Every loaded module is asked about, for each game that is checked."""
    return Path(filename).resolve()


def is_ours(path: Path) -> bool:
    return path.is_relative_to(_OURS) and not path.is_relative_to(_OURS / "games")
