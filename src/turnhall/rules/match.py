"""A match to play from Python, with no server."""

import math
import os
from collections.abc import Iterable, Mapping
from copy import deepcopy
from typing import Any, Self

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from turnhall.rules.entry import Entry, method_of
from turnhall.rules.errors import BadOptions, IllegalMove
from turnhall.rules.game import Game
from turnhall.rules.native import native, to_json
from turnhall.rules.outcome import Outcome, Seat
from turnhall.rules.position import Position
from turnhall.rules.rulebook import NoOptions, rulebook
from turnhall.rules.self_play import first_joins, timers_within

SEED_BYTES = 32


class Pending(Struct, frozen=True):
    """A timer that has yet to run. A deadline has a `seat`, and its method is `time_out`."""

    method: str
    left: float
    label: str | None
    seat: Seat | None


class Observation(Struct, frozen=True):
    """All that a bot is told when it must move. `game` is the game's class."""

    game: type[Game[Any]]
    options: Any
    seat: Seat
    view: Any
    moves: list[Any]
    # The free chairs of a `DropIn` match.
    empty: tuple[Seat, ...] = ()


def observe(position: Position, seat: Seat) -> Observation:
    def look(game: Game[Any]) -> Observation:
        options = getattr(game, "options", NoOptions())
        view, moves = game.view(seat), _moves(position, seat)
        return Observation(type(game), options, seat, view, moves, position.arranged.empty)

    return position.ask(look)


class Match:
    """A match to play from Python, made of options, a seed and a log.

    Whatever it returns is a copy. The match itself can be copied and pickled.
    """

    def __init__(
        self,
        game: type[Game[Any]],
        options: Mapping[str, Any] | Struct | None = None,
        seats: int | None = None,
        seed: int | str | bytes | None = None,
        players: int | None = None,
    ) -> None:
        """In a `DropIn` game, `players` sit down in the first chairs. By default, in them all."""
        # First, since unpickling it loads the file that defines the game and its options.
        self._rules = rules = rulebook(game)
        self.game = game
        self.options: Any = rules.read_options(options)
        self.seats = rules.read_seats(seats)
        self.seed = _read_seed(native(seed))
        self.log: list[Entry] = []
        self._position = Position.start(rules, self.options, self.seats, self.seed)
        # The seconds since the last entry, while a timer is pending.
        self._waited = 0.0
        # How long that was before each entry, but a timer's own. It decides the order of timers.
        self.waits: list[float] = []
        if players is not None and not (rules.is_drop_in and players in range(self.seats + 1)):
            raise BadOptions(
                f"`players` is for a DropIn game, and goes from 0 to its seats, not {players!r}."
            )
        for position in first_joins(self._position, players):
            self._arrive(position)
        self._first_joins = len(self.log)

    def __copy__(self) -> Self:
        return deepcopy(self)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = memo[id(self)] = object.__new__(type(self))
        memo.setdefault(id(self.log), list(self.log))  # An entry never changes.
        memo.setdefault(id(self.waits), list(self.waits))
        vars(twin).update(deepcopy(vars(self), memo))
        return twin

    @property
    def active(self) -> list[Seat]:
        return list(self._position.active)

    @property
    def outcome(self) -> Outcome | None:
        outcome = self._position.outcome
        return outcome and msgspec.json.decode(msgspec.json.encode(outcome), type=Outcome)

    @property
    def ply(self) -> int:
        """How many entries have been played and not taken back."""
        return self._position.ply

    @property
    def state(self) -> Any:
        """The true state, secrets included, for an author's own tests."""
        return self._position.ask(lambda game: game)

    @property
    def timers(self) -> list[Pending]:
        """The pending timers and deadlines, soonest first, secret ones included."""
        arranged = self._position.arranged
        now = arranged.time + self._waited
        return [
            Pending(
                method_of(timer.entry), round(max(0.0, timer.due - now), 6), timer.label, timer.seat
            )
            for timer in arranged.timers
        ]

    @property
    def empty(self) -> list[Seat]:
        """The free chairs of a `DropIn` match."""
        return list(self._position.arranged.empty)

    @property
    def excused(self) -> list[Seat]:
        """The active seats that nobody waits for."""
        return list(self._position.arranged.excused)

    @property
    def seat_names(self) -> dict[Seat, str]:
        return {named.seat: named.name for named in self._position.arranged.names}

    @property
    def channels(self) -> dict[str, tuple[list[Seat], list[Seat]]]:
        """For each channel that the rules have defined, who hears it and who may speak there."""
        return {c.name: ([*c.hear], [*c.speak]) for c in self._position.arranged.channels}

    def moves(self, seat: Seat) -> list[Any]:
        """The legal moves of a seat: none unless it is active."""
        return _moves(self._position, self._seat(seat))

    def view(self, seat: Seat | None) -> Any:
        viewer = None if seat is None else self._seat(seat)
        return self._position.ask(lambda game: game.view(viewer))

    def events(self, seat: Seat | None) -> list[Any]:
        """What this seat was told of the newest entry, as plain JSON values."""
        events = self._position.events
        return [msgspec.json.decode(event) for hearer, event in events if hearer in (None, seat)]

    def observe(self, seat: Seat) -> Observation:
        return observe(self._position, self._seat(seat))

    def play(self, seat: Seat, move: Any) -> None:
        """Make a move, or raise `IllegalMove` or `RulesError` and change nothing."""
        try:
            text = to_json(move)
        except (TypeError, ValueError, RecursionError) as error:
            raise IllegalMove(f"That is not a move of {self.game.name}: {error}.") from None
        self._enter(Entry("move", seat, Raw(text)))

    def tick(self) -> None:
        self._enter(Entry("tick"))

    def skip(self) -> None:
        """Do what a table does in a `SkipsBots` game once only bots are active."""
        self._enter(Entry("skip"))

    def wait(self, seconds: float) -> None:
        """Let time pass. Each timer that comes due makes its entry, in order."""
        left = native(seconds)
        if type(left) not in (int, float) or not 0 <= left < math.inf:
            raise ValueError(f"Expected a number of seconds from 0, not {seconds!r}.")
        waited = self._waited + left
        for position, since in timers_within(self._position, waited):
            self._arrive(position)
            waited = since
        self._waited = waited if self._position.arranged.timers else 0.0

    def join(self, seat: Seat | None = None) -> Seat:
        """Seat someone at a `DropIn` match, in this chair or else the first that is empty."""
        if seat is None:
            if not self.empty:
                raise IllegalMove("There is no empty chair.")
            seat = self.empty[0]
        self._enter(Entry("join", seat))
        return seat

    def leave(self, seat: Seat) -> None:
        """The player goes away. In a `DropIn` match, the chair is then free."""
        self._enter(Entry("abandon", seat))

    def resign(self, seat: Seat) -> None:
        self._enter(Entry("resign", seat))

    def time_out(self, seat: Seat) -> None:
        self._enter(Entry("timeout", seat))

    def take_back(self, seat: Seat) -> None:
        """Undo this seat's last move, and every move since."""
        self._enter(Entry("takeback", seat))

    def replay(self, log: Iterable[Entry]) -> None:
        """Play the entries of another match that had the same options, seats and seed.

        A whole `DropIn` log has its own joins, which take the place of those of a new match.
        """
        if self._first_joins and len(self.log) == self._first_joins:
            self._position = Position.start(self._rules, self.options, self.seats, self.seed)
            self.log, self.waits, self._waited, self._first_joins = [], [], 0.0, 0
        for entry in log:
            self._enter(entry)

    def _enter(self, entry: Entry) -> None:
        entry = replace(entry, seat=native(entry.seat))
        if not (entry.seat is None or type(entry.seat) is int):
            raise IllegalMove(f"A seat is a whole number, not {entry.seat!r}.")
        self._arrive(self._position.after(entry, self._waited), self._waited)

    def _arrive(self, position: Position, waited: float = 0.0) -> None:
        assert position.entry
        self._position, self._waited = position, 0.0
        self.log.append(position.entry)
        self.waits.append(waited)

    def _seat(self, seat: Seat) -> Seat:
        seat = native(seat)
        if type(seat) is not int or not 0 <= seat < self.seats:
            raise ValueError(f"Expected a seat from 0 to {self.seats - 1}, not {seat!r}.")
        return seat


def _moves(position: Position, seat: Seat) -> list[Any]:
    return position.rules.read_moves(position.moves.get(seat, b"[]"))


def _read_seed(seed: int | str | bytes | None) -> bytes:
    if seed is None:
        return os.urandom(SEED_BYTES)
    try:
        if isinstance(seed, bytes):
            seed = int.from_bytes(seed, "big")
        return (int(seed, 16) if isinstance(seed, str) else seed).to_bytes(SEED_BYTES, "big")
    except (ValueError, OverflowError, AttributeError):
        raise ValueError(
            "A seed is a whole number from 0 to 2**256 - 1, or that number in hex or as bytes."
        ) from None
