"""A table at one moment, and the draft from which the next is made.

Nothing here waits, sends or stores. A command takes a `Draft` and changes it, or raises and so
leaves the table as it was.
"""

import math
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from turnhall.hall import clocks
from turnhall.hall.catalogue import Offered
from turnhall.hall.clocks import Clocks
from turnhall.hall.ledger import CloseTable, Logged, Mention, Result, SaveRoom, Seated, Write
from turnhall.hall.play import Play, turn_beyond
from turnhall.hall.presence import Presence
from turnhall.hall.recovery import BOOKMARK_EVERY, bookmark
from turnhall.hall.refusal import Refusal
from turnhall.hall.room import Chair, Offer, Room, Seats
from turnhall.rules.entry import Entry
from turnhall.rules.outcome import Seat
from turnhall.rules.position import Position

_pack = msgspec.msgpack.Encoder().encode


class Table(Struct, frozen=True, gc=False):
    game: Offered
    room: Room
    version: int
    play: Play | None
    changed_at: float
    # When the countdown ends, or the next tick is due.
    next_at: float = math.inf
    # After a restart: the seats whose players are not back yet, and how long their clocks wait.
    awaited: tuple[Seat, ...] = ()
    awaited_until: float = math.inf
    closed: bool = False

    @property
    def is_binding(self) -> bool:
        """Whether a match counts from the start, so that nobody can walk away from a bad deal."""
        return self.room.settings.rated and not self.game.rules.has_one_view

    @property
    def is_on_the_clock(self) -> bool:
        """Whether time is being counted that a restart would give back."""
        has_clocks = self.play and self.play.clocks and self.room.in_match
        return bool(has_clocks) and not self.room.settings.is_correspondence


class Draft:
    __slots__ = (
        "awaited",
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
        self.closed = False
        # Whether anything that `state` shows may have changed, and the version that it then gets.
        self.shown = False
        self.version = table.version + 1
        self.writes: list[Write] = []

    def finish(self) -> Table:
        """The table that this draft leads to. `writes` then holds all that must be stored."""
        before = self.before
        version = self.version if self.shown else before.version
        # An entry carries its version. So does a bookmark, but new rules throw those away.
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
            before.awaited_until,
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

    def require(self, offer: Offer) -> None:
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
            timed = self._timed(play.position)
            self.play = replace(play, clocks=clocks.run_only(play.clocks, timed, self.now))
            # No entry says when these started, and they must run on while the table sleeps.
            if self.room.settings.is_correspondence and self.play.clocks != play.clocks:
                self._bookmark()

    def enter(self, entry: Entry, turn: int | None = None, lag: float = 0.0) -> None:
        """Add an entry to the match. Raises `IllegalMove` or `RulesError`."""
        play, room = self.running_play(), self.room
        position = play.position.after(entry)
        times = play.clocks and self._clocks_after(play, play.clocks, position, entry, lag)
        self.play = play = play.after(position, room, self.version, turn, times)
        self.shown = True
        assert room.match is not None
        assert position.entry is not None
        number = position.snapshot.length
        move = str(position.entry.move, "utf-8") if entry.kind == "move" else None
        self.writes.append(
            Logged(
                room.match,
                number,
                entry.kind,
                entry.seat,
                move,
                self.wall,
                position.digest,
                self.version,
                turn,
                _pack(times) if times else None,
            )
        )
        if room.takeback_offers:
            self.change(takeback_offers=())
        if room.draw_offers and entry.kind != "tick" and entry.seat not in room.draw_offers:
            self.change(draw_offers=())
        if position.outcome:
            self.end()
        elif number % BOOKMARK_EVERY == 0:
            self._bookmark()

    def end(self) -> None:
        """Record the result that the rules have declared."""
        play, room = self.running_play(), self.room
        position = play.position
        assert position.outcome is not None
        assert room.match is not None
        teams = position.ask(lambda game: list(game.teams())) if position.outcome.places else []
        self.writes.append(
            Result(room.match, room.settings, self.players(), position.outcome, teams, self.wall)
        )
        self.next_at, self.awaited = math.inf, ()
        self.change(
            status="over", next_turn=turn_beyond(play.turns), draw_offers=(), takeback_offers=()
        )

    def _bookmark(self) -> None:
        room, play = self.room, self.running_play()
        assert room.match is not None
        self.writes.append(bookmark(self.before.game, room.id, room.match, play, self.version))

    def _mention(self, old: dict[str, bool]) -> None:
        new = {} if self.closed else self.room.mentions()
        changed = (user for user in old | new if old.get(user) != new.get(user))
        self.writes += [Mention(self.room.id, user, new.get(user)) for user in changed]

    def _clocks_after(
        self, play: Play, times: Clocks, position: Position, entry: Entry, lag: float
    ) -> Clocks:
        control, seat = self.room.settings.clock, entry.seat
        if seat is not None and entry.kind in ("move", "timeout"):
            clock = times[seat]
            if entry.kind == "move":
                is_new = position.snapshot.ply > play.furthest
                earns = is_new and set(position.active) != set(play.position.active)
                clock = clocks.press(clock, control, self.now, lag, earns=earns)
            else:
                left = control.allowance if control and position.in_play(seat) else 0.0
                clock = replace(clock, left=left, since=None)
            times = (*times[:seat], clock, *times[seat + 1 :])
        return clocks.run_only(times, self._timed(position), self.now)

    def _timed(self, position: Position) -> list[Seat]:
        """The seats whose clocks should run. The hall's bots are never timed."""
        if self.room.status != "playing":
            return []
        return [
            seat
            for seat in position.active
            if position.in_play(seat) and self.room.user_at(seat) and seat not in self.awaited
        ]
