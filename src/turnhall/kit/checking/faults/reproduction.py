"""Write a scene out as Python that an author can paste and run."""

import json
import sys
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, TypeAlias

from turnhall.kit.checking.faults.report import relative_path
from turnhall.kit.checking.matches.scenes import Scene, Setup, Step, is_between_timers, is_timed
from turnhall.kit.checking.matches.setups import changed_options
from turnhall.rules.entry import Entry, method_of
from turnhall.rules.game import Game
from turnhall.rules.loading import is_from_file
from turnhall.rules.position import Position
from turnhall.rules.self_play import seconds_to_timer

_CALLS = {
    "resign": "resign",
    "abandon": "leave",
    "timeout": "time_out",
    "takeback": "take_back",
    "join": "join",
}
# A step, and the position that it is taken from.
_Taken: TypeAlias = tuple[Position, Step]


def reproduction(
    setup: Setup, scene: Scene | None, then: Sequence[Entry], *, fails_alone: bool
) -> str:
    """A script that plays up to this scene, and `then` more entries.

    It ends with `check(match)`, unless its last entry `fails_alone`.
    """
    imports, game = _imports_for(setup.rules.game)
    taken: list[_Taken] = []
    if scene:
        befores = [earlier.position for earlier in scene.history()]
        taken = [*zip(befores, scene.steps, strict=False)]
        taken += [(scene.position, Step(entry)) for entry in then]
    players = 0
    if all(_can_be_called(*each) for each in taken):
        while players < len(taken) and taken[players][1] == Step(Entry("join", players)):
            players += 1
        lines = [*_lines(taken[players:])]
    else:
        imports += ["from msgspec import Raw", "from turnhall.rules.entry import Entry"]
        lines = ["match.replay([", *(f"    {_written(step.entry)}," for _, step in taken), "])"]
    options = f", options={chosen!r}" if (chosen := changed_options(setup)) else ""
    seated = f", players={players}" if setup.rules.is_drop_in else ""
    start = f"match = Match({game}{options}, seats={setup.seats}, seed={setup.seed}{seated})"
    if not fails_alone:
        imports.append("from turnhall.kit import check")
        lines.append("check(match)")
    return "\n".join([*imports, "", start, *lines]).rstrip()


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


def _can_be_called(before: Position, step: Step) -> bool:
    """Whether a method of `Match` takes this step. A log from a server may have others."""
    entry = step.entry
    if is_timed(entry):
        return entry == before.next_timed()
    is_a_method = entry.seat is not None or entry.kind in ("tick", "skip")
    return is_a_method and not is_between_timers(before)


def _lines(taken: list[_Taken]) -> Iterator[str]:
    for calls, run in groupby(filter(None, (_calls(*each) for each in taken))):
        times = len(list(run))
        if times < 3:
            yield from calls * times
        else:
            yield from (f"for _ in range({times}):", *(f"    {call}" for call in calls), "")


def _calls(before: Position, step: Step) -> list[str]:
    entry = step.entry
    if is_timed(entry):
        # One wait runs all the timers that are due at the same instant.
        wait = f"match.wait({_number(round(seconds_to_timer(before), 6))})  # {method_of(entry)}"
        return [] if is_between_timers(before) else [wait]
    waits = [f"match.wait({_number(step.waited)})"] if step.waited else []
    if entry.kind == "move":
        return [*waits, f"match.play({entry.seat}, {json.loads(bytes(entry.move))!r})"]
    call = f"{entry.kind}()" if entry.seat is None else f"{_CALLS[entry.kind]}({entry.seat})"
    return [*waits, f"match.{call}"]


def _number(seconds: float) -> str:
    return repr(seconds).removesuffix(".0")


def _written(entry: Entry) -> str:
    return f"Entry({entry.kind!r}, {entry.seat}, Raw({bytes(entry.move)!r}))"
