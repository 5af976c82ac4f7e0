"""The hall's own time, which passes only while a player could have moved.

It stands still through a stall, a slow or failed commit, and downtime. Clocks, countdowns and
expiry all run on it, so nobody is charged for any of those.
"""

import heapq
import itertools
import logging
import math
from collections.abc import Callable
from typing import Protocol

BEAT = 0.1
# A longer silence than this, from the event loop or the store, is a stall.
PATIENCE = 0.3

log = logging.getLogger(__name__)


class Cancellable(Protocol):
    def cancel(self) -> None: ...


class Loop(Protocol):
    """What the hall needs of an event loop. Tests give it one that they turn by hand."""

    def time(self) -> float: ...
    def wall(self) -> float: ...
    def call_soon(self, callback: Callable[[], object], /) -> Cancellable: ...
    def call_later(self, delay: float, callback: Callable[[], object], /) -> Cancellable: ...


class Timekeeper:
    def __init__(self, loop: Loop, now: float) -> None:
        self._loop = loop
        # The time of day, which is only for the record.
        self.wall = loop.wall
        self._now = now
        self._read_at = loop.time()
        self._stops_at = math.inf
        self._alarms: list[tuple[float, int, Callable[[], object]]] = []
        self._order = itertools.count()
        self._rings_at = now + BEAT
        self._timer = loop.call_later(BEAT, self._ring)

    def now(self) -> float:
        """The hall's time, in seconds."""
        real = self._loop.time()
        passed = (real if real < self._stops_at else self._stops_at) - self._read_at
        self._read_at = real
        if passed > 0:
            self._now += passed if passed <= PATIENCE else BEAT
        return self._now

    def await_store(self) -> None:
        """Stop soon, unless `carry_on` comes first."""
        self._stops_at = min(self._stops_at, self._loop.time() + PATIENCE)

    def carry_on(self) -> None:
        self.now()
        self._stops_at = math.inf

    def catch_up(self, now: float) -> None:
        """Jump to the cluster's time. Only a hall with no tables may."""
        self._now = max(self.now(), now)

    def call_at(self, when: float, callback: Callable[[], object]) -> None:
        heapq.heappush(self._alarms, (when, next(self._order), callback))
        if when < self._rings_at:
            self._timer.cancel()
            self._arm(when)

    def close(self) -> None:
        self._timer.cancel()
        self._rings_at = -math.inf

    def _arm(self, when: float) -> None:
        now = self.now()
        self._rings_at = min(when, now + BEAT)
        stopped = self._read_at >= self._stops_at
        # Event loops count in milliseconds, and would spin on anything shorter.
        delay = BEAT if stopped else max(self._rings_at - now, 0.001)
        self._timer = self._loop.call_later(delay, self._ring)

    def _ring(self) -> None:
        self._rings_at = -math.inf
        now, alarms = self.now(), self._alarms
        due = []
        while alarms and alarms[0][0] <= now:
            due.append(heapq.heappop(alarms)[2])
        for callback in due:
            try:
                callback()
            except Exception:
                log.exception("An alarm failed")
        self._arm(alarms[0][0] if alarms else math.inf)
