"""Wake each table when something is due at it."""

import math
from functools import partial
from typing import TYPE_CHECKING

from turnhall.hall.live import LiveTable
from turnhall.hall.table.deadlines import next_deadline

if TYPE_CHECKING:
    from turnhall.hall.hall import Hall

# No alarm is ever cancelled, so those for next week would pile up.
_FURTHEST_SECONDS = 120


class Alarms:
    def __init__(self, hall: "Hall") -> None:
        self._hall = hall
        self._time = hall.time

    def set(self, live: LiveTable) -> None:
        if live.working.closed or live.is_gone:
            return
        live.due_at, _ = next_deadline(live.working, live.presence, self._time.now())
        self._ring_at(live)

    def meet_deadlines(self, live: LiveTable) -> None:
        now = self._time.now()
        while not (live.working.closed or live.is_gone or self._hall.commits.is_down):
            before = live.working
            live.due_at, action = next_deadline(before, live.presence, now)
            if live.due_at > now:
                return
            # This sets the next alarm, and so `due_at`.
            self._hall.act(live, action, None)
            if live.working is before or live.due_at > now:
                return

    def _ring_at(self, live: LiveTable) -> None:
        when = min(live.due_at, live.stale_at)
        if when < live.alarm_at and not (live.working.closed or live.is_gone):
            live.alarm_at = when = min(when, self._time.now() + _FURTHEST_SECONDS)
            # By id, so that it does not keep a closed table in memory.
            self._time.call_at(when, partial(self._ring, live.id, when))

    def _ring(self, table_id: str, when: float) -> None:
        hall = self._hall
        live = hall.tables.peek(table_id)
        if live is None or when != live.alarm_at:
            return
        live.alarm_at = math.inf
        if hall.commits.is_down or not hall.takes_changes:
            return
        if delay := hall.delay_at(live):
            live.alarm_at = when = self._time.now() + delay
            self._time.call_at(when, partial(self._ring, live.id, when))
            return
        if live.due_at <= self._time.now():
            hall.run_unasked(live, partial(self.meet_deadlines, live))
        if not live.is_ticking:
            hall.commits.add_held(live)
        if live.stale_at <= self._time.now():
            hall.attendance.refresh(live)
        self._ring_at(live)
