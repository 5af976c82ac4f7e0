"""Show a change of the chat to those who hear it, and do nothing that anyone else could notice.

So a line takes no part in a big table's rounds, where it would delay or hasten what others are
sent. There each watch rests by itself, for a time that follows from what it was sent.
"""

import math
from functools import cache, partial

from turnhall.hall.live import LiveTable, Pace, Watches
from turnhall.hall.pacer import Pacer, rest_after
from turnhall.hall.table.chat import heard_by
from turnhall.hall.table.table import Table
from turnhall.hall.timekeeper import Loop, Timekeeper

# Rests end together, so that one listing of the players serves many watches.
_RESTS_END_EVERY = 0.05


class ChatSender:
    def __init__(self, pacer: Pacer, time: Timekeeper, loop: Loop) -> None:
        self._pacer = pacer
        self._time = time
        self._loop = loop

    def show(self, live: LiveTable, old: Table) -> None:
        """The committed table differs from `old` in its chat alone."""

        @cache
        def hears(user: str | None) -> bool:
            return heard_by(live.committed, user) != heard_by(old, user)

        hearers = {v: w for v, w in live.watches.items() if hears(w.user if w.seats else None)}
        if live.pace:
            self._show_when_rested(live, live.pace, hearers)
        else:
            live.show_table(self._time.now(), hearers)
        for wake, user in list(live.table_polls.items()):
            if hears(user):
                wake()

    def _show_when_rested(self, live: LiveTable, pace: Pace, hearers: Watches) -> None:
        now, rested = self._loop.time(), {}
        for viewer, watch in hearers.items():
            if (when := watch.chat_rests_until) <= now:
                rested[viewer] = watch
                continue
            watch.owes_chat = True
            if when not in pace.chat_due:
                pace.chat_due.add(when)
                self._loop.call_later(when - now, partial(self._ring, live, pace, when))
        self._send(live, pace, rested)

    def _ring(self, live: LiveTable, pace: Pace, when: float) -> None:
        pace.chat_due.discard(when)
        if not live.is_gone:
            watches = live.watches.items()
            due = {v: w for v, w in watches if w.owes_chat and w.chat_rests_until == when}
            self._send(live, pace, due)

    def _send(self, live: LiveTable, pace: Pace, watches: Watches) -> None:
        live.show_table(self._time.now(), watches)
        if pace.version != live.committed.version:
            # A cluster takes any message as proof of the version.
            self._pacer.show_state(live, watches)
        now = self._loop.time()
        for watch in watches.values():
            until = now + rest_after(live, watch.size * len(live.watches))
            watch.chat_rests_until = math.ceil(until / _RESTS_END_EVERY) * _RESTS_END_EVERY
