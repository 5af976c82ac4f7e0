from typing import Annotated, Any, TypeAlias

import msgspec
from msgspec import Meta, Struct

from turnhall import Game, IllegalMove, Referee, Seat

COMMAND_BYTES = 64 * 1024
# How many commands one client may be ahead of another, and still have their hashes compared.
WINDOW = 200

Digest: TypeAlias = Annotated[str, Meta(max_length=64)]


class Options(Struct, frozen=True):
    app: Annotated[
        str, Meta(max_length=64, title="App", description="Which game the clients are running.")
    ] = ""


class Command(Struct, tag="command"):
    """Something for every client to apply."""

    data: dict[str, Any]


class Hash(Struct, tag="hash"):
    """A hash of the sender's state once it had applied command `number`."""

    number: int
    hash: Digest


class Finish(Struct, tag="finish"):
    """The sender's game is over."""

    places: list[Annotated[int, Meta(ge=1, le=100)]] | None = None


Move: TypeAlias = Command | Hash | Finish


class Relayed(Struct, tag="command"):
    number: int
    seat: Seat
    data: dict[str, Any]


class Left(Struct, tag="left"):
    """A player has left. It has a command's number, so all clients apply it at one point."""

    number: int
    seat: Seat


class Desync(Struct, tag="desync"):
    """The hashes, by seat, differ after command `number`. They last agreed after `agreed`."""

    number: int
    agreed: int
    hashes: list[str | None]


class View(Struct):
    seed: int
    commands: int
    desync: Desync | None
    finished: list[Seat]


class Lockstep(Game[Move]):
    """A relay for games whose rules live in their clients.

    The server gives every seat the same seed, puts their commands in one order, and sends each to
    everyone. It knows nothing of what they mean, so these tables are played from a game's own
    client.
    """

    seat_counts = (2, 3, 4, 5, 6, 7, 8)
    lists_all_moves = False
    refereed = False

    options: Options = Options()
    seed: int = 0
    commands: int = 0
    # By command, the hashes that have not yet come from every seat.
    hashes: dict[int, list[str | None]] = {}
    agreed: int = -1
    desync: Desync | None = None
    finishes: dict[Seat, Finish] = {}

    def setup(self, ref: Referee) -> None:
        # The most that a JavaScript number holds exactly.
        self.seed = ref.below(2**53)

    def active(self) -> list[Seat]:
        return [seat for seat in range(self.seats) if seat not in self.out]

    def moves(self, seat: Seat) -> list[Move]:
        return [Command({}), Finish()]

    def check(self, seat: Seat, move: Move) -> None:
        match move:
            case Command() if len(msgspec.json.encode(move.data)) > COMMAND_BYTES:
                raise IllegalMove(f"A command can have up to {COMMAND_BYTES // 1024} KB.")
            case Hash() if not 0 <= move.number <= self.commands:
                raise IllegalMove(f"Give a number from 0, for the start, to {self.commands}.")
            case Finish(list(places)) if len(places) != self.seats:
                raise IllegalMove(f"Give a place for each of the {self.seats} seats, or none.")

    def play(self, seat: Seat, move: Move, ref: Referee) -> None:
        match move:
            case Command():
                self.commands += 1
                ref.announce(Relayed(self.commands, seat, move.data))
            case Hash():
                self.compare(seat, move, ref)
            case Finish():
                self.finishes[seat] = move
                self.end_if_finished()

    def leave(self, seat: Seat, ref: Referee) -> None:
        self.eliminate(seat)
        self.commands += 1
        ref.announce(Left(self.commands, seat))
        self.end_if_finished()

    def time_out(self, seat: Seat, ref: Referee) -> None:
        self.leave(seat, ref)

    def view(self, seat: Seat | None) -> View:
        return View(self.seed, self.commands, self.desync, sorted(self.finishes))

    def compare(self, seat: Seat, report: Hash, ref: Referee) -> None:
        """Compare a seat's hash with the others', and announce a desync if they differ.

        Once there is a desync, only a report that could show an earlier one matters.
        """
        number = report.number
        if number <= self.agreed or (self.desync and number >= self.desync.number):
            return
        hashes = self.hashes.setdefault(number, [None] * self.seats)
        hashes[seat] = report.hash
        if len(set(hashes) - {None}) > 1:
            self.desync = Desync(number, self.agreed, self.hashes.pop(number))
            ref.announce(self.desync)
        elif all(hashes[other] is not None for other in self.active()):
            self.agreed = number
        pending = sorted(waiting for waiting in self.hashes if waiting > self.agreed)
        self.hashes = {waiting: self.hashes[waiting] for waiting in pending[-WINDOW:]}

    def end_if_finished(self) -> None:
        """End the match once all have finished. The clients' places count only if all agree."""
        if any(seat not in self.finishes for seat in self.active()):
            return
        claims = [finish.places for finish in self.finishes.values()]
        if any(places != claims[0] for places in claims):
            self.declare_places([1] * self.seats, reason="disputed")
        elif claims:
            self.declare_places(claims[0] or [1] * self.seats, reason="finished")
        else:
            self.declare_places([1] * self.seats, reason="abandoned")
