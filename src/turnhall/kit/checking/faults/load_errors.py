"""Report a game that fails to load as any other fault is reported."""

import re
from pathlib import Path
from traceback import walk_tb
from typing import Any

from turnhall.kit.checking.faults.report import Fault
from turnhall.kit.checking.source_lines import SourceLine, is_ours, source
from turnhall.rules.advice import advice
from turnhall.rules.errors import BadGame
from turnhall.rules.game import Game


def load_fault(given: object, error: BadGame) -> Fault:
    script = ""
    if not isinstance(given, type):
        script = f"from turnhall import load_game\n\nload_game({str(given)!r})"
    line = _raised(error.__cause__)
    is_cured = isinstance(error.__cause__, BadGame) or (error.__cause__ and advice(error.__cause__))
    cure = "Fix this line. Python itself cannot run the file." if line and not is_cured else ""
    return Fault("load", str(error), cure, line or _named(error), script)


def _raised(cause: BaseException | None) -> SourceLine | None:
    """The author's line that raised while their file was being imported."""
    if isinstance(cause, SyntaxError) and cause.filename and cause.lineno:
        return SourceLine(cause.filename, cause.lineno)
    # The innermost file to be running as a module, which leaves out the libraries that it calls.
    lines = [
        SourceLine(frame.f_code.co_filename, number)
        for frame, number in walk_tb(cause.__traceback__ if cause else None)
        if frame.f_code.co_name == "<module>" and not is_ours(Path(frame.f_code.co_filename))
    ]
    return lines[-1] if lines else None


def _named(error: BadGame) -> SourceLine | None:
    """The line that defines the field or the class that the error's message names first."""
    game: Any = next(
        (
            found
            for frame, _ in walk_tb(error.__traceback__)
            if isinstance(found := frame.f_locals.get("game"), type) and issubclass(found, Game)
        ),
        None,
    )
    if game is None:
        return None
    fields = re.findall(r"\w\.(\w+)\b(?!\.\w)|`\$\.(\w+)", str(error))
    patterns = [rf"^\s+(def )?{name or other}\s*[:=(]" for name, other in fields[:1]]
    patterns.append(rf"\bclass {game.__name__}\b")
    return next((line for pattern in patterns for line in source(game).matching(pattern)), None)
