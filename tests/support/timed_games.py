"""Small games that use timers, deadlines, undo, channels, names and chairs."""

from typing import Literal

from turnhall import DropIn, Game, OpenGame, Private, Secret


class Fuse(Game[Literal["light", "snuff", "pass", "hide"]]):
    """Whoever is to move when the fuse burns down loses. Each move has ten seconds."""

    seat_counts = (2, 3)

    to_move: int = 0
    late: list[int] = []
    rung: Secret[int] = 0

    def setup(self, ref):
        ref.name_seat(0, "White", "white")
        ref.deadline(0, 10)

    def active(self):
        return [self.to_move]

    def moves(self, seat):
        return ["light", "snuff", "pass", "hide"]

    def play(self, seat, move, ref):
        if move == "light":
            ref.after(25, self.explode, label="Fuse")
        elif move == "snuff":
            ref.cancel(self.explode)
        elif move == "hide":
            ref.after(4, self.ring, seat)
        self.to_move = (seat + 1) % self.seats
        ref.deadline(self.to_move, 10)

    def ring(self, seat, ref):
        self.rung += 1
        ref.whisper(seat, "ring")

    def explode(self, ref):
        ref.forfeit(self.to_move)
        if self.seats > 2:
            self.declare_draw()

    def time_out(self, seat, ref):
        self.late.append(seat)
        self.play(seat, "pass", ref)

    def view(self, seat):
        return {"late": self.late}


class Builder(Game[Literal["brick", "roll", "done"]]):
    """Lay bricks in secret, and take them back until you are done. A pause follows each turn."""

    to_move: int | None = 0
    bricks: Private[list[int]] = []
    turns: int = 0

    def setup(self, ref):
        self.bricks = [0] * self.seats
        ref.after(60, self.end_turn, label="Turn")

    def active(self):
        return [] if self.to_move is None else [self.to_move]

    def moves(self, seat):
        return ["brick", "roll", "done"]

    def play(self, seat, move, ref):
        if move == "done":
            ref.cancel(self.end_turn)
            self.end_turn(ref)
            return
        ref.undoable()
        self.bricks[seat] += 1 if move == "brick" else ref.roll(1)[0]
        ref.whisper(seat, move)

    def end_turn(self, ref):
        self.turns += 1
        if self.turns == 6:
            self.declare_scores(self.bricks)
        else:
            self.to_move = None
            ref.after(2, self.begin_turn, self.turns % self.seats)

    def begin_turn(self, seat, ref):
        self.to_move = seat
        ref.after(60, self.end_turn, label="Turn")

    def view(self, seat):
        return {"mine": None if seat is None else self.bricks[seat], "turns": self.turns}


class Plot(Game[Literal["gag", "ungag", "recruit", "end"]]):
    """Seats 0 and 1 have a channel of their own. Seat 0 can silence seat 2, or let it in."""

    seat_counts = (3, 4)

    def setup(self, ref):
        ref.channel("plot", [0, 1])

    def active(self):
        return [0]

    def moves(self, seat):
        return ["gag", "ungag", "recruit", "end"]

    def play(self, seat, move, ref):
        everyone = range(self.seats)
        if move == "end":
            self.declare_winner(0)
        elif move == "recruit":
            ref.channel("plot", [0, 2])
        else:
            ref.channel("table", everyone, [s for s in everyone if s != 2 or move == "ungag"])

    def view(self, seat):
        return None


class Cafe(Game[Literal["sip", "close", "bar"]], DropIn):
    """People come and go. Each is told a secret number, and may sip while they have company."""

    seat_counts = (3, 6)
    fewest_players = 2

    numbers: Private[dict[int, int]] = {}
    sips: int = 0
    came: int = 0
    went: int = 0

    def join(self, seat, ref):
        self.came += 1
        self.numbers[seat] = 1000 + ref.below(1_000_000)
        ref.whisper(seat, {"number": self.numbers[seat]})

    def leave(self, seat, ref):
        self.went += 1
        del self.numbers[seat]

    def active(self):
        return range(self.seats) if len(self.numbers) > 1 else []

    def moves(self, seat):
        return ["sip", "close", "bar"]

    def play(self, seat, move, ref):
        self.sips += 1
        if move == "close":
            self.declare_draw()
        elif move == "bar":
            ref.forfeit(max(self.numbers))

    def view(self, seat):
        return {"number": self.numbers.get(seat), "came": self.came, "went": self.went}


class Resting(OpenGame[int]):
    """Both may always move. After a 0, nobody waits for the mover."""

    def active(self):
        return [0, 1]

    def moves(self, seat):
        return [0, 1]

    def play(self, seat, move, ref):
        if move == 0:
            ref.excuse(seat)
