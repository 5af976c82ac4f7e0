"""Play matches, examine their scenes, and gather the report."""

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

from turnhall.kit.checking.faults.report import Report
from turnhall.kit.checking.faults.unloadable import load_fault
from turnhall.kit.checking.inquiry import Inquiry
from turnhall.kit.checking.matches.players import Manner
from turnhall.kit.checking.matches.scenes import Table
from turnhall.kit.checking.matches.setups import Tables
from turnhall.kit.checking.migrations.migrating import MigrationTrial
from turnhall.kit.checking.migrations.old_states import Samples, choose_samples, stored_in
from turnhall.kit.checking.probes.elsewhere import INSIDE
from turnhall.rules.drawing import vet_drawing
from turnhall.rules.errors import BadGame
from turnhall.rules.game import Game
from turnhall.rules.loading import is_from_file, load_game
from turnhall.rules.match import Match
from turnhall.rules.rulebook import Rulebook, rulebook

# The rest of the time is for unfinished matches and the other processes.
_PLAYING_SHARE = 0.85
# Matches after this are not probed, if they are of a game that random play ends.
_PROBING_SHARE = 0.7
# Once there is a fault to fix, the author should not be kept waiting for a second.
_SHARE_AFTER_A_FAULT = 0.2
_MANNERS: tuple[Manner, ...] = "random", "random", "habit", "random", "quitter", "random", "random"
_PROCESSES = 3


def examine(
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
    vet_effort(seconds, matches, seed)
    if INSIDE in os.environ:
        return Report(str(game))
    start = perf_counter()
    with _quietly():
        try:
            named = game.game if isinstance(game, Match) else game
            rules = rulebook(load_game(named) if isinstance(named, str | os.PathLike) else named)
            vet_drawing(rules.game)
        except BadGame as error:
            return Report(str(game), [load_fault(game, error)])
        inquiry = Inquiry(rules)
        if isinstance(game, Match):
            table = Table(rules, game.options, game.seats, int.from_bytes(game.seed, "big"))
            inquiry.retrace(table, game.log, game.state)
            inquiry.conclude(2 * _PROCESSES, None)
        else:
            _play(inquiry, rules, seconds, matches, seed)
            inquiry.conclude(_PROCESSES, None if matches else start + seconds)
            report, samples = inquiry.report, Samples(rules)
            todays = choose_samples(inquiry.some_matches)
            stored = () if db is None else stored_in(db, rules.game.name, report.notes)
            old_states = chain(stored, samples.read(report.notes))
            MigrationTrial(rules, report).run(old_states, todays, _PROCESSES)
            if keeps_samples and is_from_file(rules.game) and not report.faults:
                samples.keep(todays, report.notes)
    inquiry.report.seconds = perf_counter() - start
    return inquiry.report


def vet_effort(seconds: float, matches: int | None, seed: int) -> None:
    if not (isfinite(seconds) and seconds > 0):
        raise ValueError(f"The seconds must be a number above 0, not {seconds}.")
    if matches is not None and matches < 1:
        raise ValueError(f"The matches must be 1 or more, not {matches}.")
    if not 0 <= seed < 2**64:
        raise ValueError(f"The seed must be from 0 to 2**64 - 1, not {seed}.")


def _play(
    inquiry: Inquiry, rules: Rulebook, seconds: float, matches: int | None, seed: int
) -> None:
    tables, start = Tables(rules, seed), perf_counter()
    for played, table in enumerate(tables):
        share = _SHARE_AFTER_A_FAULT if inquiry.report.faults else _PLAYING_SHARE
        left = start + seconds * share - perf_counter()
        planned = len(tables.planned) - played
        if inquiry.is_void or played == matches:
            return
        if matches is None and left <= 0 and (planned <= 0 or inquiry.report.faults):
            return
        is_late = matches is None and perf_counter() > start + seconds * _PROBING_SHARE
        if is_late and planned <= 0 and inquiry.matches_end:
            inquiry.skim(table, perf_counter() + left)
            continue
        # A match may take more than its share, since one that ends tells more than several cut.
        allowance = None if matches else max(left, 0) / max(planned / 3, 2)
        manner = "random" if planned > 0 else _MANNERS[played % len(_MANNERS)]
        inquiry.play(table, manner, allowance)


@contextmanager
def _quietly() -> Iterator[None]:
    """Rules that print would bury the report, and rules that ask for input would never return."""
    keyboard, sys.stdin = sys.stdin, io.StringIO()
    try:
        with (
            Path(os.devnull).open("w", encoding="utf-8", errors="replace") as nowhere,
            redirect_stdout(nowhere),
        ):
            yield
    finally:
        sys.stdin = keyboard
