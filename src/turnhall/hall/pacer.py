"""Show a big table's changes in rounds, so that a burst of them is one message to each watcher.

If each of 200 players does one thing, and all are told of each, that is 40,000 messages. So after
a round the table rests, and what happens meanwhile waits for the next. A quiet table shows a change
at once. Only stored changes get here, and a message always shows the newest.
"""

import math
from functools import partial

from turnhall.hall.live import LiveTable, Pace, Reply, Watches
from turnhall.hall.storage.commit_queue import CommitQueue
from turnhall.hall.table import events
from turnhall.hall.table.table import Table
from turnhall.hall.table.views import EVENTS_PER_STATE
from turnhall.hall.timekeeper import Loop, Timekeeper
from turnhall.limits.limiter import Limits
from turnhall.protocol.refusal import Refusal

_REST_SECONDS_PER_SEAT = 0.001
_LONGEST_REST = 0.25
# A whole `table` grows with the seats, so it rests for longer: as if it were sent at this rate.
_TABLE_BYTES_PER_SECOND = 2_000_000
_LONGEST_TABLE_REST = 5.0
_PATCH_BYTES = 200


class Pacer:
    """Rests are in real time, since the hall's stands still while the store is down."""

    def __init__(self, commits: CommitQueue, limits: Limits, time: Timekeeper, loop: Loop) -> None:
        self._commits = commits
        self._limits = limits
        self._time = time
        self._loop = loop

    def table_changed(self, live: LiveTable, pace: Pace) -> None:
        pace.owes_table = True
        self._plan(live, pace)

    def state_changed(self, live: LiveTable, pace: Pace, old: Table | None) -> None:
        """A new phase of a match, a tick, a takeback and the start of a turn do not wait."""
        new = live.committed
        if old is None or _phase(new) != _phase(old):
            self._round(live, pace, with_table=True)
        elif pace.version == old.version and _only_chairs_changed(old, new):
            pace.version, had = new.version, old.room.seats_of
            moved = {viewer: w for viewer, w in live.watches.items() if w.seats != had(w.user)}
            self.show_state(live, moved)
        elif _is_pressing(old, new):
            self._round(live, pace, with_table=False)
        else:
            self._plan(live, pace)

    def make_room(self, live: LiveTable, pace: Pace, coming: Table) -> None:
        """Show the events that are waiting, if one `state` could not hold them with the next."""
        old = live.committed
        if coming.events is not old.events and pace.version != old.version:
            sizes = events.sizes(old.events, pace.version)
            sizes += events.sizes(coming.events, old.version)
            if len(sizes) > EVENTS_PER_STATE or sum(sizes) > events.KEPT_EVENT_BYTES:
                self._round(live, pace, with_table=False)

    def answer(
        self, live: LiveTable, pace: Pace, user: str, reply: Reply, refusal: Refusal | None
    ) -> None:
        """Reply to a user's command, after showing that user all that is waiting."""
        try:
            owes_all = pace.owes_table or pace.version != live.committed.version
            if owes_all or pace.chat_due:
                theirs = ((viewer, w) for viewer, w in live.watches.items() if w.user == user)
                own = {viewer: w for viewer, w in theirs if owes_all or w.owes_chat}
                if pace.owes_table or any(watch.owes_chat for watch in own.values()):
                    live.show_table(self._time.now(), own)
                self.show_state(live, own)
        finally:
            reply(refusal)

    def _plan(self, live: LiveTable, pace: Pace) -> None:
        """Set the timer for the next round, if anything is owed."""
        if pace.version != live.committed.version:
            when = pace.rests_until
        else:
            when = pace.table_rests_until if pace.owes_table else math.inf
        if when < pace.round_at:
            pace.round_at = when
            delay = max(0.0, when - self._loop.time())
            self._loop.call_later(delay, partial(self._ring, live, pace, when))

    def _ring(self, live: LiveTable, pace: Pace, when: float) -> None:
        if when == pace.round_at and not live.is_gone:
            is_rested = pace.table_rests_until <= max(when, self._loop.time())
            self._round(live, pace, with_table=pace.owes_table and is_rested)

    def _round(self, live: LiveTable, pace: Pace, *, with_table: bool) -> None:
        """`state` follows any `table`, since a cluster takes either as proof of the version."""
        table, sent = live.committed, 0
        owes_state, pace.version = pace.version != table.version, table.version
        pace.round_at = math.inf
        if with_table:
            pace.owes_table = False
            shown = live.show_table(self._time.now())
            if shown and shown.shared_tag != pace.table_tag:
                # Chat is left out of this count, or the rest would tell of hidden lines.
                pace.table_tag, size = shown.shared_tag, shown.shared_size
                sent = sum(_PATCH_BYTES if w.takes_patches else size for w in live.watches.values())
        if owes_state:
            self.show_state(live, live.watches)
        now = self._loop.time()
        if sent or owes_state:
            pace.rests_until = now + rest_after(live, 0)
        if sent:
            pace.table_rests_until = now + rest_after(live, sent)
        live.changed.fire()
        self._plan(live, pace)

    def show_state(self, live: LiveTable, watches: Watches) -> None:
        """Send `state` to those of these watchers who are behind."""
        table = live.committed
        if behind := {viewer: w for viewer, w in watches.items() if w.version != table.version}:
            show = partial(live.show_state, self._time.now(), behind, stopped=self._commits.is_down)
            if table.game.draws:
                self._limits.run_for_table(live.members, show)
            else:
                show()


def rest_after(live: LiveTable, table_bytes: int) -> float:
    """The seconds of rest after a round that sent this much of `table`."""
    for_seats = min(len(live.committed.room.chairs) * _REST_SECONDS_PER_SEAT, _LONGEST_REST)
    return max(for_seats, min(table_bytes / _TABLE_BYTES_PER_SECOND, _LONGEST_TABLE_REST))


def _phase(table: Table) -> object:
    room = table.room
    return room.match and (room.match, room.status), room.parked


def _only_chairs_changed(old: Table, new: Table) -> bool:
    """Then `state` differs in nothing but its version, for those whose seats are the same."""
    is_same = new.position is old.position and new.room.status == old.room.status
    return is_same and not new.room.in_match


def _is_pressing(old: Table, new: Table) -> bool:
    if old.position is None or new.position is None or new.room.status != "playing":
        return False
    if new.game.tick_seconds or new.position.ply < old.position.ply:
        return True
    return not set(old.position.able).issuperset(new.position.able)
