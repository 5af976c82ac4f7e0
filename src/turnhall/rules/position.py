"""A match at one point in its log, and the one way from each point to the next."""

from collections.abc import Callable, Sequence
from hashlib import blake2b
from typing import Any, TypeVar

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from turnhall.rules.answers import active_seats, as_list, check_seats, check_teams, does_not_load
from turnhall.rules.applying import Forfeit, apply, check_move
from turnhall.rules.arrangements import (
    NO_ARRANGEMENTS,
    Arrangements,
    Request,
    Withdrawal,
    spent_by_move,
)
from turnhall.rules.entry import Entry, Kind
from turnhall.rules.errors import IllegalMove
from turnhall.rules.game import Game, SkipsBots
from turnhall.rules.guarding import Refused, guarded
from turnhall.rules.outcome import Outcome, Seat
from turnhall.rules.referee import Event, Referee
from turnhall.rules.rulebook import Rulebook
from turnhall.rules.undo import TAKEBACK_DEPTH, UNDO_DEPTH, Chain, Earlier, chain_of, newest

T = TypeVar("T")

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
    arranged: Arrangements = NO_ARRANGEMENTS
    # Each move that could be taken back, oldest first, and how many of them need nobody's consent.
    undo: tuple[Earlier, ...] = ()
    undoable: int = 0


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
    arranged: Arrangements = NO_ARRANGEMENTS
    # Who made each move that could be taken back, oldest first, and how things stood before each.
    undo_seats: tuple[Seat, ...] = ()
    _undo_chain: Chain = None
    # How many of the newest their one mover may take back alone.
    undoable: int = 0
    # Whether the entry that led here drew from the referee.
    used_chance: bool = False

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
            check_teams(game, seats)
            arranged = Arrangements(empty=(*range(seats),)) if rules.is_drop_in else NO_ARRANGEMENTS
            if ref.requests:
                arranged = arranged.after(ref.requests, 0.0, seats)
            position = Position(rules, seed, events=ref.events, arranged=arranged)
            position.used_chance = ref.used_chance
            return position._read(game, _pack(game), seats)

        return guarded(set_up)

    @staticmethod
    def resume(rules: Rulebook, seed: bytes, snapshot: Snapshot) -> "Position":
        def load() -> Position:
            position = Position(rules, seed, snapshot.length, snapshot.ply)
            position.forfeits, position.departed = snapshot.forfeits, snapshot.departed
            position.arranged, position.undoable = snapshot.arranged, snapshot.undoable
            position.undo_seats = tuple(earlier.mover for earlier in snapshot.undo)
            position._undo_chain = chain_of((e.state, e.arranged) for e in snapshot.undo)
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
        links = zip(self.undo_seats, newest(self._undo_chain, len(self.undo_seats)), strict=True)
        undo = tuple(Earlier(mover, *link) for mover, link in links)
        standing = self.length, self.ply, self.forfeits, self.departed, self.arranged
        return Snapshot(self.state, *standing, undo, self.undoable)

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
        return self.is_taken(seat) and not (self.outcome or seat in self.gone)

    def is_taken(self, seat: Seat) -> bool:
        """Whether there is such a seat, and it is no empty chair."""
        return 0 <= seat < self.seats and seat not in self.arranged.empty

    def next_timed(self) -> Entry | None:
        """The entry that comes next if nobody does anything. None if no timer is pending."""
        return self.arranged.timers[0].entry if self.arranged.timers else None

    def last_mover(self, seats: Sequence[Seat]) -> Seat | None:
        """Which of these seats made the newest move that could be taken back."""
        return next((seat for seat in reversed(self.undo_seats) if seat in seats), None)

    def can_time_out(self, seat: Seat) -> bool:
        """Whether this seat's clock would be running, if it had one."""
        return self.in_play(seat) and seat in self.active and seat not in self.arranged.excused

    def can_take_back(self, seat: Seat) -> bool:
        return self.in_play(seat) and seat in self.undo_seats

    def can_undo(self, seat: Seat) -> bool:
        """Whether this seat may take the last move back alone."""
        return self.undoable > 0 and self.undo_seats[-1] == seat

    def after(self, entry: Entry, waited: float = 0.0) -> "Position":
        """The position that this entry leads to. Raises `IllegalMove` or `RulesError`.

        `waited` is the seconds since the last entry, if any timer was pending. It only decides the
        order in which timers come due. A timer's own entry waits for as long as it must.
        """
        if self.outcome:
            raise IllegalMove("The match is over.")
        kind, seat = entry.kind, entry.seat
        if kind == "move":
            if seat not in self.active:
                raise IllegalMove("It is not your turn.")
            return guarded(self._after_move, seat, entry.move, waited)
        if kind == "takeback":
            if seat is None or not (self.can_undo(seat) or self.can_take_back(seat)):
                raise IllegalMove("There is no move that can be taken back.")
            return self._after_takeback(entry, waited)
        if kind in ("timer", "deadline"):
            timer = self.arranged.timer_of(entry)
            if timer is None:
                raise IllegalMove("No such timer is pending.")
            waited = max(waited, timer.due - self.arranged.time)
            spent: list[Request] = [Withdrawal(timer.call, seat)]
            return guarded(self._after_ruling, timer.entry, waited, spent)
        self._check_ruling(kind, seat)
        return guarded(self._after_ruling, entry, waited, [])

    def _check_ruling(self, kind: Kind, seat: Seat | None) -> None:
        if kind == "tick" and self.rules.game.tick_seconds is None:
            raise IllegalMove("This game does not tick.")
        if kind == "skip" and not (issubclass(self.rules.game, SkipsBots) and self.active):
            raise IllegalMove("There is nothing to skip.")
        if kind == "join" and seat not in self.arranged.empty:
            raise IllegalMove("That is no empty chair.")
        if kind == "abandon" and seat is None:
            if not (self.gone or self.arranged.empty):
                raise IllegalMove("Every seat is still in play.")
        elif kind in ("resign", "abandon", "timeout"):
            # Someone who is out of a `DropIn` match still has a chair to give up.
            may_go = self.is_taken if self.rules.is_drop_in else self.in_play
            if seat is None or not may_go(seat):
                raise IllegalMove("That seat is not in play.")

    def _peek(self, question: Callable[[Game[Any]], T]) -> T:
        game, self._spare = self._spare or self.rules.unpack(self.state), None
        answer = question(game)
        if _pack(game) == self.state:
            self._spare = game
        return answer

    def _after_move(self, seat: Seat, text: Raw, waited: float) -> "Position":
        rules, length, arranged = self.rules, self.length + 1, self.arranged
        game, self._spare = self._spare or rules.unpack(self.state), None
        ref = Referee(self.seed, length)
        try:
            move = rules.read_move(text)
            entry = Entry("move", seat, Raw(_json(move)))
            check_move(rules, game, seat, move, self._legal[seat])
            forfeits = apply(game, "move", seat, move, ref, self.forfeits, self.out, arranged.empty)
        except IllegalMove as refusal:
            raise Refused(refusal) from None
        if ref.requests or arranged.timers or arranged.excused:
            spent = spent_by_move(seat, arranged, ref.keeps_deadline)
            arranged = arranged.after(spent + ref.requests, waited, self.seats)
        after = Position(
            rules,
            self.seed,
            length,
            self.ply + 1,
            entry,
            ref.events,
            forfeits,
            self.departed,
            arranged,
        )
        after.used_chance = ref.used_chance
        if ref.forfeits:
            after._note_departures()
        # Chance is never undone, and nobody is put back in a chair that they have left.
        elif (rules.allows_takebacks or ref.is_undoable) and not (
            after.used_chance or arranged.empty != self.arranged.empty
        ):
            after._follow(self, seat, ref.is_undoable)
        return after._read(game, _pack(game), self.seats)

    def _follow(self, before: "Position", mover: Seat, is_undoable: bool) -> None:
        """Keep what is needed to take back the move that led here, and those before it."""
        depth, chain = TAKEBACK_DEPTH, before._undo_chain
        if is_undoable:
            self.undoable = min(before.undoable + 1, UNDO_DEPTH) if before.can_undo(mover) else 1
            depth = max(depth, self.undoable) if self.rules.allows_takebacks else self.undoable
        if self.length % TAKEBACK_DEPTH == 0:
            chain = chain_of(newest(chain, len(before.undo_seats)))
        self.undo_seats = (*before.undo_seats, mover)[-depth:]
        self._undo_chain = before.state, before.arranged, chain

    def _after_ruling(self, entry: Entry, waited: float, requests: list[Request]) -> "Position":
        """Any entry but a move or a takeback. `requests` come before the rules' own."""
        rules, length, seat, arranged = self.rules, self.length + 1, entry.seat, self.arranged
        game, self._spare = self._spare or rules.unpack(self.state), None
        ref, departed = Referee(self.seed, length), self.departed
        if entry.kind in ("resign", "abandon") and not rules.is_drop_in:
            if seat is None:
                # Every person has left, so the sides that are still playing place ahead of them.
                ref.forfeits += departed
            else:
                departed += (seat,)
        standing = self.forfeits, self.out, arranged.empty
        forfeits = apply(game, entry.kind, seat, entry.move, ref, *standing)
        if ref.requests or arranged.timers:
            arranged = arranged.after(requests + ref.requests, waited, self.seats)
        after = Position(
            rules, self.seed, length, self.ply + 1, entry, ref.events, forfeits, departed, arranged
        )
        after.used_chance = ref.used_chance
        if ref.forfeits:
            after._note_departures()
        return after._read(game, _pack(game), self.seats)

    def _after_takeback(self, entry: Entry, waited: float) -> "Position":
        undo = self.snapshot.undo
        keep = max(at for at, earlier in enumerate(undo) if earlier.mover == entry.seat)
        arranged, undoable = undo[keep].arranged, 0
        if self.undoable and keep == len(undo) - 1:
            undoable = self.undoable - 1
            if arranged.timers:
                # The time that has passed is spent, or a player could stall by undoing.
                arranged = replace(arranged, time=self.arranged.time + waited)
        standing = self.length + 1, self.ply - (len(undo) - keep), self.forfeits, self.departed
        earlier = Snapshot(undo[keep].state, *standing, arranged, undo[:keep], undoable)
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
            check_seats(game, seats)
            self.outcome = game.outcome
        self._spare = spare = self.rules.unpack(state)
        if spare != game:
            raise does_not_load(game, spare)
        if game.out or self.departed:
            self.out = tuple(game.out)
            self.gone = self.out + self.departed
        arranged = self.arranged
        if game.outcome:
            self.arranged, self.undoable = arranged.at_the_end(), 0
        else:
            self.active = self.able = active_seats(game, arranged.empty)
            if arranged.timers or arranged.excused:
                self.arranged = arranged = arranged.while_active(self.active)
            for seat in self.active:
                legal = game.moves(seat)
                self._legal[seat] = legal = (
                    [*legal] if type(legal) is list else as_list(legal, "moves")
                )
                self.moves[seat] = Raw(_json(legal))
                if not legal and game.lists_all_moves:
                    self.able = tuple(other for other in self.able if other != seat)
        if self.rules.has_one_view:
            self.views = [_json(game)]
        else:
            self.views = [_json(game.view(seat)) for seat in (*range(seats), None)]
        if not (
            self.able or game.outcome or game.tick_seconds or arranged.timers or arranged.empty
        ):
            raise ValueError("no active seat has a move, and no result has been declared")
        return self


def view_of(views: Sequence[bytes], seat: Seat | None) -> Raw:
    """Pick one seat's out of a position's `views`, or with None a spectator's."""
    return Raw(views[-1 if seat is None or len(views) == 1 else seat])
