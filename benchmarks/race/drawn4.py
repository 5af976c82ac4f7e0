"""Connect 4 with a board that the server draws for each viewer."""

from turnhall.board import grid, token
from turnhall.games.connect4 import rules


class Drawn4(rules.Connect4):
    @staticmethod
    def draw_board(view, seat, moves):
        def disc(column, row):
            discs = view.columns[column]
            return token(seat=discs[row]) if row < len(discs) else None

        rows = [[disc(x, y) for x in range(rules.COLUMNS)] for y in reversed(range(rules.ROWS))]
        return grid(rows, move=lambda row, column: column if row == 0 else None)
