"""The checker, on a drop-in game in which a seat is excused."""

from typing import Literal

from turnhall import DropIn, Game
from turnhall.kit.checking.run import run_check


class Naps(Game[Literal["nap", "wake"]], DropIn):
    """Nap three times to win. Its `time_out` counts on a napper's clock standing still."""

    seat_counts = (2,)
    fewest_players = 1

    naps: dict[int, int] = {}
    awake: list[int] = []

    def join(self, seat, ref):
        self.naps[seat] = 0
        self.awake.append(seat)

    def leave(self, seat, ref):
        del self.naps[seat]
        self.awake = [other for other in self.awake if other != seat]

    def active(self):
        return sorted(self.naps)

    def moves(self, seat):
        return ["nap" if seat in self.awake else "wake"]

    def play(self, seat, move, ref):
        if move == "wake":
            self.awake.append(seat)
        else:
            self.time_out(seat, ref)

    def time_out(self, seat, ref):
        self.awake.remove(seat)
        self.naps[seat] += 1
        ref.excuse(seat)
        if self.naps[seat] == 3:
            self.declare_winner(seat)

    def view(self, seat):
        return self


def test_an_excused_seat_is_never_timed_out_and_fewest_players_is_no_misspelling(monkeypatch):
    monkeypatch.setattr("turnhall.kit.checking.checker.replay_in_other_processes", lambda *_: None)
    report = run_check(Naps, matches=8)
    assert report.faults == []
    assert "fewest_players" not in str(report)
