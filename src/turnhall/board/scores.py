"""The score sheet."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from turnhall.board.making import Part, make
from turnhall.rules.piece import Piece


def score_sheet(
    rows: Mapping[Any, Iterable[Part]], *, totals: Iterable[Part] | None = None
) -> Piece:
    """A table of scores, such as `{"Roads": [4, 9], "Towns": [12, 0]}`. Each list goes by seat.

    The numbers are added up, unless `totals` is given. The browser marks the match's winners.
    """
    if not (isinstance(rows, Mapping) and rows):
        raise TypeError(f"score_sheet() needs a dict such as {{'Roads': [4, 9]}}, not {rows!r:.60}")
    lines = [(name, _by_seat(name, scores)) for name, scores in rows.items()]
    if totals is not None:
        lines.append(("Total", _by_seat("totals", totals)))
    lengths = [len(scores) for _, scores in lines]
    if len(set(lengths)) > 1:
        raise ValueError(f"score_sheet() needs a score for each seat in every row, not {lengths}")
    columns = list(zip(*(scores for _, scores in lines), strict=True))
    if totals is None:
        lines.append(("Total", [_total(column) for column in columns]))
    seats = [seat for seat, column in enumerate(columns) if any(s is not None for s in column)]
    drawn = [
        make("row", [make("text", name), (_entry(scores[seat]) for seat in seats)])
        for name, scores in lines
    ]
    return make("score_sheet", drawn, value=seats)


def _by_seat(name: object, scores: Iterable[Part]) -> list[Part]:
    if not isinstance(scores, Iterable) or isinstance(scores, str | Mapping):
        raise TypeError(f"{name!r} needs a list with a score for each seat, not {scores!r:.60}")
    return list(scores)


def _total(column: Sequence[Part]) -> float:
    return sum(s for s in column if isinstance(s, int | float) and not isinstance(s, bool))


def _entry(score: Part) -> Piece:
    if isinstance(score, int | float) and not isinstance(score, bool):
        # Rounding hides the error in a sum of fractions.
        score = f"{round(score, 6):,}".removesuffix(".0").replace("-", "\N{MINUS SIGN}")
    return make("text", score)
