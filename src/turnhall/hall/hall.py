"""Every table on this server. This puts the hall's parts together, and takes players' commands.

A change goes one way through them: `changes` makes it, `commits` stores it, and `publisher` shows
it. No part waits for a socket or a disk, though the rules do run on this thread.
"""

from collections.abc import Sequence
from functools import partial

from turnhall.bots.job import Thinker
from turnhall.hall.alarms import Alarms
from turnhall.hall.attendance import Attendance
from turnhall.hall.bot_seats import BotSeats
from turnhall.hall.catalogue import Catalogue
from turnhall.hall.changes import Changes
from turnhall.hall.chat_sender import ChatSender
from turnhall.hall.command_checks import CommandChecks
from turnhall.hall.directory import Directory
from turnhall.hall.live import LiveTable, Reply
from turnhall.hall.matchmaking.seeks import Matchmaker
from turnhall.hall.opener import Opener
from turnhall.hall.pacer import Pacer
from turnhall.hall.publisher import Publisher
from turnhall.hall.recovery import Recovery
from turnhall.hall.storage.commit_queue import CommitQueue
from turnhall.hall.storage.interface import Storage
from turnhall.hall.storage.loader import Loader
from turnhall.hall.table.chat import may_be_secret
from turnhall.hall.table.commands import carry_out, check_match
from turnhall.hall.table.draft import Draft
from turnhall.hall.timekeeper import Loop, Timekeeper
from turnhall.limits.limiter import Limits
from turnhall.protocol import commands
from turnhall.protocol.user import User

# How often the hall's time is stored while nothing else is: with a timer pending, and with none.
_TIMERS_HEARTBEAT_SECONDS = 10
_HEARTBEAT_SECONDS = 60


class Hall:
    def __init__(
        self,
        games: Catalogue,
        storage: Storage,
        loop: Loop,
        thinker: Thinker,
        limits: Limits,
        uptime: float = 0.0,
    ) -> None:
        self.games = games
        self.limits = limits
        self.wall = loop.wall
        self.time = time = Timekeeper(loop, uptime)
        self.tables = tables = Directory()

        # Each part is given only those above it.
        self.alarms = alarms = Alarms(tables, time)
        self.commits = commits = CommitQueue(storage, loop, time)
        self.changes = changes = Changes(commits, alarms, time)
        self.opener = Opener(games, tables, changes, limits, time)
        self._checks = CommandChecks(tables, self.opener, limits)
        self._pacer = pacer = Pacer(commits, limits, time, loop)
        self.attendance = Attendance(changes, commits, alarms, pacer, time)
        self.bots = BotSeats(thinker, changes, commits, limits, time)
        self.publisher = publisher = Publisher(
            tables,
            self.attendance,
            pacer,
            ChatSender(pacer, time, loop),
            self.bots,
            storage,
            limits,
        )
        self.loader = Loader(
            games, tables, storage, commits, changes.act, publisher.show, time, loop
        )
        self.seeks = Matchmaker(games, tables, self.opener, self.loader, commits, limits, time)

        # These are the only ways back.
        alarms.on_ring = self._ring
        commits.show = publisher.show
        commits.repairs = Recovery(
            games, tables, storage, self.loader, publisher, alarms, self.bots, time
        )
        time.call_at(uptime + _TIMERS_HEARTBEAT_SECONDS, partial(self._beat, uptime))

    def command(
        self,
        live: LiveTable,
        user: User,
        command: commands.Command,
        reply: Reply,
        lag: float = 0,
        gateway: str | None = None,
    ) -> None:
        """Carry out a player's command. `lag` is the round trip that the server measured."""
        # Everyone sees who is present.
        if user.id not in live.presence.connections:
            if may_be_secret(live.working, command):
                self.attendance.look(live, user.id)
            else:
                self.attendance.touch(live, user.id)
        live.presence.lag[user.id] = lag
        if live.pace:
            reply = partial(self._pacer.answer, live, live.pace, user.id, reply)
            if type(command) is commands.Colour:
                # A cursor is not stored, so its reply may come before any refresh.
                self._pacer.table_changed(live, live.pace)
        if type(command) is commands.Move:
            self.changes.move(live, user.id, command, reply, lag)
            return
        self.changes.obey(live, partial(self._obey, user, command, gateway), reply)
        match command:
            case commands.Join():
                self.attendance.touch(live, user.id)
            case commands.Colour():
                self.attendance.refresh(live)
            case commands.Leave() | commands.Resign():
                # If that was the last person, the match ends in the same commit.
                self.changes.meet_deadlines(live)

    def update_blocks(self, users: Sequence[str] | None, pairs: Sequence[tuple[str, str]]) -> None:
        """Replace the blocks by and of these users, or all, and show their effect at once."""
        blocks = self.tables.blocks
        before = {user: set(blocks.blocked_by(user)) for user in users or ()}
        blocks.update(users, pairs)
        if changed := [user for user in before if before[user] != blocks.blocked_by(user)]:
            self.tables.lobby_changed.fire()
            for live in self.tables:
                if not live.presence.connections.keys().isdisjoint(changed):
                    self.attendance.refresh(live)

    def stop_taking_changes(self) -> None:
        """Refuse new changes. Those already taken are still stored and shown."""
        self.changes.are_taken = False
        for live in self.tables:
            self.commits.add_held(live)
        self.commits.flush()

    def give_up_tables(self) -> list[LiveTable]:
        """Drop every table, and stop until `commits` is resumed. They still list their watchers."""
        tables = list(self.tables)
        for live in tables:
            self.tables.remove(live)
        self.changes.are_taken = True
        self.commits.suspend()
        self.loader.forget()
        self.seeks.forget()
        for live in tables:
            live.drop_held()
            live.changed.fire()
        return tables

    def close(self) -> None:
        self.commits.suspend()
        self.loader.close()
        self.time.close()

    def _obey(
        self, user: User, command: commands.Command, gateway: str | None, draft: Draft
    ) -> None:
        """Carry out a command on a draft, between the site's checks."""
        check_match(draft.room, command)
        self._checks.before(draft, user, command)
        carry_out(draft, user, command, gateway)
        self._checks.after(draft, user, command)

    def _ring(self, live: LiveTable) -> None:
        """Do what a table's alarm was set for, and set the next."""
        if self.commits.is_down or not self.changes.are_taken:
            return
        if delay := self.limits.delay_for_table(live.members):
            self.alarms.ring_at(live, self.time.now() + delay)
            return
        now = self.time.now()
        if live.due_at <= now:
            self.limits.run_for_table(live.members, partial(self.changes.meet_deadlines, live))
        if not live.is_ticking:
            self.commits.add_held(live)
        if live.stale_at <= now:
            self.attendance.refresh(live)
        self.alarms.renew(live)

    def _beat(self, stored_at: float) -> None:
        """Store the hall's time now and then, even when nothing else is."""
        now, positions = self.time.now(), (live.working.position for live in self.tables)
        if now - stored_at >= _HEARTBEAT_SECONDS or any(p and p.arranged.timers for p in positions):
            self.commits.flush()
            stored_at = now
        self.time.call_at(now + _TIMERS_HEARTBEAT_SECONDS, partial(self._beat, stored_at))
