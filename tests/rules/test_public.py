import subprocess
import sys

from msgspec import field

from tests.rules.games import played
from turnhall import Observation, OpenGame, Outcome, Referee, Seat, bots

LINES = (0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)


# Outside programs are written like this, so it must go on working unchanged.
class TicTacToe(OpenGame[int]):
    cells: list[Seat | None] = field(default_factory=lambda: [None] * 9)

    def moves(self, seat: Seat) -> list[int]:
        return [i for i, mark in enumerate(self.cells) if mark is None]

    def play(self, seat: Seat, move: int, ref: Referee) -> None:
        self.cells[move] = seat
        self.to_move = 1 - seat
        if any(all(self.cells[i] == seat for i in line) for line in LINES):
            self.declare_winner(seat)
        elif None not in self.cells:
            self.declare_draw()


def test_the_smallest_game_needs_nothing_more():
    assert (TicTacToe.name, TicTacToe.seat_counts, TicTacToe.revision) == ("tictactoe", (2,), 1)
    assert played(TicTacToe, 0, 3, 1, 4, 2).outcome == Outcome([1, 2])
    assert played(TicTacToe, 0, 1, 2, 4, 3, 5, 7, 6, 8).outcome == Outcome([1, 1])
    assert bots.make(TicTacToe, "medium").choose(played(TicTacToe, 0, 4, 1).observe(1), 5) == 2


def test_a_bot_is_given_nothing_but_what_its_seat_may_see():
    assert Observation.__struct_fields__ == ("game", "options", "seat", "view", "moves", "empty")


def test_importing_turnhall_loads_the_rules_alone():
    script = (
        "import sys, msgspec; old = {*sys.modules}; import turnhall; print(*{*sys.modules} - old)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    standard = {*sys.stdlib_module_names, "_missing_stdlib_info"}  # Which 3.15 leaves out.
    ours = {name for name in loaded if name.split(".")[0] not in standard}
    assert {name for name in ours if not name.startswith("turnhall.rules")} == {"turnhall"}
    assert not {"asyncio", "ctypes", "importlib.metadata", "socket", "sqlite3"} & {*loaded}
