"""The results of openings that take too long to solve, from `scripts/connect4_book.py`."""

from pathlib import Path

from turnhall.games.connect4.engine.bitboard import drop

PATH = Path(__file__).with_name("book.txt")
SIGNS = {"wins": 1, "draws": 0, "loses": -1}


def after(columns: list[int]) -> tuple[int, int]:
    own = taken = 0
    for column in columns:
        own, taken = own ^ taken, taken | drop(taken, column)
    return own, taken


def _read() -> dict[tuple[int, int], tuple[int, int]]:
    """Read the book. A line has the columns played, the best one, and its result: `3 0 3 wins`."""
    book = {}
    for line in PATH.read_text().splitlines():
        *numbers, result = line.split()
        for *played, column in [int(n) for n in numbers], [6 - int(n) for n in numbers]:
            book[after(played)] = column, SIGNS[result]
    return book


# For each position, a best column and the sign of its score.
BOOK = _read()
