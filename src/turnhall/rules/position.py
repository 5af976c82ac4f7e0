"""A match at one point in its log, and the one way from each point to the next."""

from collections.abc import Callable, Iterable, Sequence
from hashlib import blake2b
from typing import Any, TypeVar, TypeVarTuple

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from turnhall.rules.entry import Entry
from turnhall.rules.errors import IllegalMove, RulesError
from turnhall.rules.forfeits import Forfeit, settle
from turnhall.rules.game import NOT_LEGAL, Game
from turnhall.rules.outcome import Outcome, Seat
from turnhall.rules.referee import Event, Referee
from turnhall.rules.rulebook import Rulebook
from turnhall.rules.watchdog import Overrun, watched

TAKEBACK_DEPTH = 16

T = TypeVar("T")
Args = TypeVarTuple("Args")

_pack = msgspec.msgpack.Encoder().encode
_json = msgspec.json.Encoder().encode
_split = msgspec.json.Decoder(list[Raw]).decode
_REASONS = {"resign": "resigned", "abandon": "abandoned", "timeout": "timeout"}


class Snapshot(Struct, frozen=True, array_like=True, gc=False):
    """All that a position is made from, given its rules and seed."""

    state: bytes
    # How many entries the log has, and how many of them have not been taken back.
    length: int = 0
    ply: int = 0
    forfeits: tuple[Forfeit, ...] = ()
    # The seats whose players have gone, for a bot to play on.
    departed: tuple[Seat, ...] = ()
    # The mover and the state before it, for each move that could be taken back.
    undo: tuple[tuple[Seat, bytes], ...] = ()


class Position:
    """Never changes: `after` gives the next one, so a refused or failed entry leaves no trace.

    Views and moves are encoded as the position is made. One that exists can always be shown.
    """

    __slots__ = (
        "_legal",
        "_spare",
        "able",
        "active",
        "entry",
        "events",
        "gone",
        "moves",
        "out",
        "outcome",
        "rules",
        "seats",
        "seed",
        "snapshot",
        "views",
    )

    def __init__(
        self,
        rules: Rulebook,
        seed: bytes,
        snapshot: Snapshot,
        game: Game[Any],
        entry: Entry | None = None,
        events: Sequence[Event] = (),
    ) -> None:
        self.rules = rules
        self.seed = seed
        self.snapshot = snapshot
        self.entry = entry
        self.events = events
        # The copy that proves the round trip is the one that the next entry is played on.
        self._spare: Game[Any] | None = _round_trip(rules, game, snapshot.state)
        self.seats = game.seats
        self.out = tuple(game.out)
        # The seats whose own players have no more part in the match.
        self.gone = self.out + snapshot.departed
        self.outcome: Outcome | None = game.outcome
        self.active = () if game.outcome else _active(game)
        self._legal: dict[Seat, list[Any]] = {}
        self.moves: dict[Seat, Raw] = {}
        # The active seats that have a move to make.
        self.able: list[Seat] = []
        for seat in self.active:
            legal = self._legal[seat] = _listed(game.moves(seat), "moves")
            self.moves[seat] = Raw(_json(legal))
            if legal or not game.lists_all_moves:
                self.able.append(seat)
        if rules.has_one_view:
            self.views: Sequence[bytes] = [_json(game)]
        else:
            self.views = [_json(game.view(seat)) for seat in (*range(game.seats), None)]
        if not (self.able or game.outcome or game.tick_seconds):
            raise ValueError("no active seat has a move, and no result has been declared")

    @classmethod
    def start(cls, rules: Rulebook, options: Struct, seats: int, seed: bytes) -> "Position":
        def set_up() -> Position:
            game, ref = rules.blank(options, seats), Referee(seed, 0)
            game.setup(ref)
            _check_seats(game, seats)
            _check_teams(game)
            return cls(rules, seed, Snapshot(_pack(game)), game, None, ref.events)

        return guarded(set_up)

    @classmethod
    def resume(cls, rules: Rulebook, seed: bytes, snapshot: Snapshot) -> "Position":
        return guarded(lambda: cls(rules, seed, snapshot, rules.unpack(snapshot.state)))

    def __deepcopy__(self, memo: object) -> "Position":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        arrival = {"entry": self.entry, "events": self.events}
        return Position.resume, (self.rules, self.seed, self.snapshot), (None, arrival)

    @property
    def digest(self) -> bytes:
        """A short hash of the state, by which a replay is checked."""
        return blake2b(self.snapshot.state, digest_size=8).digest()

    @property
    def revision(self) -> int:
        """Of the rules whose shape the state has."""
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
        return guarded(lambda: question(self.rules.unpack(self.snapshot.state)))

    def in_play(self, seat: Seat) -> bool:
        """Whether this seat's own player still has a part in the match."""
        return 0 <= seat < self.seats and not (self.outcome or seat in self.gone)

    def last_mover(self, seats: Sequence[Seat]) -> Seat | None:
        """Which of these seats made the newest move that could be taken back."""
        for mover, _ in reversed(self.snapshot.undo):
            if mover in seats:
                return mover
        return None

    def can_take_back(self, seat: Seat) -> bool:
        return self.in_play(seat) and self.last_mover([seat]) is not None

    def after(self, entry: Entry) -> "Position":
        """The position that this entry leads to. Raises `IllegalMove` or `RulesError`."""
        if self.outcome:
            raise IllegalMove("The match is over.")
        seat = entry.seat
        if entry.kind == "move":
            if seat is None or seat not in self.active:
                raise IllegalMove("It is not your turn.")
            return guarded(self._after_move, seat, entry.move)
        if entry.kind == "takeback":
            if seat is None or not self.can_take_back(seat):
                raise IllegalMove("There is no move that can be taken back.")
            return guarded(self._after_takeback, entry)
        if entry.kind == "tick" and self.rules.game.tick_seconds is None:
            raise IllegalMove("This game does not tick.")
        if entry.kind == "abandon" and seat is None:
            if not self.gone:
                raise IllegalMove("Every seat is still in play.")
        elif entry.kind in _REASONS and (seat is None or not self.in_play(seat)):
            raise IllegalMove("That seat is not in play.")
        return guarded(self._after_ruling, entry)

    def _after_move(self, seat: Seat, text: Raw) -> "Position":
        before = self.snapshot
        try:
            move = self.rules.read_move(text)
            if not (self.rules.has_own_check or self._is_listed(seat, move)):
                raise IllegalMove(NOT_LEGAL)
            entry = Entry("move", seat, Raw(_json(move)))
            game, ref = self._copy(), Referee(self.seed, before.length + 1)
            if self.rules.has_own_check:
                check_move(game, seat, move)
            game.play(seat, move, ref)
        except IllegalMove as refusal:
            raise _Refused(refusal) from None
        if self.rules.allows_takebacks and not (ref.used_chance or ref.forfeits):
            undo = (*before.undo[1 - TAKEBACK_DEPTH :], (seat, before.state))
            return self._next(entry, game, ref, undo)
        return self._next(entry, game, ref)

    def _is_listed(self, seat: Seat, move: Any) -> bool:
        # Decoded, the list is what players were offered: a [1, 2] in it has become (1, 2).
        return move in self._legal[seat] or move in self.rules.read_moves(self.moves[seat])

    def _after_ruling(self, entry: Entry) -> "Position":
        game, ref = self._copy(), Referee(self.seed, self.snapshot.length + 1)
        match entry.kind, entry.seat:
            case "tick", _:
                game.tick(ref)
            case "draw", _:
                game.declare_draw(reason="agreed")
            case "abort", _:
                game.outcome = Outcome([], "aborted")
            case "abandon", None:
                _call_off(game, ref, self.snapshot)
            case "timeout", int(seat):
                game.time_out(seat, ref)
            case _, int(seat):
                game.leave(seat, ref)
        if game.outcome and game.outcome.reason is None:
            game.outcome = replace(game.outcome, reason=_REASONS.get(entry.kind))
        return self._next(entry, game, ref)

    def _after_takeback(self, entry: Entry) -> "Position":
        before = self.snapshot
        keep = max(i for i, (mover, _) in enumerate(before.undo) if mover == entry.seat)
        snapshot = replace(
            before,
            state=before.undo[keep][1],
            length=before.length + 1,
            ply=before.ply - (len(before.undo) - keep),
            undo=before.undo[:keep],
        )
        return Position(self.rules, self.seed, snapshot, self.rules.unpack(snapshot.state), entry)

    def _next(
        self,
        entry: Entry,
        game: Game[Any],
        ref: Referee,
        undo: tuple[tuple[Seat, bytes], ...] = (),
    ) -> "Position":
        before = self.snapshot
        forfeits, departed = before.forfeits, before.departed
        if entry.kind in ("resign", "abandon") and entry.seat is not None:
            departed += (entry.seat,)
        _check_seats(game, self.seats)
        for seat in ref.forfeits:
            if seat not in range(self.seats):
                raise ValueError(f"ref.forfeit needs a seat below {self.seats}, not {seat!r}")
            if seat not in self.out:
                forfeits += (Forfeit(seat, _REASONS.get(entry.kind, "resigned")),)
                departed += () if seat in departed else (seat,)
        if forfeits:
            settle(game, forfeits)
        snapshot = Snapshot(
            _pack(game), before.length + 1, before.ply + 1, forfeits, departed, undo
        )
        return Position(self.rules, self.seed, snapshot, game, entry, ref.events)

    def _copy(self) -> Game[Any]:
        spare, self._spare = self._spare, None
        return self.rules.unpack(self.snapshot.state) if spare is None else spare


def view_of(views: Sequence[bytes], seat: Seat | None) -> Raw:
    """`views` has one for everyone, or each seat's and then a spectator's."""
    return Raw(views[-1 if seat is None or len(views) == 1 else seat])


def check_move(game: Game[Any], seat: Seat, move: Any) -> None:
    """Call the game's own `check`. One that returned False would otherwise let every move in."""
    check: Callable[[Seat, Any], object] = game.check
    if (answer := check(seat, move)) is not None:
        raise TypeError(
            f"check() returned {answer!r:.60}. It must return nothing, "
            'and refuse a move with raise IllegalMove("why")'
        )


def _call_off(game: Game[Any], ref: Referee, snapshot: Snapshot) -> None:
    """End a match that every person has left. The sides still playing place ahead of them."""
    forfeits = snapshot.forfeits
    for seat in snapshot.departed:
        ref.forfeit(seat)
    game.declare_draw(reason=forfeits[-1].reason if forfeits else None)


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


def _round_trip(rules: Rulebook, game: Game[Any], state: bytes) -> Game[Any]:
    copy = rules.unpack(state)
    if copy != game:
        changed = [f for f in game.__struct_fields__ if getattr(copy, f) != getattr(game, f)]
        raise TypeError(f"{', '.join(changed)} would not load as stored: check the declared type")
    return copy


def _check_seats(game: Game[Any], seats: int) -> None:
    if game.seats != seats:
        raise ValueError("seats cannot change: call eliminate(seat) to take one out of play")
    if game.outcome and len(game.outcome.places) not in (0, seats):
        raise ValueError("an outcome needs a place for each seat: call declare_places")


def _check_teams(game: Game[Any]) -> None:
    teams = _listed(game.teams(), "teams")
    if len(teams) != game.seats or any(isinstance(t, list | tuple | set | range) for t in teams):
        raise ValueError(
            f"teams() must give a team's number for each of {game.seats} seats, "
            f"as in [0, 1, 0, 1], not {teams!r:.60}"
        )


def _listed(answer: Iterable[T], method: str) -> list[T]:
    if not (type(answer) is list or isinstance(answer, Iterable)):
        raise TypeError(f"{method}() must return a list, even of one item, not {answer!r:.60}")
    return list(answer)


def _active(game: Game[Any]) -> tuple[Seat, ...]:
    seats = tuple(_listed(game.active(), "active"))
    for seat in seats:
        if type(seat) is not int or not 0 <= seat < game.seats:
            raise ValueError(f"active() gave {seat!r}, which is not one of {game.seats} seats")
    if len(seats) > 1 or game.out:
        return tuple(seat for seat in dict.fromkeys(seats) if seat not in game.out)
    return seats
