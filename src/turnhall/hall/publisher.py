"""Show a change that has been stored: to watchers, to the lobby, and to the bots that must move."""

from functools import partial

from turnhall.hall.attendance import Attendance
from turnhall.hall.bot_seats import BotSeats
from turnhall.hall.chat_sender import ChatSender
from turnhall.hall.directory import Directory
from turnhall.hall.live import LiveTable, pace_for
from turnhall.hall.pacer import Pacer
from turnhall.hall.signal import Signal
from turnhall.hall.storage.interface import Storage
from turnhall.hall.table.room import Room
from turnhall.hall.table.table import Table
from turnhall.limits.limiter import Limits
from turnhall.protocol.refusal import Refusal
from turnhall.records.ratings import Rating


class Publisher:
    def __init__(
        self,
        tables: Directory,
        attendance: Attendance,
        pacer: Pacer,
        chat: ChatSender,
        bots: BotSeats,
        storage: Storage,
        limits: Limits,
    ) -> None:
        self._tables = tables
        self._attendance = attendance
        self._pacer = pacer
        self._chat = chat
        self._bots = bots
        self._storage = storage
        self._limits = limits
        self.match_ended = Signal()

    def show(self, live: LiveTable, table: Table, now: float, is_news: bool = True) -> None:
        """Make a stored state the one that everyone sees. A table that wakes is no news."""
        old = live.committed if live.is_stored else None
        if table is old:
            return
        if pace := live.pace:
            self._pacer.make_room(live, pace, table)
        live.committed, live.is_stored = table, True
        room = table.room
        # A new number of seats is shown at once, and the table is paced afresh after that.
        is_resized = old is not None and len(old.room.chairs) != len(room.chairs)
        if is_resized:
            pace = live.pace = None
        if old is None or room is not old.room or table.closed:
            self._room_changed(live, old.room if old else None, is_news)
            if table.closed:
                return
        elif table.chat is not old.chat:
            self._chat.show(live, old)
        if old is None or table.version != old.version:
            if pace:
                self._pacer.state_changed(live, pace, old)
            elif table.game.draws:
                # Drawing a board runs the author's code, and may cost far more than the move.
                self._limits.run_for_table(live.members, partial(live.show_state, now))
            else:
                live.show_state(now)
            if old and not live.members <= live.presence.connections.keys():
                # The turn may have passed to someone who is away, or from them.
                self._attendance.refresh(live)
            if self._tables.user_signals and is_news:
                for user in live.members:
                    self._tables.tell_user(user)
        if is_resized:
            live.pace = pace_for(table)
        if room.has_bots or (table.position and table.position.gone):
            self._bots.prompt(live)

    def _room_changed(self, live: LiveTable, old: Room | None, is_news: bool) -> None:
        room, members = live.committed.room, live.members
        live.reseat()
        self._tables.refile(live, None if live.committed.closed else room)
        invited = (each.user.id for each in (*room.invited, *(old.invited if old else ())))
        for user in (members - live.members).union(invited if is_news else ()):
            self._tables.tell_user(user)
        if live.committed.closed:
            self._tables.remove(live)
            live.dismiss(Refusal("not_found", "The table has closed."))
        else:
            self._attendance.refresh(live)
            has_ended = room.status == "over" and (old is None or old.status != "over")
            if has_ended:
                self.match_ended.fire()
            if room.settings.rated and (has_ended or live.members - live.ratings.keys()):
                done = partial(self._show_ratings, live)
                self._storage.ratings(room.settings.game, list(live.members), done)
        if is_news and (room.shelf or (old and old.shelf)):
            self._tables.lobby_changed.fire()

    def _show_ratings(self, live: LiveTable, ratings: dict[str, Rating] | Exception) -> None:
        if not isinstance(ratings, Exception) and live in self._tables:
            live.ratings = ratings
            self._attendance.refresh(live)
            if live.committed.room.shelf:
                self._tables.lobby_changed.fire()
