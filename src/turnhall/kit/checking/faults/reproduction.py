"""Write a scene out as Python that an author can paste and run."""

import json
import sys
from itertools import groupby
from pathlib import Path
from typing import Any

from turnhall.kit.checking.faults.report import relative_path
from turnhall.kit.checking.matches.scenes import Setup
from turnhall.kit.checking.matches.setups import changed_options
from turnhall.rules.entry import Entry
from turnhall.rules.game import Game
from turnhall.rules.loading import is_from_file

_CALLS = {"resign": "resign", "abandon": "resign", "timeout": "time_out", "takeback": "take_back"}


def reproduction(setup: Setup, log: list[Entry], *, fails_alone: bool) -> str:
    """A script that plays this log.

    It ends with `check(match)`, unless its last entry `fails_alone`.
    """
    imports, game = _imports_for(setup.rules.game)
    if not fails_alone:
        imports.append("from turnhall.kit import check")
    options = f", options={chosen!r}" if (chosen := changed_options(setup)) else ""
    lines = [
        *imports,
        "",
        f"match = Match({game}{options}, seats={setup.seats}, seed={setup.seed})",
    ]
    for call, run in groupby(map(_call, log)):
        times = len(list(run))
        lines += [call] * times if times < 3 else [f"for _ in range({times}):", f"    {call}", ""]
    return "\n".join(lines if fails_alone else [*lines, "check(match)"]).rstrip()


def _imports_for(game: type[Game[Any]]) -> tuple[list[str], str]:
    """The imports that the game needs, and an expression for it."""
    file = getattr(sys.modules.get(game.__module__), "__file__", None)
    if file and is_from_file(game):
        path = Path(relative_path(file)).as_posix()
        return ["from turnhall import Match, load_game"], f"load_game({path!r})"
    imports, name = ["from turnhall import Match"], game.__qualname__
    if "<locals>" in name or game.__module__ == "__main__":
        return imports, game.__name__
    return [*imports, f"from {game.__module__} import {name.partition('.')[0]}"], name


def _call(entry: Entry) -> str:
    if entry.kind == "move":
        return f"match.play({entry.seat}, {json.loads(bytes(entry.move))!r})"
    return "match.tick()" if entry.kind == "tick" else f"match.{_CALLS[entry.kind]}({entry.seat})"
