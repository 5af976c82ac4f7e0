"""An author's game, written against 0.2.0. It must go on working, so never edit it.

Revision 1 was the same, with `lives` in place of `walls` and no migration.
"""

from typing import Literal

from msgspec import Struct

from turnhall import OpenGame, Referee, Seat, Stopwatch, migration


class Options(Struct, frozen=True):
    drum_seconds: int = 3600


class Beat(Struct):
    number: int


class Siege(OpenGame[Literal["aim", "fire"]], Stopwatch):
    """Knock the other side's walls down before nightfall. Aim first, and a shot counts twice."""

    revision = 2

    options: Options = Options()
    walls: list[int] = []
    is_aimed: bool = False
    beats: int = 0

    def setup(self, ref: Referee) -> None:
        self.walls = [5, 5]
        ref.name_seat(0, "North", "white")
        ref.channel("north", [0])
        ref.after(7200, self.nightfall, label="Nightfall")
        ref.after(self.options.drum_seconds, self.drum, Beat(1))
        ref.deadline(0, 3600)

    def drum(self, beat: Beat, ref: Referee) -> None:
        self.beats = beat.number
        ref.after(self.options.drum_seconds, self.drum, Beat(beat.number + 1))

    def nightfall(self, ref: Referee) -> None:
        self.declare_draw()

    def moves(self, seat: Seat) -> list[str]:
        return ["fire"] if self.is_aimed else ["aim", "fire"]

    def play(self, seat: Seat, move: str, ref: Referee) -> None:
        if move == "aim":
            self.is_aimed = True
            ref.undoable()
            ref.keep_deadline()
            return
        self.walls[1 - seat] -= 1 + self.is_aimed
        self.is_aimed, self.to_move = False, 1 - seat
        ref.deadline(self.to_move, 3600)
        if self.walls[1 - seat] <= 0:
            self.declare_winner(seat)

    def finishers(self) -> list[Seat]:
        return [seat for seat in (0, 1) if self.walls[1 - seat] <= 0]


@migration(Siege, revision=1)
def rename_lives(state: dict) -> dict:
    state["walls"] = state.pop("lives")
    return state
