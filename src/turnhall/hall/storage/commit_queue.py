"""Store, then show. Changes gather here while one commit is under way, and share the next."""

import logging
from collections.abc import Callable, Iterable
from typing import Protocol, TypeAlias, TypeVarTuple

from turnhall.hall.live import LiveTable, Reply
from turnhall.hall.storage.interface import Storage
from turnhall.hall.table.table import Table
from turnhall.hall.table.writes import Uptime, Write
from turnhall.hall.timekeeper import Loop, Timekeeper
from turnhall.protocol.refusal import Refusal, unavailable

RETRY_SECONDS = 0.5
_UPTIME_EVERY = 10

Args = TypeVarTuple("Args")
# A table's next state, and the reply that waits behind it with what it will be told.
_Step: TypeAlias = tuple[LiveTable, Table, Reply | None, Refusal | None]

log = logging.getLogger(__name__)


class Repairs(Protocol):
    def failed(self, tables: set[LiveTable]) -> None:
        """A commit failed, so what these tables stored is unknown."""

    def recover(self, done: Callable[[bool], None]) -> None:
        """The store takes writes again: reload them, and say whether that worked."""

    def resumed(self) -> None:
        """Play goes on."""


class CommitQueue:
    # Where a change goes once it is stored, or has failed. The hall connects both.
    show: Callable[[LiveTable, Table, float], None]
    repairs: Repairs

    def __init__(self, storage: Storage, loop: Loop, time: Timekeeper) -> None:
        self._storage = storage
        self._loop = loop
        self._time = time
        self._writes: list[Write] = []
        self._waiting: list[_Step] = []
        self._storing: list[_Step] = []
        self._busy = False
        # Counts suspensions, so that an answer from before one is ignored.
        self._term = 0
        self._uptime = time.now()
        # From a failed commit until the store works again. Nothing may be added meanwhile.
        self.is_down = False

    @property
    def is_idle(self) -> bool:
        return not self._busy

    def add(
        self,
        live: LiveTable,
        writes: Iterable[Write],
        reply: Reply | None,
        refusal: Refusal | None = None,
    ) -> None:
        """Store these writes, then show the table's working state as it is now, then reply."""
        live.uncommitted += 1
        self._writes += writes
        self._waiting.append((live, live.working, reply, refusal))
        if not self._busy:
            self.flush()

    def add_held(self, live: LiveTable) -> None:
        """Store the moves that were waiting for a tick."""
        held, live.held = live.held, None
        if held:
            self.add(live, held.writes, None)
            for reply, refusal in held.replies:
                self.add(live, (), reply, refusal)

    def flush(self) -> None:
        """Commit on the loop's next turn, so that whatever arrives in this one joins in."""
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
            self.repairs.failed(tables)
        if not self.is_down:
            self._term += 1
            self._time.await_store()
            self._fail(self._storing, error)

    def resume(self) -> None:
        self.is_down = False
        self._time.carry_on()
        self.repairs.resumed()

    def _in_term(self, callback: Callable[[*Args], None]) -> Callable[[*Args], None]:
        term = self._term
        return lambda *args: callback(*args) if term == self._term else None

    def _commit(self) -> None:
        self._storing, self._waiting = self._waiting, []
        writes, self._writes = self._writes, []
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
        show, now = self.show, self._time.now()
        for live, table, reply, refusal in steps:
            live.uncommitted -= 1
            try:
                show(live, table, now)
            except Exception:
                log.exception("Showing table %s failed", live.id)
            if reply:
                live.answer(reply, refusal)
        self._busy = False
        if self._waiting:
            self.flush()

    def _fail(self, steps: list[_Step], error: Exception) -> None:
        log.error("A commit failed. Play stops until the store works again: %s", error)
        # The steps behind were built on those that failed.
        self._give_up(steps + self._waiting)
        self._recovered(worked=False)

    def _give_up(self, steps: list[_Step]) -> None:
        self._storing, self._waiting, self._writes = [], [], []
        self.is_down, self._busy = True, False
        self.repairs.failed({live for live, *_ in steps})
        for live, _, reply, _ in steps:
            live.uncommitted = 0
            if reply:
                live.answer(reply, unavailable())

    def _probe(self) -> None:
        self._storage.commit([Uptime(self._time.now())], self._in_term(self._probed))

    def _probed(self, error: Exception | None) -> None:
        if error:
            self._recovered(worked=False)
        else:
            self.repairs.recover(self._in_term(self._recovered))

    def _recovered(self, worked: bool) -> None:
        if not worked:
            self._loop.call_later(RETRY_SECONDS, self._in_term(self._probe))
            return
        log.warning("The store works again, and play resumes.")
        self.resume()
