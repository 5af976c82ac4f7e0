"""Keep one alarm for each table, set for the next thing that is due there."""

import math
from collections.abc import Callable
from functools import partial

from turnhall.hall.directory import Directory
from turnhall.hall.live import LiveTable
from turnhall.hall.table.deadlines import next_deadline
from turnhall.hall.timekeeper import Timekeeper

# No alarm is ever cancelled, so those for next week would pile up.
_FURTHEST_SECONDS = 120


class Alarms:
    # Does what is due at a table, and sets its next alarm. The hall connects it.
    on_ring: Callable[[LiveTable], None]

    def __init__(self, tables: Directory, time: Timekeeper) -> None:
        self._tables = tables
        self._time = time

    def set(self, live: LiveTable) -> None:
        """Work out afresh what is next due at a table."""
        if not (live.working.closed or live.is_gone):
            live.due_at, _ = next_deadline(live.working, live.presence, self._time.now())
            self.renew(live)

    def bring_forward(self, live: LiveTable, due_at: float) -> None:
        live.due_at = due_at
        self.renew(live)

    def renew(self, live: LiveTable) -> None:
        """Make sure that the alarm rings no later than the table's `due_at` and `stale_at`."""
        when = min(live.due_at, live.stale_at)
        if when < live.alarm_at and not (live.working.closed or live.is_gone):
            self.ring_at(live, min(when, self._time.now() + _FURTHEST_SECONDS))

    def ring_at(self, live: LiveTable, when: float) -> None:
        live.alarm_at = when
        # By id, so that it does not keep a closed table in memory.
        self._time.call_at(when, partial(self._ring, live.id, when))

    def _ring(self, table_id: str, when: float) -> None:
        live = self._tables.peek(table_id)
        if live and when == live.alarm_at:
            live.alarm_at = math.inf
            self.on_ring(live)
