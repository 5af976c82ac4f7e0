"""A table at one moment, and the one way from it to the table after the next entry."""

import math
from collections.abc import Iterable, Sequence
from hashlib import blake2b

from msgspec import Raw, Struct
from msgspec.structs import replace

from turnhall.hall.catalogue import Offered
from turnhall.hall.table import events
from turnhall.hall.table.chat_log import NO_CHAT, ChatLog
from turnhall.hall.table.clocks import Clocks, clocks_after
from turnhall.hall.table.events import KEPT_EVENT_BYTES, MOST_EVENTS, EventChain, KeptEvent
from turnhall.hall.table.room import Room
from turnhall.rules.entry import Entry
from turnhall.rules.outcome import Seat
from turnhall.rules.position import Position

# A table with something due this soon stays in memory.
AWAKE_SECONDS = 60
# Far more moves than anyone could have in flight.
_TURN_JUMP = 100_000
_BRIEF_BYTES = 16


class Table(Struct, frozen=True, gc=False):
    """Never changes. Times are the hall's."""

    game: Offered
    room: Room
    version: int
    changed_at: float

    # The match, if there is one.
    position: Position | None = None
    clocks: Clocks | None = None
    # By seat: the `turn` that its next move must quote, and its last move with the turn of that.
    # A user with several seats uses their first.
    turns: Sequence[int] = ()
    last_moves: Sequence[tuple[int, bytes] | None] = ()
    # The highest ply so far. A move below it repeats one taken back by consent, and earns nothing.
    furthest: int = 0
    move_bytes: int = 0
    # How many standing entries announced something. It outlasts `events`, to number a move list.
    announced: int = 0
    events: EventChain = None
    event_count: int = 0
    event_bytes: int = 0

    # When the countdown ends, or the next tick is due.
    next_at: float = math.inf
    # The seats whose clocks wait for their players to come, as after a restart, and until when.
    awaited: tuple[Seat, ...] = ()
    awaited_until: float = math.inf
    closed: bool = False
    # When the position's timers had the time left that it says.
    timers_since: float = 0.0
    chat: ChatLog = NO_CHAT

    def waited(self, now: float) -> float:
        """How long the position's timers have run since its entry. A countdown stops them."""
        if not (self.position and self.position.arranged.timers and self.room.status == "playing"):
            return 0.0
        # A realtime match has entries all the time, unless it is standing still.
        most = 2 * self.game.tick_seconds if self.game.tick_seconds else math.inf
        return min(max(0.0, now - self.timers_since), most)

    def after(
        self, position: Position, version: int, now: float, turn: int | None, lag: float
    ) -> "Table":
        """The table once the entry that led to `position` is made.

        `turn` is what a person's move quoted, and `lag` is that person's round trip.
        """
        entry, before, ply = position.entry, self, position.ply
        assert entry is not None
        turns, last_moves = self.turns, self.last_moves
        if turn is not None:
            first = self.room.first_seats[entry.seat or 0]
            turns, last_moves = [*turns], [*last_moves]
            turns[first], last_moves[first] = turn + 1, (turn, brief(entry.move))
        elif entry.kind != "move" and entry.kind != "tick":
            before = self._interrupted(entry, position)
            turns, last_moves = before.turns, before.last_moves

        chain, count, size = before.events, before.event_count, before.event_bytes
        is_announced = False
        for hearer, event in position.events:
            chain, count, size = (version, ply, hearer, event, chain), count + 1, size + len(event)
            is_announced |= hearer is None
        if count > MOST_EVENTS or size > KEPT_EVENT_BYTES:
            chain, count, size = events.chain_of(events.newest_first(chain), len(position.events))

        clocks = self.clocks
        if clocks and self.position:
            is_new = ply > self.furthest
            clocks = clocks_after(
                clocks, self.room, self.position, position, self.awaited, now, lag, is_new
            )
        return Table(
            self.game,
            self.room,
            version,
            now,
            position,
            clocks,
            turns,
            last_moves,
            ply if ply > before.furthest else before.furthest,
            self.move_bytes + len(entry.move),
            before.announced + is_announced,
            chain,
            count,
            size,
            self.next_at,
            self.awaited,
            self.awaited_until,
            self.closed,
            now,
            self.chat,
        )

    def with_match(
        self,
        position: Position,
        version: int,
        first_turn: int,
        clocks: Clocks | None,
        now: float = 0.0,
    ) -> "Table":
        """The table with a match that has just been set up, in place of any other."""
        told = [(version, position.ply, hearer, event) for hearer, event in position.events]
        chain, count, size = events.chain_of(reversed(told), len(told))
        return replace(
            self.without_match(),
            version=version,
            position=position,
            timers_since=now,
            clocks=clocks,
            turns=(first_turn,) * position.seats,
            last_moves=(None,) * position.seats,
            events=chain,
            event_count=count,
            event_bytes=size,
        )

    def without_match(self) -> "Table":
        return Table(
            self.game, self.room, self.version, self.changed_at, closed=self.closed, chat=self.chat
        )

    @property
    def is_timed(self) -> bool:
        """Whether a flag or a timer could come before the next move."""
        return bool(self.clocks or (self.position and self.position.arranged.timers))

    @property
    def is_binding(self) -> bool:
        """Whether a match counts from the start, so that nobody can walk away from a bad deal."""
        return self.room.settings.rated and not self.game.rules.has_one_view

    @property
    def has_dealt_to_many(self) -> bool:
        """Whether three or more seats have been dealt secrets, and they are not one person's."""
        position = self.position
        if position is None or position.seats <= 2 or len(self.room.named) < 2:
            return False
        return any(view != position.views[-1] for view in position.views)

    @property
    def move_limit(self) -> float | None:
        """The seconds for each move, where a rated match has no clock to stop a staller."""
        settings = self.room.settings
        is_limited = settings.rated and not (settings.clock or self.game.tick_seconds)
        return settings.allowance if is_limited else None

    def has_seen_deal(self, seat: Seat) -> bool:
        """Whether the match counts for this seat, though it may not have moved."""
        return self.is_binding and self.room.user_at(seat) not in self.room.yet_to_look

    def _interrupted(self, entry: Entry, position: Position) -> "Table":
        """Drop what an entry makes out of date: moves on their way, events and old whispers."""
        assert self.position is not None
        seat, before = entry.seat, self.position
        match entry.kind, seat:
            case "timeout" | "deadline", int(seat):
                return self._voiding_moves([seat])
            case "timer", _ if (timer := before.arranged.timer_of(entry)) and timer.label:
                # A move that was meant for one phase must not count in the next.
                return self._voiding_moves(before.active)
            case "join", int(seat):
                turns, last_moves = [*self.turns], [*self.last_moves]
                # Or a move that its player made from another chair could be sent again, and count.
                turns[seat], last_moves[seat] = max(turns), None
                kept = (e for e in events.newest_first(self.events) if e[2] != seat)
                return replace(self._with_events(kept), turns=turns, last_moves=last_moves)
            case "takeback", int(seat):
                # One player's undo leaves the moves of those who play at the same time alone.
                spared = (
                    {*before.active} & {*position.active} - {seat} if before.can_undo(seat) else ()
                )
                voided = self._voiding_moves(s for s in range(before.seats) if s not in spared)
                standing = (e for e in events.newest_first(self.events) if e[1] <= position.ply)
                announced = self.announced - events.announced_since(self.events, position.ply)
                # An undo gives back what its move earned, so that can be earned again.
                furthest = self.furthest - (before.can_undo(seat) and self.furthest == before.ply)
                return replace(
                    voided._with_events(standing), announced=announced, furthest=furthest
                )
        return self

    def _voiding_moves(self, seats: Iterable[Seat]) -> "Table":
        """Make stale the moves that these seats' players may have on their way."""
        turns, beyond = [*self.turns], turn_beyond(self.turns)
        for seat in seats:
            if self.room.user_at(seat):
                turns[self.room.first_seats[seat]] = beyond
        return replace(self, turns=turns)

    def _with_events(self, newest_first: Iterable[KeptEvent]) -> "Table":
        chain, count, size = events.chain_of(newest_first)
        return replace(self, events=chain, event_count=count, event_bytes=size)


def brief(move: bytes | Raw) -> bytes:
    """Enough of a move to know it again when it is resent."""
    if len(move) <= _BRIEF_BYTES:
        return bytes(move)
    return blake2b(move, digest_size=_BRIEF_BYTES).digest()


def turn_beyond(turns: Sequence[int]) -> int:
    """A turn that no move in flight can be quoting."""
    return (max(turns) // _TURN_JUMP + 2) * _TURN_JUMP
