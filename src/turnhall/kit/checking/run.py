"""Run a whole check: load the game, share out the time, and return the report."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from itertools import chain
from math import isfinite
from pathlib import Path
from time import perf_counter
from typing import Any

from turnhall.kit.checking.checker import Checker
from turnhall.kit.checking.faults.load_errors import load_fault
from turnhall.kit.checking.faults.report import Report
from turnhall.kit.checking.matches.players import PlayStyle
from turnhall.kit.checking.matches.scenes import Setup, Step
from turnhall.kit.checking.matches.setups import Setups
from turnhall.kit.checking.migrations.migrating import MigrationTrial
from turnhall.kit.checking.migrations.old_states import Samples, choose_samples, stored_in
from turnhall.kit.checking.probes.other_process import IN_OTHER_PROCESS
from turnhall.protocol.settings import suited_clocks
from turnhall.rules.drawing import vet_drawing
from turnhall.rules.errors import BadGame
from turnhall.rules.game import Game
from turnhall.rules.loading import is_from_file, load_game
from turnhall.rules.match import Match
from turnhall.rules.rulebook import Rulebook, rulebook

# The rest of the time is for unfinished matches and the other processes.
_PLAYING_SHARE = 0.85
# After this share of the time, matches are played without probes, if random play ends most of them.
_PROBING_SHARE = 0.7
# After a fault the check stops early, so that the author can start to fix it.
_SHARE_AFTER_A_FAULT = 0.2
_STYLES: tuple[PlayStyle, ...] = (
    "random",
    "random",
    "habit",
    "random",
    "quitter",
    "random",
    "random",
)
_PROCESSES = 3


def run_check(
    game: str | os.PathLike[str] | type[Game[Any]] | Match,
    *,
    seconds: float = 10,
    matches: int | None = None,
    seed: int = 0,
    db: str | os.PathLike[str] | None = None,
    keeps_samples: bool = False,
) -> Report:
    """Check a game, as `turnhall.kit.check` does, but return the report whatever it says.

    Samples are kept only of a game without faults, and never inside an installed package.
    """
    validate_limits(seconds, matches, seed)
    if IN_OTHER_PROCESS in os.environ:
        return Report(str(game))
    start = perf_counter()
    with _quietly():
        try:
            named = game.game if isinstance(game, Match) else game
            rules = rulebook(load_game(named) if isinstance(named, str | os.PathLike) else named)
            vet_drawing(rules.game)
            suited_clocks(rules)
        except BadGame as error:
            return Report(str(game), [load_fault(game, error)])
        checker = Checker(rules)
        if isinstance(game, Match):
            setup = Setup(rules, game.options, game.seats, int.from_bytes(game.seed, "big"))
            checker.check_given_match(setup, [*map(Step, game.log, game.waits)], game.state)
            checker.run_slow_checks(2 * _PROCESSES, None)
        else:
            _play(checker, rules, seconds, matches, seed)
            checker.run_slow_checks(_PROCESSES, None if matches else start + seconds)
            report, samples = checker.report, Samples(rules)
            todays = choose_samples(checker.kept_matches)
            stored = () if db is None else stored_in(db, rules.game.name, report.notes)
            old_states = chain(stored, samples.read(report.notes))
            MigrationTrial(rules, report).run(old_states, [s.state for s in todays], _PROCESSES)
            if keeps_samples and is_from_file(rules.game) and not report.faults:
                samples.keep(todays, report.notes)
    checker.report.seconds = perf_counter() - start
    return checker.report


def validate_limits(seconds: float, matches: int | None, seed: int) -> None:
    if not (isfinite(seconds) and seconds > 0):
        raise ValueError(f"The seconds must be a number above 0, not {seconds}.")
    if matches is not None and matches < 1:
        raise ValueError(f"The matches must be 1 or more, not {matches}.")
    if not 0 <= seed < 2**64:
        raise ValueError(f"The seed must be from 0 to 2**64 - 1, not {seed}.")


def _play(
    checker: Checker, rules: Rulebook, seconds: float, matches: int | None, seed: int
) -> None:
    setups, start = Setups(rules, seed), perf_counter()
    for played, setup in enumerate(setups):
        share = _SHARE_AFTER_A_FAULT if checker.report.faults else _PLAYING_SHARE
        left = start + seconds * share - perf_counter()
        planned = len(setups.planned) - played
        if checker.should_stop or played == matches:
            return
        if matches is None and left <= 0 and (planned <= 0 or checker.report.faults):
            return
        is_late = matches is None and perf_counter() > start + seconds * _PROBING_SHARE
        if is_late and planned <= 0 and checker.matches_end:
            checker.play_unprobed(setup, perf_counter() + left)
            continue
        # A match may take more than an equal share of the time, because one finished match tells
        # more than several unfinished ones.
        allowance = None if matches else max(left, 0) / max(planned / 3, 2)
        style = "random" if planned > 0 else _STYLES[played % len(_STYLES)]
        checker.play(setup, style, allowance)


@contextmanager
def _quietly() -> Iterator[None]:
    """Discard what the rules print, and give them empty input, so that `input()` cannot hang."""
    keyboard, sys.stdin = sys.stdin, io.StringIO()
    try:
        with (
            Path(os.devnull).open("w", encoding="utf-8", errors="replace") as nowhere,
            redirect_stdout(nowhere),
        ):
            yield
    finally:
        sys.stdin = keyboard
