"""Compute the Connect 4 opening book: `python scripts/connect4_book.py`.

It holds every position of up to four discs, and each of five or six that the bot can meet, as
either player, by following it. Lines are added as they are found and are never computed twice, so
the script can be stopped and run again. Empty `book.txt` to start afresh.
"""

from turnhall.games.connect4.bot import ENGINE

ENGINE.wait()

from turnhall.games.connect4.engine import Study  # noqa: E402
from turnhall.games.connect4.engine.bitboard import mirror  # noqa: E402
from turnhall.games.connect4.engine.book import BOOK, PATH, after  # noqa: E402
from turnhall.games.connect4.engine.cache import new_cache  # noqa: E402
from turnhall.games.connect4.engine.solver import Solver  # noqa: E402

EVERY_POSITION, OWN_LINES = 4, 6
WORDS = {1: "wins", 0: "draws", -1: "loses"}
# 512 MB. Both walks go depth first, so that it still holds the position before.
SOLVER = Solver(new_cache(1 << 26))


def never() -> bool:
    return False


def solve(played: list[int]) -> int:
    """A best column, which is added to the book if it is not there."""
    own, taken = after(played)
    if (own, taken) not in BOOK:
        study = Study(own, taken)
        study.solver = SOLVER
        study.sample(0, 1.0, never, 50_000)
        for option in study.options:
            if entry := BOOK.get(after([*played, option.column])):
                option.narrow(-entry[1])
        study.find_result(never)
        best = study.ranked()[0]
        sign = int(2 * best.chance) - 1
        BOOK[mirror(own), mirror(taken)] = 6 - best.column, sign
        BOOK[own, taken] = best.column, sign
        with PATH.open("a", newline="\n") as book:
            print(*played, best.column, WORDS[sign], file=book)
    return BOOK[own, taken][0]


def solve_all(played: list[int]) -> None:
    """Deepest first, since a position's result follows from those of its moves."""
    if len(played) < EVERY_POSITION:
        for column in range(7):
            solve_all([*played, column])
    solve(played)


def follow(played: list[int]) -> None:
    if len(played) <= OWN_LINES:
        column = solve(played)
        for reply in range(7):
            follow([*played, column, reply])


if __name__ == "__main__":
    solve_all([])
    for start in [[], *([column] for column in range(7))]:
        follow(start)
    print(f"The book holds {len(PATH.read_text().splitlines()):,} positions.")
