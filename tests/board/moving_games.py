"""Games whose pieces are dragged, and slide."""

import chess

from turnhall import OpenGame
from turnhall.board import (
    card,
    cell,
    choices,
    column,
    grid,
    hand,
    note,
    panel,
    pile,
    plane,
    row,
    token,
)

READING_ORDER = [chess.square_mirror(each) for each in chess.SQUARES]
PROMOTING = "r3k3/1P6/8/8/8/8/8/4K2R w K - 0 1"


def square(name):
    """The number of a square's cell, with White at the bottom."""
    return chess.square_mirror(chess.parse_square(name))


def path(move):
    return square(move[:2]), square(move[2:4])


def man(piece):
    glyph = chess.Piece(piece.piece_type, chess.BLACK).unicode_symbol()
    colour = chess.COLOR_NAMES[piece.color]
    return token(text=glyph, colour=colour, label=f"{colour} {chess.piece_name(piece.piece_type)}")


class Chess(OpenGame[str]):
    fen: str = chess.STARTING_FEN

    def moves(self, seat):
        return [move.uci() for move in chess.Board(self.fen).legal_moves]

    def play(self, seat, move, ref):
        board = chess.Board(self.fen)
        board.push_uci(move)
        self.fen, self.to_move = board.fen(), 1 - seat
        if board.is_checkmate():
            self.declare_winner(seat)
        elif board.is_game_over():
            self.declare_draw()

    @staticmethod
    def draw_board(view, seat, moves):
        board = chess.Board(view.fen)
        men = [piece and man(piece) for piece in map(board.piece_at, READING_ORDER)]

        def promoted(move):
            return move[4:] and man(chess.Piece(chess.PIECE_SYMBOLS.index(move[4]), board.turn))

        return column(
            grid(men, 8, moves=moves, path=path, checkered=True),
            choices("Promote to", moves, promoted),
        )


class Promoting(Chess):
    fen: str = PROMOTING


class Glyphs(Promoting):
    """The least that an author could draw."""

    @staticmethod
    def draw_board(view, seat, moves):
        men = map(chess.Board(view.fen).piece_at, READING_ORDER)
        signs = [piece and piece.unicode_symbol() for piece in men]
        return column(
            grid(signs, 8, moves=moves, path=path, checkered=True),
            choices(
                "Promote to",
                moves,
                lambda move: dict(zip("qrbn", "♕♖♗♘", strict=True)).get(move[4:]),
            ),
        )


class Rows(OpenGame[tuple[int, int]]):
    """Lay a card in one of two rows. The 9 cannot be played."""

    seat_counts = (1,)

    held: list[int] = []
    rows: list[list[int]] = []

    def setup(self, ref):
        self.held, self.rows = [1, 2, 3, 9], [[], []]

    def moves(self, seat):
        return [(number, to) for number in self.held if number != 9 for to in (0, 1)]

    def play(self, seat, move, ref):
        self.held.remove(move[0])
        self.rows[move[1]].append(move[0])

    @staticmethod
    def draw_board(view, seat, moves):
        def shown(number):
            return card(number, key=number, starts=[m for m in moves if m[0] == number])

        first, second = ([m for m in moves if m[1] == to] for to in (0, 1))
        top = view.rows[1][-1:] and shown(view.rows[1][-1])
        return column(
            row(
                panel(row(map(shown, view.rows[0])), label="Row", ends=first),
                pile(len(view.rows[1]), top, ends=second),
            ),
            hand(map(shown, view.held)),
        )


class Hops(OpenGame[tuple[int, int, int]]):
    """A frog hops twice along a line, and then a note pushes the line down."""

    seat_counts = (1,)

    frog: int = 0

    def moves(self, seat):
        return [(self.frog, 1, 2), (self.frog, 1, 3)]

    def play(self, seat, move, ref):
        self.frog = move[-1]

    @staticmethod
    def draw_board(view, seat, moves):
        cells = [cell() for _ in range(4)] + [cell("Log", key="log")]
        cells[view.frog] = cell("Frog", key="frog")
        return column(view.frog > 0 and note("Splash"), grid(cells, 5, moves=moves))


class Camp(OpenGame[tuple[int, int]]):
    """Move a card along a strip of land, or onto it from the hand, which is -1."""

    seat_counts = (1,)

    places: tuple[int, ...] = (4, -1)

    def moves(self, seat):
        return [(number, x) for number in (0, 1) for x in (3, 4, 5) if x not in self.places]

    def play(self, seat, move, ref):
        self.places = tuple(move[1] if n == move[0] else x for n, x in enumerate(self.places))

    @staticmethod
    def draw_board(view, seat, moves):
        cards = {
            x: card(number, key=number, starts=[m for m in moves if m[0] == number])
            for number, x in enumerate(view.places)
        }
        land = {
            (x, 0): cell(cards.get(x, "·"), ends=[m for m in moves if m[1] == x]) for x in range(9)
        }
        return column(plane(land), hand(cards.get(-1)))
