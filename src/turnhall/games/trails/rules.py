from itertools import pairwise
from typing import Annotated, Literal, TypeAlias

from msgspec import UNSET, Meta, Struct, UnsetType, field

from turnhall import OpenGame, Referee, Seat, SkipsBots
from turnhall.games.trails.territory import territories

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
# Between rounds, the wrecks stay on show for a while, and then the riders wait at their starts.
PAUSE_TICKS = 35
READY_TICKS = 20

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


# Records hold a hash of each state, so a match of one round stores nothing about rounds: `wins` is
# left out when it is 1. The factory keeps `arena` from being left out too.
class Options(Struct, frozen=True, omit_defaults=True):
    arena: Annotated[
        Literal["small", "medium", "large"],
        Meta(title="Arena", extra_json_schema={"default": "medium"}),
    ] = field(default_factory=lambda: "medium")
    wins: Annotated[
        int, Meta(ge=1, le=10, title="Rounds to win", extra_json_schema={"proposed": 3})
    ] = 1


class Rider(Struct):
    # The start, each corner, and where the rider is now: far smaller than a grid of walls.
    trail: list[Cell]
    heading: Heading
    # Asked for and not yet made. Each tick makes one.
    turns: list[Heading] = []
    place: int = 1


class Rounds(Struct):
    # By seat.
    wins: list[int]
    number: int = 1
    crashed: list[Seat] = []
    # Of this round, once it is over.
    winner: Seat | None = None
    drawn_in_a_row: int = 0
    # The ticks until the riders set off again.
    pause: int = 0


class Trails(OpenGame[Heading], SkipsBots):
    """Leave a wall behind you, and be the last one riding.

    You ride ten cells a second and cannot stop or turn straight back. Steer with the arrow keys
    or W, A, S and D, or swipe. Two quick turns both count, so you can make a tight U-turn.

    Hit a wall, the edge or another rider and you are out, though your wall stays. Riders who
    crash at the same moment share a place. Box the others in, and keep the most room for yourself.

    The last one riding wins the round, and the first to win enough rounds wins the match. If only
    bots are still riding, the round goes at once to the one with the most room.
    """

    seat_counts = range(2, 7)
    tick_seconds = 0.1

    options: Options = Options()
    size: int = 0
    riders: list[Rider] = []
    # Ridden in this round.
    ticks: int = 0
    rounds: Rounds | UnsetType = UNSET

    def setup(self, ref: Referee) -> None:
        self.size = SIZES[self.options.arena]
        if self.options.wins > 1:
            self.rounds = Rounds([0] * self.seats)
        self.line_up()

    def line_up(self) -> None:
        self.riders, self.ticks = [], 0
        for row, column, heading in STARTS[self.seats]:
            start = (row * self.size + column) * (self.size // 12)
            self.riders.append(Rider([start, start], heading))

    def active(self) -> list[Seat]:
        stopped = self.out
        if self.rounds is not UNSET:
            if self.rounds.pause:
                return []
            stopped = stopped + self.rounds.crashed
        return [seat for seat in range(self.seats) if seat not in stopped]

    def moves(self, seat: Seat) -> list[Heading]:
        # A player sees the arena a moment late, so a useless turn is ignored, not refused.
        return list(STEPS)

    def play(self, seat: Seat, move: Heading, ref: Referee) -> None:
        rider = self.riders[seat]
        heading = rider.turns[-1] if rider.turns else rider.heading
        if move not in (heading, BACK[heading]) and len(rider.turns) < MOST_TURNS_AHEAD:
            rider.turns.append(move)

    def tick(self, ref: Referee) -> None:
        if self.rounds is not UNSET and self.rounds.pause:
            self.wait(self.rounds)
            return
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

    def skip(self, ref: Referee) -> None:
        """Stop the riders where they are, and place them by the cells that each can reach first."""
        heads = {seat: self.riders[seat].trail[-1] for seat in self.active()}
        room = territories(self.size, [rider.trail for rider in self.riders], heads)
        for seat in room:
            self.riders[seat].place = 1 + sum(cells > room[seat] for cells in room.values())
        ref.announce({"type": "skipped", "tick": self.ticks})
        self.end_round([seat for seat in room if self.riders[seat].place == 1], "most room", ref)

    def wait(self, rounds: Rounds) -> None:
        rounds.pause -= 1
        if rounds.pause == READY_TICKS:
            rounds.number, rounds.crashed, rounds.winner = rounds.number + 1, [], None
            self.line_up()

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
        were_riding = self.active()
        riding = [seat for seat in were_riding if seat not in seats]
        for seat in seats:
            if self.rounds is UNSET or how == "left":
                self.eliminate(seat)
            else:
                self.rounds.crashed.append(seat)
            if seat in were_riding:
                self.riders[seat].place = len(riding) + 1
            ref.announce({"type": how, "seat": seat, "tick": self.ticks})
        if self.rounds is not UNSET and len(self.out) == self.seats - 1:
            self.end_match(self.rounds, None)
        elif were_riding and len(riding) <= 1:
            reason = "last one riding" if riding else "crashed together"
            self.end_round(riding, reason if how == "crashed" else None, ref)

    def end_round(self, best: list[Seat], reason: str | None, ref: Referee) -> None:
        rounds = self.rounds
        if rounds is UNSET:
            self.declare_places([rider.place for rider in self.riders], reason=reason)
            return
        if len(best) == 1:
            rounds.winner, rounds.drawn_in_a_row = best[0], 0
            rounds.wins[best[0]] += 1
        else:
            rounds.drawn_in_a_row += 1
        ref.announce({"type": "round", "seat": rounds.winner, "number": rounds.number})
        # Riders who never steer would crash together for ever.
        if self.options.wins in (*rounds.wins, rounds.drawn_in_a_row):
            self.end_match(rounds, "most rounds")
        else:
            rounds.pause = PAUSE_TICKS

    def end_match(self, rounds: Rounds, reason: str | None) -> None:
        """Place the riders by rounds won, and behind them those who left, the first one last."""
        staying = [wins for seat, wins in enumerate(rounds.wins) if seat not in self.out]
        places = [
            self.seats - self.out.index(seat)
            if seat in self.out
            else 1 + sum(other > wins for other in staying)
            for seat, wins in enumerate(rounds.wins)
        ]
        self.declare_places(places, reason=reason, scores=rounds.wins)
