from itertools import pairwise
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from turnhall import OpenGame, Referee, Seat

Heading: TypeAlias = Literal["up", "right", "down", "left"]
# `row * size + column`
Cell: TypeAlias = int

STEPS: dict[Heading, tuple[int, int]] = {
    "up": (-1, 0),
    "right": (0, 1),
    "down": (1, 0),
    "left": (0, -1),
}
BACK: dict[Heading, Heading] = {"up": "down", "right": "left", "down": "up", "left": "right"}
MOST_TURNS_AHEAD = 3

# One more than a multiple of twelve, so that the starts are symmetrical.
SIZES = {"small": 25, "medium": 49, "large": 73}
# For each number of riders: row and column in twelfths of the arena, and heading.
STARTS: dict[int, list[tuple[int, int, Heading]]] = {
    2: [(4, 2, "right"), (8, 10, "left")],
    3: [(4, 2, "right"), (4, 10, "down"), (10, 7, "left")],
    4: [(4, 2, "right"), (2, 8, "down"), (8, 10, "left"), (10, 4, "up")],
    5: [(5, 2, "up"), (2, 6, "right"), (5, 10, "down"), (10, 9, "left"), (10, 3, "up")],
    6: [
        (6, 2, "up"),
        (2, 3, "right"),
        (2, 9, "down"),
        (6, 10, "down"),
        (10, 9, "left"),
        (10, 3, "up"),
    ],
}


class Options(Struct, frozen=True):
    arena: Annotated[Literal["small", "medium", "large"], Meta(title="Arena")] = "medium"


class Rider(Struct):
    # The start, each corner, and where the rider is now: far smaller than a grid of walls.
    trail: list[Cell]
    heading: Heading
    # Asked for and not yet made. Each tick makes one.
    turns: list[Heading] = []
    place: int = 1


class Trails(OpenGame[Heading]):
    """Leave a wall behind you, and be the last one riding.

    You ride ten cells a second and cannot stop or turn straight back. Steer with the arrow keys
    or W, A, S and D, or swipe. Two quick turns both count, so you can make a tight U-turn.

    Hit a wall, the edge or another rider and you are out, though your wall stays. Riders who
    crash at the same moment share a place. Box the others in, and keep the most room for yourself.
    """

    seat_counts = range(2, 7)
    tick_seconds = 0.1

    options: Options = Options()
    size: int = 0
    riders: list[Rider] = []
    ticks: int = 0

    def setup(self, ref: Referee) -> None:
        self.size = SIZES[self.options.arena]
        for row, column, heading in STARTS[self.seats]:
            start = (row * self.size + column) * (self.size // 12)
            self.riders.append(Rider([start, start], heading))

    def active(self) -> list[Seat]:
        return [seat for seat in range(self.seats) if seat not in self.out]

    def moves(self, seat: Seat) -> list[Heading]:
        # A player sees the arena a moment late, so a useless turn is ignored, not refused.
        return list(STEPS)

    def play(self, seat: Seat, move: Heading, ref: Referee) -> None:
        rider = self.riders[seat]
        heading = rider.turns[-1] if rider.turns else rider.heading
        if move not in (heading, BACK[heading]) and len(rider.turns) < MOST_TURNS_AHEAD:
            rider.turns.append(move)

    def tick(self, ref: Referee) -> None:
        self.ticks += 1
        ahead = {seat: self.steer(self.riders[seat]) for seat in self.active()}
        wanted = list(ahead.values())
        safe = {
            seat: cell
            for seat, cell in ahead.items()
            if cell is not None and wanted.count(cell) == 1 and not self.is_wall(cell)
        }
        for seat, cell in safe.items():
            self.riders[seat].trail[-1] = cell
        if len(safe) < len(ahead):
            self.put_out([seat for seat in ahead if seat not in safe], "crashed", ref)

    def leave(self, seat: Seat, ref: Referee) -> None:
        self.put_out([seat], "left", ref)

    def steer(self, rider: Rider) -> Cell | None:
        """Make the rider's next turn, and give the cell ahead: None if that is over the edge."""
        if rider.turns:
            rider.heading = rider.turns.pop(0)
            rider.trail.append(rider.trail[-1])
        row, column = divmod(rider.trail[-1], self.size)
        down, right = STEPS[rider.heading]
        row, column = row + down, column + right
        return (
            row * self.size + column if 0 <= row < self.size and 0 <= column < self.size else None
        )

    def is_wall(self, cell: Cell) -> bool:
        size, column = self.size, cell % self.size
        for rider in self.riders:
            for start, end in pairwise(rider.trail):
                # Between two corners, and the wall runs along a row or down this column.
                if (start < cell) != (end < cell) and (
                    abs(end - start) < size or end % size == column
                ):
                    return True
            if cell in rider.trail:
                return True
        return False

    def put_out(self, seats: list[Seat], how: Literal["crashed", "left"], ref: Referee) -> None:
        riding = len(self.active()) - len(seats)
        for seat in seats:
            self.eliminate(seat)
            self.riders[seat].place = riding + 1
            ref.announce({"type": how, "seat": seat, "tick": self.ticks})
        if riding <= 1:
            reason = "last one riding" if riding else "crashed together"
            places = [rider.place for rider in self.riders]
            self.declare_places(places, reason=reason if how == "crashed" else None)
