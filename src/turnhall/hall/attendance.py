"""Comings and goings: who watches which table, and so who counts as present."""

import math
from functools import partial

from turnhall.hall.alarms import Alarms
from turnhall.hall.changes import Changes
from turnhall.hall.live import BEFORE_ALL, LiveTable, Viewer
from turnhall.hall.pacer import Pacer
from turnhall.hall.storage.commit_queue import CommitQueue
from turnhall.hall.table.absence import claim_times
from turnhall.hall.table.creator import lent_at
from turnhall.hall.table.starting import look
from turnhall.hall.timekeeper import Timekeeper
from turnhall.hall.watch import Watch

# A crowd arriving is announced once, and not to everyone for each.
_CROWD_SECONDS = 1.0


class Attendance:
    def __init__(
        self, changes: Changes, commits: CommitQueue, alarms: Alarms, pacer: Pacer, time: Timekeeper
    ) -> None:
        self._changes = changes
        self._commits = commits
        self._alarms = alarms
        self._pacer = pacer
        self._time = time
        # False once the server is stopping, when all who could be told are leaving too.
        self.announces_leaving = True

    def watch(
        self,
        live: LiveTable,
        viewer: Viewer,
        user: str | None,
        after: int | None,
        patches: bool = False,
        lines: bool = False,
    ) -> None:
        """Send a viewer `table` and `state`, now and on each change."""
        old, now = live.watches.get(viewer), self._time.now()
        seats = live.committed.room.seats_of(user)
        is_news = old or not (seats and live.presence.is_here(user, now))
        version = BEFORE_ALL if after is None else after
        live.watches[viewer] = Watch(user, seats, version, patches, lines)
        if user:
            self._admit(live, user)
        if old and old.user:
            self.depart(live, old.user)
        own = {viewer: live.watches[viewer]}
        # If everyone is sent `table` at once, this viewer's is not made apart.
        is_told_to_all = is_news and not live.pace and live.working.room.held_by(user)
        if is_told_to_all:
            self.refresh(live)
        else:
            live.show_table(now, own)
        live.show_state(now, own, stopped=self._commits.is_down)
        if not is_news:
            self._review(live, now)
        elif not is_told_to_all:
            self._noticed(live, user)

    def unwatch(self, live: LiveTable, viewer: Viewer) -> None:
        if watch := live.watches.pop(viewer, None):
            if watch.user:
                live.presence.depart(watch.user, self._time.now())
            if self.announces_leaving:
                self._noticed(live, watch.user)

    def arrive(self, live: LiveTable, user: str) -> None:
        """A long poll begins."""
        was_here = live.presence.has_come(user, self._time.now())
        self._admit(live, user)
        if not was_here and live.committed.room.held_by(user):
            self.refresh(live)

    def depart(self, live: LiveTable, user: str) -> None:
        """A long poll ends, and the next is expected."""
        now = self._time.now()
        live.presence.depart(user, now)
        live.presence.linger(user, now)
        self._review(live, now)

    def touch(self, live: LiveTable, user: str) -> None:
        """Someone who is not watching has asked for something."""
        self.arrive(live, user)
        self.depart(live, user)

    def look(self, live: LiveTable, user: str | None) -> None:
        """Someone is about to be shown what their seat knows, which binds them to a rated deal."""
        if user and user in live.working.room.yet_to_look:
            self._changes.act(live, partial(look, user), lambda _: None)

    def refresh(self, live: LiveTable) -> None:
        """Show `table` to those for whom it has changed."""
        now = self._time.now()
        live.stale_at = math.inf
        if live.pace:
            self._pacer.table_changed(live, live.pace)
        else:
            live.show_table(now)
            live.changed.fire()
        self._review(live, now)

    def _admit(self, live: LiveTable, user: str) -> None:
        live.presence.arrive(user)
        self.look(live, user)

    def _noticed(self, live: LiveTable, user: str | None) -> None:
        if live.working.room.held_by(user):
            self.refresh(live)
        else:
            now = self._time.now()
            live.stale_at = min(live.stale_at, now + _CROWD_SECONDS)
            self._review(live, now)

    def _review(self, live: LiveTable, now: float) -> None:
        """Work out when someone will next turn absent, claimable or creator, and set the alarm."""
        table, presence = live.working, live.presence
        members = table.room.members()
        # Someone who has just lost their seat has it again if that is never stored.
        presence.keep_only(members | live.members)
        unconnected = members.difference(presence.connections)
        moments = [*map(presence.last_seen, unconnected), *claim_times(table, presence).values()]
        moments.append(lent_at(table.room, presence))
        live.stale_at = min([live.stale_at, *(moment for moment in moments if moment > now)])
        self._alarms.set(live)
