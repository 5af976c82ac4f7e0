"""A match at one point in its log, and the one way from each point to the next."""

from collections.abc import Callable, Iterable, Sequence
from hashlib import blake2b
from itertools import filterfalse
from typing import Any, TypeAlias, TypeVar, TypeVarTuple

import msgspec
from msgspec import Raw, Struct

from turnhall.rules.applying import REASONS, Forfeit, apply, check_move
from turnhall.rules.entry import Entry
from turnhall.rules.errors import IllegalMove, RulesError
from turnhall.rules.game import Game
from turnhall.rules.outcome import Outcome, Seat
from turnhall.rules.referee import Event, Referee
from turnhall.rules.rulebook import Rulebook
from turnhall.rules.watchdog import Overrun, watched

TAKEBACK_DEPTH = 16

T = TypeVar("T")
Args = TypeVarTuple("Args")
# A state, and the chain of those before it. Each position shares the last one's.
_States: TypeAlias = "tuple[bytes, _States] | None"

_pack = msgspec.msgpack.Encoder().encode
_json = msgspec.json.Encoder().encode
_split = msgspec.json.Decoder(list[Raw]).decode


class Snapshot(Struct, frozen=True, array_like=True, gc=False):
    """A position in a form that can be stored or sent. `Position.resume` takes it back."""

    state: bytes
    length: int = 0
    ply: int = 0
    forfeits: tuple[Forfeit, ...] = ()
    departed: tuple[Seat, ...] = ()
    # The mover and the state before it, for each move that could be taken back.
    undo: tuple[tuple[Seat, bytes], ...] = ()


class Position(Struct, eq=False, gc=False):
    """Never changes: `after` gives the next one, so a refused or failed entry leaves no trace.

    Views and moves are encoded as the position is made. One that exists can always be shown.
    """

    rules: Rulebook
    seed: bytes
    # How many entries the log has, and how many of them have not been taken back.
    length: int = 0
    ply: int = 0
    # The entry that led here, and what it told.
    entry: Entry | None = None
    events: Sequence[Event] = ()
    forfeits: tuple[Forfeit, ...] = ()
    # The seats whose players have gone, for a bot to play on.
    departed: tuple[Seat, ...] = ()
    # Who made each move that could be taken back, oldest first, and the states before them.
    undo_seats: tuple[Seat, ...] = ()
    _undo_states: _States = None

    # The rest is read from the game, by `_read`.
    state: bytes = b""
    seats: int = 0
    outcome: Outcome | None = None
    out: tuple[Seat, ...] = ()
    # The seats whose own players have no more part in the match.
    gone: tuple[Seat, ...] = ()
    active: tuple[Seat, ...] = ()
    # The active seats that have a move to make.
    able: tuple[Seat, ...] = ()
    moves: dict[Seat, Raw] = {}
    # One for everyone, or each seat's and then a spectator's.
    views: Sequence[bytes] = ()
    _legal: dict[Seat, list[Any]] = {}
    # The copy that proved the round trip. The next entry is played on it.
    _spare: Game[Any] | None = None

    @staticmethod
    def start(rules: Rulebook, options: Struct, seats: int, seed: bytes) -> "Position":
        def set_up() -> Position:
            game, ref = rules.blank(options, seats), Referee(seed, 0)
            game.setup(ref)
            _check_teams(game, seats)
            return Position(rules, seed, events=ref.events)._read(game, _pack(game), seats)

        return guarded(set_up)

    @staticmethod
    def resume(rules: Rulebook, seed: bytes, snapshot: Snapshot) -> "Position":
        def load() -> Position:
            position = Position(rules, seed, snapshot.length, snapshot.ply)
            position.forfeits, position.departed = snapshot.forfeits, snapshot.departed
            position.undo_seats = tuple(seat for seat, _ in snapshot.undo)
            position._undo_states = _chain(state for _, state in snapshot.undo)
            game = rules.unpack(snapshot.state)
            return position._read(game, snapshot.state, game.seats)

        return guarded(load)

    def __deepcopy__(self, memo: object) -> "Position":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        arrival = {"entry": self.entry, "events": self.events}
        return Position.resume, (self.rules, self.seed, self.snapshot), (None, arrival)

    def __repr__(self) -> str:
        """Leaves out the fields, since they are secret and this may reach a log."""
        return f"<Position of {self.rules.game.name} after entry {self.length}>"

    @property
    def snapshot(self) -> Snapshot:
        states = _newest(self._undo_states, len(self.undo_seats))
        undo = tuple(zip(self.undo_seats, states, strict=True))
        return Snapshot(self.state, self.length, self.ply, self.forfeits, self.departed, undo)

    @property
    def digest(self) -> bytes:
        """A short hash of the state, by which a replay is checked."""
        return blake2b(self.state, digest_size=8).digest()

    @property
    def revision(self) -> int:
        """The revision of the rules whose shape the state has."""
        return self.rules.game.revision

    def view(self, seat: Seat | None) -> Raw:
        """What this seat may know, as JSON."""
        return view_of(self.views, seat)

    def listed(self, seat: Seat) -> list[Raw]:
        """Each of this seat's moves, as JSON."""
        return _split(self.moves.get(seat, b"[]"))

    def movers(self) -> list[Seat]:
        """The active seats that have a move listed."""
        return [seat for seat, legal in self._legal.items() if legal]

    def ask(self, question: Callable[[Game[Any]], T]) -> T:
        """Put a question to a private copy of the state."""
        return guarded(lambda: question(self.rules.unpack(self.state)))

    def peek(self, question: Callable[[Game[Any]], T]) -> T:
        """Like `ask`, but with no new copy. The answer must hold no part of the state."""
        return guarded(self._peek, question)

    def in_play(self, seat: Seat) -> bool:
        """Whether this seat's own player still has a part in the match."""
        return 0 <= seat < self.seats and not (self.outcome or seat in self.gone)

    def last_mover(self, seats: Sequence[Seat]) -> Seat | None:
        """Which of these seats made the newest move that could be taken back."""
        return next((seat for seat in reversed(self.undo_seats) if seat in seats), None)

    def can_take_back(self, seat: Seat) -> bool:
        return self.in_play(seat) and seat in self.undo_seats

    def after(self, entry: Entry) -> "Position":
        """The position that this entry leads to. Raises `IllegalMove` or `RulesError`."""
        if self.outcome:
            raise IllegalMove("The match is over.")
        kind, seat = entry.kind, entry.seat
        if kind == "move":
            if seat not in self.active:
                raise IllegalMove("It is not your turn.")
            return guarded(self._after_move, seat, entry.move)
        if kind == "takeback":
            if seat is None or not self.can_take_back(seat):
                raise IllegalMove("There is no move that can be taken back.")
            return self._after_takeback(entry)
        if kind == "tick" and self.rules.game.tick_seconds is None:
            raise IllegalMove("This game does not tick.")
        if kind == "abandon" and seat is None:
            if not self.gone:
                raise IllegalMove("Every seat is still in play.")
        elif kind in REASONS and (seat is None or not self.in_play(seat)):
            raise IllegalMove("That seat is not in play.")
        return guarded(self._after_ruling, entry)

    def _peek(self, question: Callable[[Game[Any]], T]) -> T:
        game, self._spare = self._spare or self.rules.unpack(self.state), None
        answer = question(game)
        if _pack(game) == self.state:
            self._spare = game
        return answer

    def _after_move(self, seat: Seat, text: Raw) -> "Position":
        rules, length = self.rules, self.length + 1
        game, self._spare = self._spare or rules.unpack(self.state), None
        ref = Referee(self.seed, length)
        try:
            move = rules.read_move(text)
            entry = Entry("move", seat, Raw(_json(move)))
            check_move(rules, game, seat, move, self._legal[seat])
            forfeits = apply(game, "move", seat, move, ref, self.forfeits, self.out)
        except IllegalMove as refusal:
            raise _Refused(refusal) from None
        after = Position(
            rules, self.seed, length, self.ply + 1, entry, ref.events, forfeits, self.departed
        )
        if ref.forfeits:
            after._note_departures()
        elif rules.allows_takebacks and not ref.used_chance:
            earlier = self._undo_states
            if length % TAKEBACK_DEPTH == 0:
                earlier = _chain(_newest(earlier, len(self.undo_seats)))
            after.undo_seats = self.undo_seats[1 - TAKEBACK_DEPTH :] + (seat,)  # noqa: RUF005
            after._undo_states = self.state, earlier
        return after._read(game, _pack(game), self.seats)

    def _after_ruling(self, entry: Entry) -> "Position":
        """Any entry but a move or a takeback."""
        rules, length, seat = self.rules, self.length + 1, entry.seat
        game, self._spare = self._spare or rules.unpack(self.state), None
        ref, departed = Referee(self.seed, length), self.departed
        if entry.kind in ("resign", "abandon"):
            if seat is None:
                # Every person has left, so the sides that are still playing place ahead of them.
                ref.forfeits += departed
            else:
                departed += (seat,)
        forfeits = apply(game, entry.kind, seat, None, ref, self.forfeits, self.out)
        after = Position(
            rules, self.seed, length, self.ply + 1, entry, ref.events, forfeits, departed
        )
        if ref.forfeits:
            after._note_departures()
        return after._read(game, _pack(game), self.seats)

    def _after_takeback(self, entry: Entry) -> "Position":
        undo = self.snapshot.undo
        keep = max(at for at, (mover, _) in enumerate(undo) if mover == entry.seat)
        counts = self.length + 1, self.ply - (len(undo) - keep)
        earlier = Snapshot(undo[keep][1], *counts, self.forfeits, self.departed, undo[:keep])
        after = Position.resume(self.rules, self.seed, earlier)
        after.entry = entry
        return after

    def _note_departures(self) -> None:
        """The player of a seat that forfeits has no more part in the match."""
        self.departed = tuple(dict.fromkeys((*self.departed, *(f.seat for f in self.forfeits))))

    def _read(self, game: Game[Any], state: bytes, seats: int) -> "Position":
        """Finish a new position: check the state, and ask the rules all that will be shown."""
        self.state, self.seats = state, seats
        if game.seats != seats or game.outcome:
            _check_seats(game, seats)
            self.outcome = game.outcome
        self._spare = spare = self.rules.unpack(state)
        if spare != game:
            raise _does_not_load(game, spare)
        if game.out or self.departed:
            self.out = tuple(game.out)
            self.gone = self.out + self.departed
        if not game.outcome:
            self.active = self.able = _active(game)
            for seat in self.active:
                legal = game.moves(seat)
                self._legal[seat] = legal = (
                    [*legal] if type(legal) is list else _list(legal, "moves")
                )
                self.moves[seat] = Raw(_json(legal))
                if not legal and game.lists_all_moves:
                    self.able = tuple(other for other in self.able if other != seat)
        if self.rules.has_one_view:
            self.views = [_json(game)]
        else:
            self.views = _views(game)
        if not (self.able or game.outcome or game.tick_seconds):
            raise ValueError("no active seat has a move, and no result has been declared")
        return self


def view_of(views: Sequence[bytes], seat: Seat | None) -> Raw:
    """Pick one seat's out of a position's `views`, or with None a spectator's."""
    return Raw(views[-1 if seat is None or len(views) == 1 else seat])


class _Refused(Exception):
    """Carries a move's `IllegalMove` past the guard. One raised anywhere else is a fault."""


def guarded(function: Callable[[*Args], T], *args: *Args) -> T:
    """Call the author's code. Whatever goes wrong in it becomes a `RulesError`."""
    try:
        return watched(function, *args)
    except _Refused as refused:
        raise refused.args[0] from None
    except (Exception, SystemExit, Overrun) as fault:
        raise RulesError from fault


def _chain(oldest_first: Iterable[bytes]) -> _States:
    chain: _States = None
    for state in oldest_first:
        chain = state, chain
    return chain


def _newest(chain: _States, count: int) -> list[bytes]:
    """The newest states of a chain, oldest first."""
    states: list[bytes] = []
    while chain and len(states) < count:
        state, chain = chain
        states.append(state)
    return states[::-1]


def _views(game: Game[Any]) -> list[bytes]:
    return [_json(game.view(seat)) for seat in (*range(game.seats), None)]


def _does_not_load(game: Game[Any], copy: Game[Any]) -> TypeError:
    changed = [f for f in game.__struct_fields__ if getattr(copy, f) != getattr(game, f)]
    return TypeError(f"{', '.join(changed)} would not load as stored: check the declared type")


def _check_seats(game: Game[Any], seats: int) -> None:
    if game.seats != seats:
        raise ValueError("seats cannot change: call eliminate(seat) to take one out of play")
    if game.outcome and len(game.outcome.places) not in (0, seats):
        raise ValueError("an outcome needs a place for each seat: call declare_places")


def _check_teams(game: Game[Any], seats: int) -> None:
    _check_seats(game, seats)
    teams = _list(game.teams(), "teams")
    if len(teams) != seats or any(isinstance(t, list | tuple | set | range) for t in teams):
        raise ValueError(
            f"teams() must give a team's number for each of {seats} seats, "
            f"as in [0, 1, 0, 1], not {teams!r:.60}"
        )


def _list(answer: Iterable[T], method: str) -> list[T]:
    if not isinstance(answer, Iterable):
        raise TypeError(f"{method}() must return a list, even of one item, not {answer!r:.60}")
    return list(answer)


def _active(game: Game[Any]) -> tuple[Seat, ...]:
    answer = game.active()
    seats = tuple(answer if type(answer) is list else _list(answer, "active"))
    for seat in seats:
        if type(seat) is not int or not 0 <= seat < game.seats:
            raise ValueError(f"active() gave {seat!r}, which is not one of {game.seats} seats")
    if len(seats) > 1 or game.out:
        return _without(seats, game.out)
    return seats


def _without(seats: Iterable[Seat], out: Sequence[Seat]) -> tuple[Seat, ...]:
    return tuple(filterfalse(out.__contains__, dict.fromkeys(seats)))
