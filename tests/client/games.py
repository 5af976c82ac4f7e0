"""A game for the clients' tests."""

from typing import Literal

from turnhall import Game


class Pairs(Game[Literal["hurry", "win"]]):
    """Two teams. Seat 0 may give itself a deadline that is over at once, and wins by it."""

    seat_counts = (4, 2, 6)

    is_late: bool = False

    def teams(self):
        return [seat % 2 for seat in range(self.seats)]

    def active(self):
        return [0]

    def moves(self, seat):
        return ["win"] if self.is_late else ["hurry"]

    def play(self, seat, move, ref):
        if move == "win":
            self.declare_winner(0)
        else:
            ref.deadline(0, 0.01)

    def time_out(self, seat, ref):
        self.is_late = True

    def view(self, seat):
        return {"is_late": self.is_late}
