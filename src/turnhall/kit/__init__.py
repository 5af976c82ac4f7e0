"""Tools for authors. Each is imported only when it is used, so this package loads fast."""

import os
from typing import TYPE_CHECKING, Any

from turnhall import Game, Match

if TYPE_CHECKING:
    from turnhall.kit.checking.faults.report import Report

__all__ = ["check"]


def check(
    game: str | os.PathLike[str] | type[Game[Any]] | Match,
    *,
    seconds: float = 10,
    matches: int | None = None,
    seed: int = 0,
    db: str | os.PathLike[str] | None = None,
) -> "Report":
    """Play a game many times and look for faults, as `turnhall check` does.

    Give a game's class, name or path, or a `Match` to examine that one alone. With `matches`, it
    plays that many however long they take. With `db`, it carries on that site's running matches.
    A fault raises `AssertionError`, whose message is the report and whose `report` holds it.
    If the report's `ended` is 0, the game's ending was not checked.
    """
    __tracebackhide__ = True
    from turnhall.kit.checking.faults.report import CheckFailed
    from turnhall.kit.checking.run import run_check

    report = run_check(game, seconds=seconds, matches=matches, seed=seed, db=db)
    if report.faults:
        raise CheckFailed(report)
    return report
