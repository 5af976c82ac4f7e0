"""Games that exercise a table. `tests.rules.games` has more."""

from msgspec import Struct

from turnhall import Game, OpenGame


class Secrets(Game[int]):
    """Each seat is dealt a number that only it may see. Move 1 ends the match."""

    seat_counts = (2, 3)

    numbers: list[int] = []
    to_move: int = 0

    def setup(self, ref):
        self.numbers = [10**12 + ref.below(10**12) for _ in range(self.seats)]
        for seat, number in enumerate(self.numbers):
            ref.whisper(seat, {"dealt": number})

    def active(self):
        return [self.to_move]

    def moves(self, seat):
        return [0, 1, 2]

    def play(self, seat, move, ref):
        ref.whisper(seat, {"still": self.numbers[seat]})
        ref.announce({"moved": seat})
        self.to_move = (seat + 1) % self.seats
        if move == 1:
            self.declare_winner(seat)
        if move == 2:
            raise ValueError(self.numbers)

    def view(self, seat):
        return {"mine": None if seat is None else self.numbers[seat]}


class Sealed(Secrets):
    open_record = False


class Tally(Game[int]):
    """Everyone moves whenever they like, and the order is kept."""

    seat_counts = (2, 1, 3, 20)

    said: list[list[int]] = []

    def setup(self, ref):
        self.said = [[] for _ in range(self.seats)]

    def active(self):
        return range(self.seats)

    def moves(self, seat):
        return range(1000)

    def play(self, seat, move, ref):
        self.said[seat].append(move)
        ref.announce([seat, move])

    def view(self, seat):
        return self.said


class Rounds(Game[int]):
    """Both choose in secret, and the pair is revealed, for ever."""

    chosen: tuple[int | None, int | None] = (None, None)
    revealed: int = 0
    last: tuple[int | None, int | None] = (None, None)

    def active(self):
        return [seat for seat in (0, 1) if self.chosen[seat] is None]

    def moves(self, seat):
        return [7001, 7002]

    def play(self, seat, move, ref):
        self.chosen = (move, self.chosen[1]) if seat == 0 else (self.chosen[0], move)
        if None not in self.chosen:
            self.last, self.chosen, self.revealed = self.chosen, (None, None), self.revealed + 1

    def view(self, seat):
        return {"revealed": self.revealed, "last": self.last}


class Patient(OpenGame[int]):
    """A player who runs out of time just loses their turn. Move 1 keeps the turn."""

    def moves(self, seat):
        return [0, 1]

    def play(self, seat, move, ref):
        self.to_move = seat if move else 1 - seat

    def time_out(self, seat, ref):
        self.to_move = 1 - seat


class Bulk(Struct, frozen=True):
    size: int = 100_000


class Bulky(OpenGame[int]):
    """Its view is 100 KB."""

    options: Bulk = Bulk()
    count: int = 0

    def moves(self, seat):
        return [0]

    def play(self, seat, move, ref):
        self.count += 1

    def view(self, seat):
        return {"count": self.count, "filler": "x" * self.options.size}


class Stuck(OpenGame[int]):
    """Fails on every move."""

    def moves(self, seat):
        return [0]

    def play(self, seat, move, ref):
        raise KeyError(move)


class StuckTicking(Stuck):
    tick_seconds = 0.1

    def tick(self, ref):
        raise KeyError("tick")
