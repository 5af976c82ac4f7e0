"""Find the line of the author's source that a fault should point to."""

import ast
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


class SourceLine(NamedTuple):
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
        self._owned = {code.co_filename: True for code in codes if code}

    def owns(self, filename: str) -> bool:
        """Whether this file is part of the game, and not of Turnhall or a library."""
        if filename not in self._owned:
            path = _resolved(filename)
            is_near = any(
                path.parts[: len(folder)] == folder
                and _LIBRARIES.isdisjoint(path.parts[len(folder) :])
                for folder in self._folders
            )
            self._owned[filename] = is_near and not is_ours(path) and path.is_file()
        return self._owned[filename]

    def modules(self) -> list[Any]:
        """The loaded modules that are part of the game."""
        files = (
            (module, getattr(module, "__dict__", {}).get("__file__"))
            for module in [*sys.modules.values()]
        )
        return [module for module, file in files if isinstance(file, str) and self.owns(file)]

    def raised(self, error: BaseException) -> SourceLine | None:
        """The author's innermost line in a traceback."""
        lines = [
            SourceLine(frame.f_code.co_filename, n) for frame, n in walk_tb(error.__traceback__)
        ]
        return next((line for line in reversed(lines) if self.owns(line.path)), None)

    def caller(self, frame: FrameType | None) -> SourceLine | None:
        """The author's innermost line on the stack."""
        while frame and not self.owns(frame.f_code.co_filename):
            frame = frame.f_back
        return SourceLine(frame.f_code.co_filename, frame.f_lineno) if frame else None

    def calls(self, line: SourceLine, frame: FrameType) -> tuple[SourceLine, ...]:
        """A line of this frame, and the author's lines that called it, innermost first."""
        lines = [line]
        while frame.f_back:
            frame = frame.f_back
            if frame.f_code is Source.trace.__code__:
                break
            if self.owns(frame.f_code.co_filename):
                lines.append(SourceLine(frame.f_code.co_filename, frame.f_lineno))
        return tuple(dict.fromkeys(lines))

    def definition(self, *methods: str) -> SourceLine | None:
        """The first of these methods that the author wrote, or else `play`."""
        for name in (*methods, "play"):
            code = getattr(inspect.unwrap(getattr(self.game, name, print)), "__code__", None)
            if code and self.owns(code.co_filename):
                return SourceLine(code.co_filename, code.co_firstlineno)
        return None

    def matching(self, pattern: str) -> Iterator[SourceLine]:
        """The lines that match, beginning with those of the game's class."""
        for path, first, end in self._spans():
            for number, line in enumerate(read_lines(path)[first - 1 : end - 1], first):
                if re.search(pattern, line.partition("#")[0]):
                    yield SourceLine(path, number)

    def _spans(self) -> Iterator[tuple[str, int, int]]:
        """Yield (path, first line, end line) for the game's classes, and then for its modules.

        Another game in a module is left out, unless this one names it. It is lazy, because finding
        a class means parsing its file.
        """
        words = {cls.__name__ for cls in self.game.__mro__}
        for cls in self.game.__mro__:
            with suppress(OSError, TypeError, SyntaxError, ValueError):
                if self.owns(path := inspect.getfile(cls)):
                    first, end = _span(cls)
                    yield path, first, end
                    words.update(_words(path, first, end))
        for module in self._modules_in_use():
            first = 1
            for name, start, end in _games_in(module):
                if name not in words:
                    yield module.__file__, first, start
                    first = end
            yield module.__file__, first, sys.maxsize

    def _modules_in_use(self) -> list[Any]:
        """The game's own modules and those that they name, which its tests are not among."""
        homes = {cls.__module__ for cls in self.game.__mro__}
        modules = self.modules()
        used = [module for module in modules if module.__name__ in homes]
        for user in used:
            words = {*_words(user.__file__, 1, sys.maxsize)}
            used += [m for m in modules if m not in used and m.__name__.split(".")[-1] in words]
        return used

    def trace(
        self, call: Callable[[], object], look: Callable[[SourceLine, FrameType, object], None]
    ) -> None:
        """Make a call, and `look` after each of the author's lines, with any value it returned."""

        def enter(frame: FrameType, event: str, value: object) -> Any:
            if not self.owns(frame.f_code.co_filename):
                return None
            running = 0

            def step(frame: FrameType, event: str, value: object) -> Any:
                nonlocal running
                if running and event != "exception":
                    look(SourceLine(frame.f_code.co_filename, running), frame, value)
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

    def executed(self, call: Callable[[], object]) -> list[SourceLine]:
        """The author's lines that a call runs, in the order in which each last ran."""
        lines: list[SourceLine] = []
        self.trace(call, lambda line, frame, value: lines.append(line))
        return list(dict.fromkeys(lines[::-1]))[::-1]

    def line_mentioning(
        self, call: Callable[[], object], *words: object, likely: Container[SourceLine] = ()
    ) -> SourceLine | None:
        """Of the lines that a call runs, the one that has most of these words outside `len()`."""

        def score(line: SourceLine) -> tuple[int, bool]:
            text = re.sub(r"len\([^()]*\)( for [^]]*)?", "", line.text)
            found = (re.search(rf"\b{re.escape(str(word))}\b", text) for word in words)
            return sum(map(bool, found)), line in likely

        return max(reversed(self.executed(call)), key=score, default=None)

    def lines_that_differ(
        self, one: Callable[[], object], other: Callable[[], object]
    ) -> set[SourceLine]:
        """The lines that compute different values in the two calls."""
        return {line for line, _ in self._computed_values(one) ^ self._computed_values(other)}

    def _computed_values(self, call: Callable[[], object]) -> set[tuple[SourceLine, str]]:
        firsts: dict[str, SourceLine] = {}

        def look(line: SourceLine, frame: FrameType, returned: object) -> None:
            # A comprehension's variables pass over every secret, so only its result counts.
            function = frame.f_code.co_name
            variables = {} if function.startswith("<") else frame.f_locals
            for name, value in (*variables.items(), (function, returned)):
                if not (isinstance(value, Game | Iterator) or name in _inlined(frame.f_code)):
                    firsts.setdefault(f"{name}={value!r}", line)

        self.trace(call, look)
        return {(line, text) for text, line in firsts.items()}

    def line_that_breaks(
        self, call: Callable[[], object], is_sound: Callable[[], bool]
    ) -> SourceLine | None:
        """Make a call, and return the line after which `is_sound` was never true again."""
        culprit = None

        def look(line: SourceLine, frame: FrameType, value: object) -> None:
            nonlocal culprit
            culprit = None if is_sound() else culprit or line

        self.trace(call, look)
        return culprit


@cache
def source(game: Any) -> Source:
    return Source(game)


@cache
def _inlined(code: CodeType) -> set[str]:
    """The variables of the code's comprehensions, which have no frame from Python 3.12 on."""
    return {op.argval for op in dis.get_instructions(code) if op.opname == "LOAD_FAST_AND_CLEAR"}


@cache
def _span(cls: type) -> tuple[int, int]:
    text, first = inspect.getsourcelines(cls)
    return first, first + len(text)


def _words(path: str, first: int, end: int) -> list[str]:
    return re.findall(r"\w+", " ".join(read_lines(path)[first - 1 : end - 1]))


@cache
def _games_in(module: Any) -> list[tuple[str, int, int]]:
    """The name, first line and end line of each game that a module defines."""
    try:
        body = ast.parse("\n".join(read_lines(module.__file__))).body
    except (SyntaxError, ValueError):
        return []
    return [
        (node.name, node.lineno, (node.end_lineno or node.lineno) + 1)
        for node in body
        if isinstance(node, ast.ClassDef)
        and Game in getattr(vars(module).get(node.name), "__mro__", ())
    ]


@cache
def _resolved(filename: str) -> Path:
    """Resolve a path. It is cached, because each check asks about every loaded module."""
    return Path(filename).resolve()


def is_ours(path: Path) -> bool:
    """Whether a file is Turnhall's own. The shipped games count as an author's."""
    return path.is_relative_to(_OURS) and not path.is_relative_to(_OURS / "games")
