"""Write a scene out as Python that an author can paste and run."""

import json
import sys
from itertools import groupby
from pathlib import Path
from typing import Any

from turnhall.kit.checking.faults.report import near
from turnhall.kit.checking.matches.scenes import Table
from turnhall.kit.checking.matches.setups import changed_options
from turnhall.rules.entry import Entry
from turnhall.rules.game import Game
from turnhall.rules.loading import is_from_file

_CALLS = {"resign": "resign", "abandon": "resign", "timeout": "time_out", "takeback": "take_back"}


def reproduction(table: Table, log: list[Entry], *, fails_alone: bool) -> str:
    """Unless its last line `fails_alone`, it ends by checking the match."""
    imports, game = _naming(table.rules.game)
    if not fails_alone:
        imports.append("from turnhall.kit import check")
    options = f", options={chosen!r}" if (chosen := changed_options(table)) else ""
    lines = [
        *imports,
        "",
        f"match = Match({game}{options}, seats={table.seats}, seed={table.seed})",
    ]
    for call, run in groupby(map(_call, log)):
        times = len(list(run))
        lines += [call] * times if times < 3 else [f"for _ in range({times}):", f"    {call}", ""]
    return "\n".join(lines if fails_alone else [*lines, "check(match)"]).rstrip()


def _naming(game: type[Game[Any]]) -> tuple[list[str], str]:
    """The imports that the game needs, and an expression for it."""
    file = getattr(sys.modules.get(game.__module__), "__file__", None)
    if file and is_from_file(game):
        path = Path(near(file)).as_posix()
        return ["from turnhall import Match, load_game"], f"load_game({path!r})"
    imports, name = ["from turnhall import Match"], game.__qualname__
    if "<locals>" in name or game.__module__ == "__main__":
        return imports, game.__name__
    return [*imports, f"from {game.__module__} import {name.partition('.')[0]}"], name


def _call(entry: Entry) -> str:
    if entry.kind == "move":
        return f"match.play({entry.seat}, {json.loads(bytes(entry.move))!r})"
    return "match.tick()" if entry.kind == "tick" else f"match.{_CALLS[entry.kind]}({entry.seat})"
