from itertools import combinations
from typing import Annotated, TypeAlias

from msgspec import Meta, Struct

from turnhall import Game, IllegalMove, Referee, Seat, Stopwatch

# The number on a tile. Its home is the cell one lower, counting from 0 along the rows.
Tile: TypeAlias = int

GAP = 0


class Options(Struct, frozen=True):
    size: Annotated[int, Meta(ge=3, le=5, title="Tiles along a side")] = 4
    slide_limit: Annotated[
        int,
        Meta(ge=100, le=10_000, title="Slide limit", description="Use them all and you are out."),
    ] = 1000


class Puzzle(Struct):
    tiles: list[Tile]
    slides: int = 0
    # The most rows, from the top, that have been in order at once.
    best_rows: int = 0


class Progress(Struct):
    """A puzzle as somebody sees it. `tiles` is None for a rival who could copy the solution."""

    tiles: list[Tile] | None
    home: list[Tile]
    slides: int


class View(Struct):
    puzzles: list[Progress]
    finished: list[Seat]
    out: list[Seat]


class Fifteen(Game[Tile], Stopwatch):
    """Race to slide the tiles into order.

    Everyone gets the same scramble, and there are no turns. Put the numbers in order, row by row,
    with the gap last. Tap any tile in line with the gap to push it and the tiles between, or
    swipe, or use the arrow keys.

    Places go by finishing order, and the race ends when only one player is left in it. Once you
    have finished you can leave and keep your place. If you give up or reach the slide limit, you
    place behind everyone still racing.

    The timer starts with the first slide of the race, and your best time for each size is kept.
    If the race ends before you are done, you can still finish your puzzle.

    Stuck? Solve the top row, then the next, bringing in the last two tiles of each row together.
    Solve the bottom two rows a column at a time, from the left.
    """

    seat_counts = (2, 1, 3, 4, 5, 6)

    options: Options = Options()
    puzzles: list[Puzzle] = []
    finished: list[Seat] = []

    def setup(self, ref: Referee) -> None:
        size = self.options.size
        tiles = [*range(1, size * size), GAP]
        while at_home(tiles) or not is_solvable(tiles, size):
            ref.shuffle(tiles)
        self.puzzles = [Puzzle(tiles.copy()) for _ in range(self.seats)]

    def active(self) -> list[Seat]:
        return [seat for seat in range(self.seats) if seat not in self.finished + self.out]

    def moves(self, seat: Seat) -> list[Tile]:
        tiles, size = self.puzzles[seat].tiles, self.options.size
        row, column = divmod(tiles.index(GAP), size)
        in_line = tiles[row * size : (row + 1) * size] + tiles[column::size]
        return [tile for tile in in_line if tile != GAP]

    def check(self, seat: Seat, move: Tile) -> None:
        if move not in self.moves(seat):
            raise IllegalMove("Only a tile in the gap's row or column can slide.")

    def play(self, seat: Seat, move: Tile, ref: Referee) -> None:
        puzzle, size = self.puzzles[seat], self.options.size
        slide(puzzle.tiles, move, size)
        puzzle.slides += 1
        in_order = next(cell for cell, tile in enumerate(puzzle.tiles) if tile != cell + 1)
        if in_order == size * size - 1:
            self.finished.append(seat)
            place = len(self.finished)
            ref.announce({"type": "solved", "seat": seat, "place": place, "slides": puzzle.slides})
            self.end_if_decided("solved")
        elif puzzle.slides == self.options.slide_limit:
            self.drop_out(seat, ref, "out of slides")
        elif in_order // size > puzzle.best_rows:
            puzzle.best_rows = in_order // size
            ref.announce({"type": "rows", "seat": seat, "rows": puzzle.best_rows})

    def leave(self, seat: Seat, ref: Referee) -> None:
        if seat not in self.finished:
            self.drop_out(seat, ref)

    def time_out(self, seat: Seat, ref: Referee) -> None:
        self.leave(seat, ref)

    def drop_out(self, seat: Seat, ref: Referee, reason: str | None = None) -> None:
        self.eliminate(seat)
        ref.announce({"type": "out", "seat": seat})
        self.end_if_decided(reason)

    def end_if_decided(self, reason: str | None) -> None:
        racing = self.active()
        if len(racing) > 1:
            return
        order = self.finished + racing + self.out[::-1]
        # Someone who plays alone and drops out has not won.
        first = 1 if self.finished or racing else 2
        places = [first + order.index(seat) for seat in range(self.seats)]
        self.declare_places(places, reason="solved" if self.finished else reason)

    def finishers(self) -> list[Seat]:
        return self.finished

    def course(self) -> str:
        return str(self.options.size)

    def view(self, seat: Seat | None) -> View:
        could_copy = not self.outcome and seat in self.active()
        puzzles = [
            Progress(
                None if could_copy and owner != seat else puzzle.tiles,
                at_home(puzzle.tiles),
                puzzle.slides,
            )
            for owner, puzzle in enumerate(self.puzzles)
        ]
        return View(puzzles, self.finished, self.out)


def at_home(tiles: list[Tile]) -> list[Tile]:
    return [tile for home, tile in enumerate(tiles, 1) if tile == home]


def slide(tiles: list[Tile], tile: Tile, size: int) -> None:
    """Push a tile, and those between it and the gap, one cell toward the gap."""
    gap, end = tiles.index(GAP), tiles.index(tile)
    step = (1 if abs(end - gap) < size else size) * (1 if end > gap else -1)
    for cell in range(gap, end, step):
        tiles[cell] = tiles[cell + step]
    tiles[end] = GAP


def is_solvable(tiles: list[Tile], size: int) -> bool:
    """Whether slides can put these tiles in order. That is true of half of all orders.

    Sliding along a row changes no pair's order, and sliding along a column jumps a tile over `size
    - 1` others. So this sum never changes between odd and even, and when solved it is 0.
    """
    numbers = [tile for tile in tiles if tile != GAP]
    pairs_out_of_order = sum(first > second for first, second in combinations(numbers, 2))
    rows_below_gap = size - 1 - tiles.index(GAP) // size
    return (pairs_out_of_order + rows_below_gap * (size - 1)) % 2 == 0
