"""The trials of `bot_strength.py` on Pascal Pons' test sets. Each starts with an empty cache."""

from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING, NamedTuple

from turnhall import Match, bots
from turnhall.games.connect4 import Connect4

if TYPE_CHECKING:
    from turnhall.games.connect4.engine import Study

EXACT = "Test_L3_R1", "Test_L2_R1", "Test_L2_R2", "Test_L1_R1"
HARD = "Test_L1_R2", "Test_L1_R3"


class Case(NamedTuple):
    """The columns played, counted from 1, and the score of the side to move."""

    columns: str
    score: int


def read(path: Path) -> list[Case]:
    lines = map(str.split, filter(str.strip, path.read_text().splitlines()))
    return [Case(columns, int(score)) for columns, score in lines]


def begin(case: Case) -> tuple[Match, "Study"]:
    from turnhall.games.connect4.engine import CACHE, Study, position

    CACHE.fill(0)
    match = Match(Connect4)
    for column in case.columns:
        match.play(match.active[0], int(column) - 1)
    return match, Study(*position(match.state.columns, match.active[0]))


def never() -> bool:
    return False


def solve(case: Case) -> tuple[bool, float]:
    """Whether the solver finds the exact score, and its seconds."""
    _, study = begin(case)
    start = perf_counter()
    study.glance(never)
    return study.find_score(never) == case.score, perf_counter() - start


def keeps_value(seconds: float, case: Case) -> bool | None:
    """Whether the bot's move keeps a win a win, or a draw a draw. None if it is lost already."""
    if case.score < 0:
        return None
    match, study = begin(case)
    column = bots.make(Connect4, "strong", 0).choose(match.observe(match.active[0]), seconds)
    chosen = [option for option in study.options if option.column == column]
    return study.reaches(chosen, min(case.score, 1), never)
