"""Store, then show. Steps gather here while one commit is under way, and share the next."""

import logging
from collections.abc import Callable, Iterable
from typing import Protocol, TypeAlias, TypeVarTuple

from msgspec import Struct

from turnhall.hall.live import LiveTable
from turnhall.hall.storage.interface import Storage
from turnhall.hall.table.table import Table
from turnhall.hall.table.writes import Uptime, Write
from turnhall.hall.timekeeper import Loop, Timekeeper
from turnhall.protocol.refusal import Refusal, unavailable

RETRY_SECONDS = 0.5
_UPTIME_EVERY = 10

Args = TypeVarTuple("Args")

log = logging.getLogger(__name__)

# Told how a request ended: with None if it was carried out and is stored.
Reply: TypeAlias = Callable[[Refusal | None], None]


class Step(Struct, eq=False):
    """A table's next state, what to store for it, and the replies that wait behind it."""

    live: LiveTable
    table: Table
    writes: list[Write]
    replies: list[tuple[Reply, Refusal | None]] = []

    def answer(self, instead: Refusal | None = None) -> None:
        for reply, refusal in self.replies:
            try:
                reply(instead or refusal)
            except Exception:
                log.exception("A reply failed at table %s", self.live.id)


class Repairs(Protocol):
    def failed(self, tables: set[LiveTable]) -> None:
        """A commit failed, so what these tables stored is unknown."""

    def recover(self, done: Callable[[bool], None]) -> None:
        """The store takes writes again: reload them, and say whether that worked."""

    def resumed(self) -> None: ...


class CommitQueue:
    def __init__(
        self,
        storage: Storage,
        loop: Loop,
        time: Timekeeper,
        show: Callable[[LiveTable, Table], None],
        repairs: Repairs,
    ) -> None:
        self._show = show
        self._repairs = repairs
        self._storage = storage
        self._loop = loop
        self._time = time
        self._waiting: list[Step] = []
        self._storing: list[Step] = []
        self._busy = False
        # Counts suspensions, so that an answer from before one is ignored.
        self._term = 0
        self._uptime = time.now()
        # From a failed commit until the store works again. Nothing may be added meanwhile.
        self.is_down = False

    @property
    def is_idle(self) -> bool:
        return not self._busy

    def add(self, step: Step) -> None:
        step.live.uncommitted += 1
        self._waiting.append(step)
        if not self._busy:
            self.flush()

    def add_held(self, live: LiveTable) -> None:
        """Store the moves that wait for a tick which is not coming."""
        step, live.held = live.held, None
        if step:
            self.add(step)

    def flush(self) -> None:
        # Not at once: whatever else has arrived in this turn of the loop joins the commit.
        if not (self._busy or self.is_down):
            self._busy = True
            self._loop.call_soon(self._in_term(self._commit))

    def suspend(self) -> None:
        """Store nothing more, and give up on what is under way."""
        self._term += 1
        self._give_up([*self._storing, *self._waiting])

    def halt(self, error: Exception, in_doubt: Iterable[LiveTable] = ()) -> None:
        """Stop play as if a commit had failed. These tables too are then loaded again."""
        if tables := set(in_doubt):
            self._repairs.failed(tables)
        if not self.is_down:
            self._term += 1
            self._time.await_store()
            self._fail(self._storing, error)

    def resume(self) -> None:
        self.is_down = False
        self._time.carry_on()
        self._repairs.resumed()

    def _in_term(self, callback: Callable[[*Args], None]) -> Callable[[*Args], None]:
        term = self._term
        return lambda *args: callback(*args) if term == self._term else None

    def _commit(self) -> None:
        self._storing, self._waiting = self._waiting, []
        writes = [write for step in self._storing for write in step.writes]
        now = self._time.now()
        if now - self._uptime >= _UPTIME_EVERY:
            self._uptime = now
            writes.append(Uptime(now))
        if writes:
            self._time.await_store()
            self._storage.commit(writes, self._in_term(self._stored))
        else:
            self._stored(None)

    def _stored(self, error: Exception | None) -> None:
        steps, self._storing = self._storing, []
        if error:
            self._fail(steps, error)
            return
        self._time.carry_on()
        for step in steps:
            step.live.uncommitted -= 1
            try:
                self._show(step.live, step.table)
            except Exception:
                log.exception("Showing table %s failed", step.live.id)
            step.answer()
        self._busy = False
        if self._waiting:
            self.flush()

    def _fail(self, steps: list[Step], error: Exception) -> None:
        log.error("A commit failed. Play stops until the store works again: %s", error)
        # The steps behind were built on those that failed.
        self._give_up(steps + self._waiting)
        self._recovered(worked=False)

    def _give_up(self, steps: list[Step]) -> None:
        self._storing, self._waiting = [], []
        self.is_down, self._busy = True, False
        self._repairs.failed({step.live for step in steps})
        for step in steps:
            step.live.uncommitted = 0
            step.answer(unavailable())

    def _probe(self) -> None:
        self._storage.commit([Uptime(self._time.now())], self._in_term(self._probed))

    def _probed(self, error: Exception | None) -> None:
        if error:
            self._recovered(worked=False)
        else:
            self._repairs.recover(self._in_term(self._recovered))

    def _recovered(self, worked: bool) -> None:
        if not worked:
            self._loop.call_later(RETRY_SECONDS, self._in_term(self._probe))
            return
        log.warning("The store works again, and play resumes.")
        self.resume()
