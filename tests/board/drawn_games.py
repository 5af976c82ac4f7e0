"""Small games that between them use every helper of `turnhall.board`."""

from typing import Literal

from msgspec import Struct, field

from tests.web.boards.games import Words
from turnhall import Game, IllegalMove, Match, OpenGame, Seat
from turnhall.board import (
    button,
    card,
    cell,
    column,
    faded,
    grid,
    hand,
    hexes,
    note,
    number_box,
    panel,
    pile,
    ring,
    row,
    text,
    text_box,
    token,
)


class Step(Struct):
    start: int
    end: int
    crown: Literal["queen", "knight"] | None = None


class Pawns(OpenGame[Step | Literal["pass"]]):
    """From and to, with a choice on reaching the far row."""

    cells: list[Seat | None] = field(default_factory=lambda: [1] * 4 + [None] * 8 + [0] * 4)

    def moves(self, seat):
        steps = [
            Step(start, end, crown)
            for start, owner in enumerate(self.cells)
            for end, other in enumerate(self.cells)
            if owner == seat != other and end // 4 - start // 4 == (1 if seat else -1)
            if abs(end % 4 - start % 4) <= 1
            for crown in (("queen", "knight") if end // 4 in (0, 3) else (None,))
        ]
        return [*steps, "pass"]

    def play(self, seat, move, ref):
        if move != "pass":
            self.cells[move.start], self.cells[move.end] = None, seat
        self.to_move = 1 - seat

    @staticmethod
    def draw_board(view, seat, moves):
        steps = [move for move in moves if move != "pass"]
        tokens = map(token, view.cells)
        board = grid(tokens, 4, moves=steps, path=lambda m: (m.start, m.end), checkered=True)
        return column(board, row(button("Pass", move="pass"), button("Cheat", move="cheat")))


class Honey(OpenGame[int]):
    """A hexagon of hexagons."""

    cells: list[Seat | None] = field(default_factory=lambda: [None] * 19)
    last: int | None = None

    def moves(self, seat):
        return [index for index, owner in enumerate(self.cells) if owner is None and index != 9]

    def play(self, seat, move, ref):
        self.cells[move], self.last, self.to_move = seat, move, 1 - seat

    @staticmethod
    def draw_board(view, seat, moves):
        cells = [cell(token(owner), lit=n == view.last) for n, owner in enumerate(view.cells)]
        cells[9] = cell(12, colour="yellow", label="hive of 12")
        return hexes(cells, [3, 4, 5, 4, 3], moves=moves)


RANKS = "A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"


class Discard(Game[tuple[int, int] | Literal["draw"]]):
    """A card from the hand, then a pile to put it on. An ace cannot be played."""

    seat_counts = (3,)

    hands: list[list[int]] = []
    piles: list[list[int]] = []
    turns: int = 0

    def setup(self, ref):
        self.hands = [list(range(seat, 51, 4)) for seat in range(3)]
        self.piles = [[51], []]

    def active(self):
        return [self.turns % 3]

    def moves(self, seat):
        return [*((held, to) for held in self.hands[seat] if held % 13 for to in (0, 1)), "draw"]

    def play(self, seat, move, ref):
        if move != "draw":
            self.hands[seat].remove(move[0])
            self.piles[move[1]].append(move[0])
        self.turns += 1

    def view(self, seat):
        hands = [held if s == seat else [None] * len(held) for s, held in enumerate(self.hands)]
        return {"hands": hands, "piles": self.piles}

    @staticmethod
    def draw_board(view, seat, moves):
        def shown(number, **traits):
            if number is None:
                return card(None)
            return card(RANKS[number % 13], "SHDC"[number // 13], **traits)

        hands = [
            panel(hand(shown(n, starts=[(n, 0), (n, 1)]) for n in held), seat=s)
            for s, held in enumerate(view["hands"])
        ]
        piles = [
            pile(len(cards), cards and shown(cards[-1]), ends=[m for m in moves if m[1] == to])
            for to, cards in enumerate(view["piles"])
        ]
        extras = card("Skip a turn", colour="green"), card(7, colour="yellow"), token(0, 12)
        others = [held for s, held in enumerate(hands) if s != seat]
        mine = seat is not None and hands[seat]
        return column(row(others), row(pile(12, move="draw"), piles, extras), mine)


class DrawnWords(Words):
    @staticmethod
    def draw_board(view, seat, moves):
        said = [text(word) for word in view["said"]] or note("Nothing has been said.")
        return column(said, text_box("Say", hint="A new word"), button("Hello", move="hello"))


class Offer(Struct):
    goods: str
    # How many, and for how much.
    terms: list[int]


class Offers(OpenGame[Offer | Literal["pass"]]):
    """Any price in fives, round a table."""

    seat_counts = range(2, 21)
    lists_all_moves = False

    def moves(self, seat):
        return ["pass", Offer("wool", [1, 10]), Offer("wool", [1, 500])]

    def check(self, seat, move):
        if move != "pass" and move not in [Offer("wool", [1, n]) for n in range(10, 1001, 5)]:
            raise IllegalMove("No such offer.")

    def play(self, seat, move, ref):
        self.to_move = (seat + 1) % self.seats
        if move == "pass":
            self.declare_draw()

    @staticmethod
    def draw_board(view, seat, moves):
        panels = [panel(note("Trader"), seat=other) for other in range(view.seats)]
        box = number_box(
            "Offer",
            range(10, 1001, 5) if moves else range(0),
            move=lambda price: Offer("wool", [1, price]),
            shortcuts={"Half": 500},
            beside=button("Pass", move="pass"),
        )
        return column(ring(panels[:-1], faded(panels[-1]), middle=text("Market")), box)


def showing(piece, seats=2):
    """A match whose board is this piece. The move 0 does nothing, and with 1, seat 1 wins."""

    class Showing(OpenGame[int]):
        seat_counts = (seats,)

        def moves(self, seat):
            return [0, 1]

        def play(self, seat, move, ref):
            if move:
                self.declare_winner(1)

        @staticmethod
        def draw_board(view, seat, moves):
            return piece

    return Match(Showing)
