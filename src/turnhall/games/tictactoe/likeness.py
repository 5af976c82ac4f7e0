"""Say which positions of tic-tac-toe are the same, to refuse analysis of a running match."""

from collections.abc import Iterator

from turnhall.games.tictactoe.rules import TicTacToe

_TURNED = 6, 3, 0, 7, 4, 1, 8, 5, 2
_MIRRORED = 2, 1, 0, 5, 4, 3, 8, 7, 6


def images(game: TicTacToe) -> Iterator[object]:
    cells = game.cells
    for _ in range(4):
        cells = [cells[cell] for cell in _TURNED]
        yield cells
        yield [cells[cell] for cell in _MIRRORED]
