"""A table that is being changed by anything but an ordinary move.

A command takes a `Draft` and changes it, or raises and so leaves the table as it was.
"""

import math
from collections.abc import Callable
from typing import Any, TypeAlias

from msgspec.structs import replace

from turnhall.hall.table import clocks, kept_seats, notices
from turnhall.hall.table.entries import writes_for_entry
from turnhall.hall.table.presence import Presence
from turnhall.hall.table.room import Chair, Room, Seats
from turnhall.hall.table.scorecards import scorecard_of
from turnhall.hall.table.series import scored
from turnhall.hall.table.table import AWAKE_SECONDS, Table, turn_beyond
from turnhall.hall.table.writes import (
    CloseTable,
    DropLine,
    Mention,
    Result,
    SaveLine,
    SaveRoom,
    SaveStay,
    Scorecard,
    Seated,
    Write,
)
from turnhall.language import tr
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.vocabulary import Declined, Offer
from turnhall.records.log import Logged, pack
from turnhall.rules.entry import Entry
from turnhall.rules.game import Stopwatch
from turnhall.rules.outcome import Seat
from turnhall.rules.position import Position


class Draft:
    __slots__ = ("before", "now", "presence", "shown", "table", "version", "wall", "writes")

    def __init__(self, table: Table, presence: Presence, now: float, wall: float) -> None:
        self.before = self.table = table
        self.presence = presence
        self.now = now
        self.wall = wall
        # Whether anything that `state` shows may have changed, and the version that it then gets.
        self.shown = False
        self.version = table.version + 1
        self.writes: list[Write] = []

    @property
    def room(self) -> Room:
        return self.table.room

    def finish(self) -> Table:
        """The table that this draft leads to. `writes` then holds all that must be stored."""
        before = self.before
        self._replace_creator()
        if self.room.invited or before.room.invited:
            self._settle_invitations()
        if self.shown:
            self.set(version=self.version, changed_at=self.now)
        if self.table.chat.lines and self.room.named.keys() != before.room.named.keys():
            self.set(chat=self.table.chat.reseated(before.room.named, self.room.named))
        table = self.table
        # An entry carries its version.
        is_logged = self.writes and type(self.writes[0]) is Logged
        is_saved = table.closed or table.room is not before.room or (self.shown and not is_logged)
        if is_saved:
            self.writes.append(
                CloseTable(table.room.id) if table.closed else SaveRoom(table.room, table.version)
            )
        if table.closed and table.room.tournament and table.room.status != "over":
            self.writes.append(Scorecard(table.room.tournament, table.room.id))
        if table.chat is not before.chat:
            self._store_chat()
        if is_saved or table.chat is not before.chat:
            self._mention(before.room.mentions(before.chat) if before.version else {})
        if is_saved or table.room.settings.is_correspondence:
            change = before, table, self.writes, self.presence, self.now, self.wall
            self.writes += list(notices.writes_for_change(*change))
        return table

    def set(self, **fields: Any) -> None:
        """Change the table's fields. That alone makes no new version."""
        self.table = replace(self.table, **fields)

    def change(self, **fields: Any) -> None:
        """Change the room's fields, in a way that counts as a new version."""
        room = replace(self.room, **fields)
        if room != self.room:
            self.set(room=room)
            self.shown = True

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
        """The user's seats. Refuses a user who has none."""
        seats = self.room.held_by(user)
        if not seats:
            raise no_seat()
        return seats

    def seats_in_play(self, user: str) -> Seats:
        """The user's seats that are still in the match. Refuses a user who has none."""
        held, position = self.seats_held(user), self.running()
        seats = tuple(seat for seat in held if position.in_play(seat))
        if not seats:
            raise Refusal("forbidden", "You are out of this match.")
        return seats

    def require(self, offer: Offer) -> None:
        """Refuse what this table does not offer."""
        if self.room.tournament and offer in self.room.without:
            raise Refusal("forbidden", tr("A tournament's match is played once, as it was paired."))
        if offer == "rematch" and self.room.has_parted:
            raise Refusal("forbidden", "A player has left this table. Look for a new opponent.")
        if offer in self.room.without:
            raise Refusal("forbidden", f"A client at this table cannot speak `{offer}`.")

    def running(self) -> Position:
        """The position of the match. Refuses if none is running."""
        if self.table.position is None or self.room.status == "over":
            raise Refusal("forbidden", "No match is being played at this table.")
        return self.table.position

    def players(self) -> list[Seated]:
        return [_seated(chair) if chair else Seated() for chair in self.room.chairs]

    def save_stay(self, seat: Seat, vacated: int | None = None) -> None:
        """Store who has this chair of a `DropIn` match, or had it until that ply."""
        chair, match = self.chair(seat), self.room.match
        assert match is not None
        assert chair.joined is not None
        self.writes.append(SaveStay(match, seat, _seated(chair), chair.joined, vacated))

    def run_clocks(self) -> None:
        """Start the clocks of the seats that are to move, and stop the rest."""
        position, old = self.running(), self.table.clocks
        if old:
            new = clocks.run_for(old, self.room, position, self.table.awaited, self.now)
            self.set(clocks=new)
            # No entry says when these started, and they must run on while the table sleeps.
            if new != old and clocks.first_flag(new, self.room) > self.now + AWAKE_SECONDS:
                self.change(started_clocks=(position.length, pack(new)))

    def run_timers(self) -> None:
        """Start the timers from what they had left at the last entry."""
        if (position := self.running()).arranged.timers:
            self.set(timers_since=self.now)
            self.change(started_timers=(position.length, self.now))

    def enter(self, entry: Entry) -> None:
        """Add an entry to the match. Raises `IllegalMove` or `RulesError`."""
        self.reach(self.running().after(entry, self.table.waited(self.now)))

    def reach(self, position: Position, turn: int | None = None, lag: float = 0.0) -> None:
        """Add the entry that led to this position, and all that follows from it in the room."""
        self.table = self.table.after(position, self.version, self.now, turn, lag)
        self.shown = True
        self.writes += writes_for_entry(self.table, self.wall, turn)
        if self.room.takeback_offers and not position.undo_seats:
            self.change(takeback_offers=())
        if self.room.has_offers and position.entry and position.entry.kind not in ("tick", "timer"):
            self._pass_over_offers(position.entry)
        if position.departed:
            self._note_stand_in(position)
        for seat in position.arranged.empty:
            if (chair := self.room.chairs[seat]) and chair.joined is not None:
                self._vacate(seat)
        if position.outcome:
            self.end()

    def end(self) -> None:
        """Record the result that the rules have declared."""
        position, room = self.running(), self.room
        assert position.outcome is not None
        assert room.match is not None
        teams = position.ask(lambda game: list(game.teams())) if position.outcome.places else []
        idle = tuple(seat for seat in range(position.seats) if not self._has_taken_part(seat))
        ending = position.outcome, teams, self.wall, idle, *_race(position), room.stood_in
        self.writes.append(Result(room.match, room.settings, self.players(), *ending))
        if room.tournament:
            self.writes += [scorecard_of(self.table, teams, self.presence, self.now)]
        self.set(next_at=math.inf, awaited=())
        self.change(
            status="over",
            chairs=scored(room.chairs, position.outcome.places),
            next_turn=turn_beyond(self.table.turns),
            draw_offers=(),
            takeback_offers=(),
            offered=(),
            declined=None,
            yet_to_look=(),
            stood_in=(),
            started_clocks=None,
            started_timers=None,
        )

    def _note_stand_in(self, position: Position) -> None:
        """Remember a bot's move for a player who has gone, unless they have forfeited anyway."""
        entry, room = position.entry, self.room
        if not (entry and entry.kind == "move" and (room.settings.rated or room.tournament)):
            return
        known = {*room.stood_in, *(each.seat for each in position.forfeits)}
        if entry.seat in position.departed and entry.seat not in known:
            self.change(stood_in=(*room.stood_in, entry.seat))

    def _vacate(self, seat: Seat) -> None:
        """The rules have freed this chair. No offer is left for its next occupant to inherit."""
        self.save_stay(seat, self.running().ply)
        self.seat(seat, None)
        self.change(draw_offers=(), takeback_offers=(), offered=(), declined=None)

    def _replace_creator(self) -> None:
        """If the creator has no seat, pass the table to a player, preferring one who is here."""
        room = self.room
        if room.creator and room.held and room.creator not in room.held:
            heir = self.presence.first_here(room.held, self.now)
            self.change(creator=heir or max(room.held, key=self.presence.last_seen))

    def _settle_invitations(self) -> None:
        self.change(invited=kept_seats.standing(self.room))
        old = self.before.room if self.before.version else None
        self.writes += kept_seats.notices(old, None if self.table.closed else self.room, self.wall)

    def _has_taken_part(self, seat: Seat) -> bool:
        """By moving; or, with secrets, by being dealt in, unless it lost without having looked."""
        if self.table.last_moves[seat] or self.before.has_seen_deal(seat):
            return True
        return self.before.is_binding and seat not in self.running().gone

    def _pass_over_offers(self, entry: Entry) -> None:
        """End every offer but the entry's own seat's draw. Moving instead is declining."""
        room, seat, declined = self.room, entry.seat, None
        if entry.kind == "move" and seat is not None and room.user_at(seat):
            for proposal in ("takeback", "draw"):
                if (agreed := room.agreed_to(proposal)) and seat not in agreed:
                    declined = Declined(proposal, seat, agreed[0])
        draw_offers = room.draw_offers if seat in room.draw_offers else ()
        self.change(draw_offers=draw_offers, takeback_offers=(), offered=(), declined=declined)

    def _store_chat(self) -> None:
        table, old, new = self.room.id, self.before.chat.lines, self.table.chat.lines
        self.writes += [DropLine(table, line_id) for line_id in old if line_id not in new]
        self.writes += [
            SaveLine(table, self.table.version, line_id, line, is_edit=line_id in old)
            for line_id, line in new.items()
            if line != old.get(line_id)
        ]

    def _mention(self, old: dict[str, bool]) -> None:
        new = {} if self.table.closed else self.room.mentions(self.table.chat)
        changed = (user for user in old | new if old.get(user) != new.get(user))
        self.writes += [Mention(self.room.id, user, new.get(user)) for user in changed]


# One change to a table. It raises a `Refusal` to leave the table as it was.
Action: TypeAlias = Callable[[Draft], None]


def _race(position: Position) -> tuple[Seats, str]:
    """The finishers and the course, if the match is timed and has a result."""

    def read(game: Any) -> tuple[Seats, str]:
        return tuple(map(int, game.finishers())), str(game.course())

    has_result = position.outcome and position.outcome.places
    is_timed = has_result and issubclass(position.rules.game, Stopwatch)
    return position.ask(read) if is_timed else ((), "")


def _seated(chair: Chair) -> Seated:
    return Seated(chair.user.id if chair.user else None, chair.bot, chair.colour)


def no_seat() -> Refusal:
    return Refusal("forbidden", "You have no seat at this table.")
