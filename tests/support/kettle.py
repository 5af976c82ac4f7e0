"""A game with chairs, secrets, a timer and a deadline, in a file that can be served."""

from turnhall import DropIn, Game, Private


class Kettle(Game[int], DropIn):
    """A move puts the kettle on for so many seconds. 0 wins, and -1 hurries the others."""

    seat_counts = (3,)
    open_record = True

    cups: Private[dict[int, int]] = {}
    boiled: int = 0

    def join(self, seat, ref):
        self.cups[seat] = 10**9 + ref.below(10**9)
        ref.whisper(seat, {"cup": self.cups[seat]})
        ref.announce({"seat": seat, "does": "sits down"})

    def leave(self, seat, ref):
        del self.cups[seat]
        ref.announce({"seat": seat, "does": "gets up"})

    def active(self):
        return list(self.cups)

    def moves(self, seat):
        return [60, 5, 0, -1]

    def play(self, seat, move, ref):
        if move > 0:
            ref.after(move, self.boil, label="Kettle")
        elif move == 0:
            self.declare_winner(seat)
        else:
            for other in self.cups.keys() - {seat}:
                ref.deadline(other, 10)

    def boil(self, ref):
        self.boiled += 1

    def view(self, seat):
        return {"cup": self.cups.get(seat), "boiled": self.boiled}
