"""Chess as an author would write it, and the manual's bot for it."""

import chess

from tests.support.pages import blocks, page
from turnhall import OpenGame


class Chess(OpenGame[str]):
    fen: str = chess.STARTING_FEN
    # The positions since the last capture or move of a pawn.
    seen: list[str] = []

    def moves(self, seat):
        return [move.uci() for move in chess.Board(self.fen).legal_moves]

    def play(self, seat, move, ref):
        board = chess.Board(self.fen)
        board.push(chess.Move.from_uci(move))
        self.fen, self.to_move = board.fen(), 1 - seat
        position = self.fen.rsplit(" ", 2)[0]
        self.seen = [*self.seen, position] if board.halfmove_clock else [position]
        if not any(board.legal_moves):
            if board.is_check():
                self.declare_winner(seat, reason="checkmate")
            else:
                self.declare_draw(reason="stalemate")
        elif board.is_insufficient_material():
            self.declare_draw(reason="too few pieces")
        elif board.halfmove_clock >= 100:
            self.declare_draw(reason="fifty moves")
        elif self.seen.count(position) == 3:
            self.declare_draw(reason="repetition")


def from_position(start):
    class Study(Chess):
        fen: str = start
        to_move: int = int(" b " in start)

    return Study


_names = {}
exec(next(b for b in blocks(page("bots.md"), "python") if "class Material" in b), _names)
Material = _names["Material"]
