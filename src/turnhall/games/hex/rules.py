from functools import cache
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from turnhall import IllegalMove, NoDraws, OpenGame, Referee, Seat

Move: TypeAlias = int | Literal["swap"]

STEPS = (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0)


class Options(Struct, frozen=True):
    size: Annotated[int, Meta(ge=3, le=19, title="Board size")] = 11
    swap: Annotated[bool, Meta(title="Swap rule")] = True


class Hex(OpenGame[Move], NoDraws):
    """Join your two sides of the board.

    Take turns to put a stone on an empty cell. The first player joins top to bottom with an
    unbroken chain, and the second joins left to right. There are no draws.

    Moving first is an advantage, so the second player may answer the first stone with a swap: the
    stone is mirrored and becomes theirs.
    """

    options: Options = Options()
    cells: list[Seat | None] = []
    played: int = 0
    last: int | None = None
    path: list[int] = []

    def setup(self, ref: Referee) -> None:
        self.cells = [None] * self.options.size**2

    def moves(self, seat: Seat) -> list[Move]:
        empty: list[Move] = [cell for cell, stone in enumerate(self.cells) if stone is None]
        return [*empty, "swap"] if self.options.swap and self.played == 1 else empty

    def check(self, seat: Seat, move: Move) -> None:
        if move in self.moves(seat):
            return
        if move == "swap":
            raise IllegalMove("A swap can only answer the first stone, under the swap rule.")
        on_board = move in range(len(self.cells))
        raise IllegalMove("That cell is taken." if on_board else "That cell is off the board.")

    def play(self, seat: Seat, move: Move, ref: Referee) -> None:
        cell = self.lift_first_stone() if move == "swap" else move
        self.cells[cell], self.last, self.to_move = seat, cell, 1 - seat
        self.played += 1
        ref.announce({"seat": seat, "move": move})
        if path := self.shortest_chain(seat):
            self.path = path
            self.declare_winner(seat, reason="sides joined")

    def lift_first_stone(self) -> int:
        """Take the only stone off the board, and give the cell that mirrors it."""
        cell = self.cells.index(0)
        self.cells[cell] = None
        row, column = divmod(cell, self.options.size)
        return column * self.options.size + row

    def shortest_chain(self, seat: Seat) -> list[int]:
        """The seat's stones from one of its sides to the other, or none."""
        size = self.options.size
        near, far = sides(size)[seat]
        chains = [[cell] for cell in near if self.cells[cell] == seat]
        reached = {chain[0] for chain in chains}
        for chain in chains:
            if chain[-1] in far:
                return chain
            for cell in neighbours(size)[chain[-1]]:
                if self.cells[cell] == seat and cell not in reached:
                    reached.add(cell)
                    chains.append([*chain, cell])
        return []


@cache
def sides(size: int) -> list[tuple[range, range]]:
    """The cells along the two sides that each seat must join."""
    end = size * size
    top, bottom = range(size), range(end - size, end)
    left, right = range(0, end, size), range(size - 1, end, size)
    return [(top, bottom), (left, right)]


@cache
def neighbours(size: int) -> list[list[int]]:
    """The cells that touch each cell."""
    span = range(size)
    return [
        [(row + r) * size + column + c for r, c in STEPS if row + r in span and column + c in span]
        for row in span
        for column in span
    ]
