"""Connect 4 with a board that the server draws for each viewer."""

from turnhall.board import cell, grid, token
from turnhall.games.connect4 import rules


class Drawn4(rules.Connect4):
    @staticmethod
    def draw_board(view, seat, moves):
        def disc(column, row):
            discs = view.columns[column]
            return cell(token(discs[row] if row < len(discs) else None), move=column)

        rows, columns = range(rules.ROWS), range(rules.COLUMNS)
        return grid([disc(x, y) for y in reversed(rows) for x in columns], rules.COLUMNS)
