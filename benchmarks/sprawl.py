"""A game with a state of 50 KB that does not compress, of which each move changes a little."""

from turnhall import OpenGame

# Each takes five bytes in a stored state.
CELLS, VALUES = 10_000, range(2**16, 2**32)
MOVES = 100


class Sprawl(OpenGame[int]):
    cells: list[int] = []
    played: int = 0

    def setup(self, ref):
        self.cells = [ref.choice(VALUES) for _ in range(CELLS)]

    def moves(self, seat):
        return range(7)

    def play(self, seat, move, ref):
        self.cells[ref.choice(range(CELLS))] = ref.choice(VALUES)
        self.played, self.to_move = self.played + 1, 1 - seat
        if self.played == MOVES:
            self.declare_winner(seat)
