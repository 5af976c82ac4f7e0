"""A table at one moment, and the draft from which the next is made.

Nothing here waits, sends or stores. A command takes a `Draft` and changes it, or raises and so
leaves the table as it was.
"""

import math
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from turnhall.bots.likeness import DISTINCT_PLY
from turnhall.hall.catalogue import Offered
from turnhall.hall.table import clocks
from turnhall.hall.table.clocks import Clocks
from turnhall.hall.table.entries import log_entry
from turnhall.hall.table.play import Play, turn_beyond
from turnhall.hall.table.presence import Presence
from turnhall.hall.table.room import Chair, Room, Seats
from turnhall.hall.table.writes import CloseTable, Mention, Reached, Result, SaveRoom, Seated, Write
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.vocabulary import Declined, Offer
from turnhall.records.log import Logged, pack
from turnhall.rules.entry import Entry
from turnhall.rules.outcome import Seat
from turnhall.rules.position import Position

# A table with something due this soon stays in memory.
AWAKE_SECONDS = 60


class Table(Struct, frozen=True, gc=False):
    game: Offered
    room: Room
    version: int
    play: Play | None
    changed_at: float
    # When the countdown ends, or the next tick is due.
    next_at: float = math.inf
    # The seats whose clocks wait for their players to come, as after a restart, and until when.
    awaited: tuple[Seat, ...] = ()
    awaited_until: float = math.inf
    closed: bool = False

    @property
    def is_binding(self) -> bool:
        """Whether a match counts from the start, so that nobody can walk away from a bad deal."""
        return self.room.settings.rated and not self.game.rules.has_one_view

    @property
    def move_limit(self) -> float | None:
        """The seconds for each move, where a rated match has no clock to stop a staller."""
        settings = self.room.settings
        is_limited = settings.rated and not (settings.clock or self.game.tick_seconds)
        return settings.allowance if is_limited else None

    def has_seen_deal(self, seat: Seat) -> bool:
        """Whether the match counts for this seat, though it may not have moved."""
        return self.is_binding and self.room.user_at(seat) not in self.room.yet_to_look


class Draft:
    __slots__ = (
        "awaited",
        "awaited_until",
        "before",
        "closed",
        "next_at",
        "now",
        "play",
        "presence",
        "room",
        "shown",
        "version",
        "wall",
        "writes",
    )

    def __init__(self, table: Table, presence: Presence, now: float, wall: float) -> None:
        self.before = table
        self.presence = presence
        self.now = now
        self.wall = wall
        self.room = table.room
        self.play = table.play
        self.next_at = table.next_at
        self.awaited = table.awaited
        self.awaited_until = table.awaited_until
        self.closed = False
        # Whether anything that `state` shows may have changed, and the version that it then gets.
        self.shown = False
        self.version = table.version + 1
        self.writes: list[Write] = []

    def finish(self) -> Table:
        """The table that this draft leads to. `writes` then holds all that must be stored."""
        before = self.before
        version = self.version if self.shown else before.version
        # An entry carries its version.
        is_logged = self.writes and type(self.writes[0]) is Logged
        if self.closed or self.room is not before.room or (self.shown and not is_logged):
            self.writes.append(
                CloseTable(self.room.id) if self.closed else SaveRoom(self.room, version)
            )
            self._mention(before.room.mentions() if before.version else {})
        return Table(
            before.game,
            self.room,
            version,
            self.play,
            self.now if self.shown else before.changed_at,
            self.next_at,
            self.awaited,
            self.awaited_until,
            self.closed,
        )

    def change(self, **fields: Any) -> None:
        """Change the room, in a way that counts as a new version."""
        room = replace(self.room, **fields)
        if room != self.room:
            self.room, self.shown = room, True

    def chair(self, seat: Seat) -> Chair:
        chair = self.room.chairs[seat]
        assert chair is not None
        return chair

    def change_chair(self, seat: Seat, **fields: Any) -> None:
        self.seat(seat, replace(self.chair(seat), **fields))

    def seat(self, seat: Seat, chair: Chair | None) -> None:
        chairs = self.room.chairs
        self.change(chairs=(*chairs[:seat], chair, *chairs[seat + 1 :]))

    def seats_held(self, user: str) -> Seats:
        seats = self.room.held_by(user)
        if not seats:
            raise Refusal("forbidden", "You have no seat at this table.")
        return seats

    def seats_in_play(self, user: str) -> Seats:
        held, position = self.seats_held(user), self.running_play().position
        seats = tuple(seat for seat in held if position.in_play(seat))
        if not seats:
            raise Refusal("forbidden", "You are out of this match.")
        return seats

    def require(self, offer: Offer) -> None:
        if offer == "rematch" and self.room.has_parted:
            raise Refusal("forbidden", "A player has left this table. Look for a new opponent.")
        if offer in self.room.without:
            raise Refusal("forbidden", f"A client at this table cannot speak `{offer}`.")

    def running_play(self) -> Play:
        if self.play is None or self.room.status == "over":
            raise Refusal("forbidden", "No match is being played at this table.")
        return self.play

    def players(self) -> list[Seated]:
        chairs = [self.chair(seat) for seat in range(len(self.room.chairs))]
        return [Seated(c.user.id if c.user else None, c.bot, c.colour) for c in chairs]

    def run_clocks(self) -> None:
        """Start the clocks of the seats that are to move, and stop the rest."""
        play = self.running_play()
        if play.clocks:
            times = self._run_only_timed(play.clocks, play.position)
            self.play = replace(play, clocks=times)
            # No entry says when these started, and they must run on while the table sleeps.
            if times != play.clocks and self._earliest_flag(times) > self.now + AWAKE_SECONDS:
                self.change(started_clocks=(play.position.snapshot.length, pack(times)))

    def enter(self, entry: Entry, turn: int | None = None, lag: float = 0.0) -> None:
        """Add an entry to the match. Raises `IllegalMove` or `RulesError`."""
        play, room = self.running_play(), self.room
        position = play.position.after(entry)
        times = play.clocks and self._clocks_after(play, play.clocks, position, entry, lag)
        user = None if entry.seat is None else room.user_at(entry.seat)
        at = room.seats_of(user)[0] if user else None
        self.play = play = play.after(position, at, self.version, turn, times)
        self.shown = True
        assert room.match is not None
        self.writes.append(
            log_entry(self.before.game, room.match, play, self.wall, self.version, turn)
        )
        if room.has_offers and entry.kind != "tick":
            self._pass_over_offers(entry)
        likeness = self.before.game.likeness
        if likeness and play.furthest >= DISTINCT_PLY and not position.outcome:
            is_distinct = position.snapshot.ply >= DISTINCT_PLY
            self.writes.append(Reached(room.match, likeness.key(position) if is_distinct else None))
        if position.outcome:
            self.end()

    def end(self) -> None:
        """Record the result that the rules have declared."""
        play, room = self.running_play(), self.room
        position = play.position
        assert position.outcome is not None
        assert room.match is not None
        teams = position.ask(lambda game: list(game.teams())) if position.outcome.places else []
        idle = tuple(seat for seat in range(position.seats) if not self._has_taken_part(seat))
        self.writes.append(
            Result(
                room.match, room.settings, self.players(), position.outcome, teams, self.wall, idle
            )
        )
        self.next_at, self.awaited = math.inf, ()
        self.change(
            status="over",
            next_turn=turn_beyond(play.turns),
            draw_offers=(),
            takeback_offers=(),
            offered=(),
            declined=None,
            yet_to_look=(),
            started_clocks=None,
        )

    def _has_taken_part(self, seat: Seat) -> bool:
        """By moving; or, with secrets, by being dealt in, unless it lost without having looked."""
        play = self.running_play()
        if play.last_moves[seat] or self.before.has_seen_deal(seat):
            return True
        return self.before.is_binding and seat not in play.position.gone

    def _pass_over_offers(self, entry: Entry) -> None:
        """An entry ends every offer but its own seat's draw. Moving instead is declining."""
        room, seat, declined = self.room, entry.seat, None
        if entry.kind == "move" and seat is not None and room.user_at(seat):
            for proposal in ("takeback", "draw"):
                if (agreed := room.agreed_to(proposal)) and seat not in agreed:
                    declined = Declined(proposal, seat, agreed[0])
        draw_offers = room.draw_offers if seat in room.draw_offers else ()
        self.change(draw_offers=draw_offers, takeback_offers=(), offered=(), declined=declined)

    def _mention(self, old: dict[str, bool]) -> None:
        new = {} if self.closed else self.room.mentions()
        changed = (user for user in old | new if old.get(user) != new.get(user))
        self.writes += [Mention(self.room.id, user, new.get(user)) for user in changed]

    def _clocks_after(
        self, play: Play, times: Clocks, position: Position, entry: Entry, lag: float
    ) -> Clocks:
        settings, seat = self.room.settings, entry.seat
        if entry.kind == "takeback":
            times = clocks.run_only(times, (), settings, self.now)
        elif seat is not None and entry.kind in ("move", "timeout"):
            clock = times[seat]
            if entry.kind == "move":
                is_new = position.snapshot.ply > play.furthest
                earns = is_new and set(position.active) != set(play.position.active)
                clock = clocks.press(clock, settings, self.now, lag, earns=earns)
            else:
                left = settings.allowance if position.in_play(seat) else 0.0
                clock = replace(clock, left=left, since=None)
            times = (*times[:seat], clock, *times[seat + 1 :])
        return self._run_only_timed(times, position)

    def _run_only_timed(self, times: Clocks, position: Position) -> Clocks:
        timed = self.room.waits_for(position)
        if self.awaited:
            timed = [seat for seat in timed if seat not in self.awaited]
        return clocks.run_only(times, timed, self.room.settings, self.now)

    def _earliest_flag(self, times: Clocks) -> float:
        firsts = self.room.first_move_seconds
        return min(clock.deadline(first, 0.0) for clock, first in zip(times, firsts, strict=True))
