"""Which tables are in this hall's memory. The rest are asleep in the store, or with another node.

One mechanism serves idle tables, a restart and a failover: a table that nobody has is taken by the
first hall that wants it, or that finds it due.
"""

import logging
import math
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import TypeAlias

from turnhall.hall.catalogue import Catalogue
from turnhall.hall.directory import Directory
from turnhall.hall.live import LiveTable, Reply
from turnhall.hall.storage.commit_queue import CommitQueue
from turnhall.hall.storage.interface import (
    Elsewhere,
    Exchange,
    Exchanged,
    Loaded,
    Rest,
    Storage,
    StoredTable,
)
from turnhall.hall.storage.waking import Unreadable, wake
from turnhall.hall.table import seating
from turnhall.hall.table.deadlines import next_deadline, quiet_since
from turnhall.hall.table.draft import Action
from turnhall.hall.table.table import AWAKE_SECONDS, Table
from turnhall.hall.timekeeper import Loop, Timekeeper
from turnhall.protocol import commands
from turnhall.protocol.refusal import Refusal, damaged, no_table, unavailable
from turnhall.protocol.text import table_key
from turnhall.protocol.user import User

Found: TypeAlias = Callable[[LiveTable | Elsewhere | Refusal], None]

LOOK_SECONDS = 1.0
# A table that nobody has watched or asked for through this many looks falls asleep.
IDLE_LOOKS = 30
# Few enough that reading them holds up no commit, and that a wanted table never queues for long.
_DUE_AT_ONCE = 128
_WANTED_AT_ONCE = 200
_SLICE_SECONDS = 0.005
# How long a table that was passed on waits for its players' node, before any takes it.
_PASSING_SECONDS = 2.0

log = logging.getLogger(__name__)


class Loader:
    """One exchange with the store runs at a time, so none can overtake another."""

    def __init__(
        self,
        games: Catalogue,
        tables: Directory,
        storage: Storage,
        commits: CommitQueue,
        act: Callable[[LiveTable, Action, Reply], None],
        show: Callable[[LiveTable, Table, float, bool], None],
        time: Timekeeper,
        loop: Loop,
    ) -> None:
        self._games = games
        self._tables = tables
        self._storage = storage
        self._commits = commits
        self._act = act
        self._show = show
        self._time = time
        self._loop = loop
        self._wanted: dict[str, list[Found]] = {}
        self._rested: list[Rest] = []
        self._exchange: Exchange | None = None
        self._asking: dict[str, list[Found]] = {}
        # An exchange failed, so the store may think that we have tables that we do not.
        self._in_doubt = False
        self._looks = 0
        self._timer = loop.call_soon(self._look)
        # In a cluster, whether to hand on the tables that are opened for other nodes' players.
        self.passes_on = False
        # The ids and codes of the tables whose rows cannot be read, and why.
        self.damaged: dict[str, str] = {}

    def fetch(self, name: str, done: Found) -> None:
        """Find a table by its id or code, and wake it if it is asleep."""
        key, live = table_key(name), self._tables.get(name)
        if live:
            done(live if live.is_stored else no_table())
        elif key in self.damaged:
            done(damaged())
        elif self._commits.is_down:
            done(unavailable())
        else:
            if not self._wanted:
                self._loop.call_soon(self._ask)
            self._wanted.setdefault(key, []).append(done)

    def pass_on(self, live: LiveTable) -> None:
        if self.passes_on and live in self._tables and not live.is_in_use:
            wake_at = self._time.now() + _PASSING_SECONDS
            self._put_down(live, wake_at, quiet_since(live.committed, live.presence))
            self._loop.call_soon(self._ask)

    def let_go(self, live: LiveTable) -> None:
        """Leave a parked table for any node to take, unless it is busy. `is_gone` says which."""
        if not live.uncommitted:
            self._put_down(live, 0, quiet_since(live.committed, live.presence))
            self._loop.call_soon(self._ask)

    def set_aside(self, stored: Loaded, why: str) -> None:
        """Park a table that cannot even be shown."""
        log.warning("Table %s (%s) is parked. %s", stored.table, stored.game, why)
        self.damaged[stored.table] = self.damaged[table_key(stored.code)] = why
        quiet = stored.quiet_since if isinstance(stored, StoredTable) else None
        self._rested.append(Rest(stored.table, None, quiet, why))

    def forget(self) -> None:
        """The store no longer has any table down as ours."""
        self._exchange, self._in_doubt, self._rested = None, False, []
        self._refuse_all()

    def close(self) -> None:
        self._timer.cancel()
        self.forget()

    def _look(self) -> None:
        self._timer = self._loop.call_later(LOOK_SECONDS, self._look)
        self._looks += 1
        if self._looks % IDLE_LOOKS == 0 and not self._commits.is_down:
            for live in self._tables:
                self._rest_if_idle(live)
        self._ask()

    def _rest_if_idle(self, live: LiveTable) -> None:
        was_wanted, live.was_wanted = live.was_wanted, live.is_in_use
        if was_wanted or live.is_in_use:
            return
        table, now = live.committed, self._time.now()
        due, _ = next_deadline(table, live.presence, now)
        if now + AWAKE_SECONDS < due < math.inf and not table.awaited:
            self._put_down(live, due, quiet_since(table, live.presence))

    def _put_down(self, live: LiveTable, wake_at: float, quiet: float | None) -> None:
        # An exchange that is asking for it would find it neither here nor asleep.
        if live.id in self._asking or table_key(live.committed.room.code) in self._asking:
            return
        self._tables.remove(live)
        self._rested.append(Rest(live.id, wake_at, quiet, live.committed.room.parked))

    def _ask(self) -> None:
        if self._exchange:
            return
        if self._commits.is_down:
            self._refuse_all()
            return
        keys = list(self._wanted)[:_WANTED_AT_ONCE]
        self._asking = {key: self._wanted.pop(key) for key in keys}
        holding = [live.id for live in self._tables] if self._in_doubt else None
        rested, self._rested = self._rested, []
        self._exchange = asked = Exchange(rested, holding, keys, self._time.now(), _DUE_AT_ONCE)
        self._storage.exchange(asked, partial(self._exchanged, asked))

    def _exchanged(self, asked: Exchange, result: Exchanged | Exception) -> None:
        if asked is not self._exchange:
            return
        self._in_doubt = isinstance(result, Exception)
        if isinstance(result, Exception):
            log.warning("Could not fetch tables from the store: %s", result)
            self._exchange, self._rested = None, [*asked.rested, *self._rested]
            self._refuse_all()
        else:
            self._take_in(asked, result, deque(result.tables))

    def _take_in(self, asked: Exchange, result: Exchanged, left: deque[Loaded]) -> None:
        """Many take time, so this gives way to the live tables."""
        if asked is not self._exchange:
            return
        pause_at = self._loop.time() + _SLICE_SECONDS
        while left and self._loop.time() < pause_at:
            self._wake(left.popleft())
        if left:
            self._loop.call_soon(partial(self._take_in, asked, result, left))
            return
        asking, self._asking, self._exchange = self._asking, {}, None
        places = {key: place for place in result.elsewhere for key in (place.code, place.table)}
        for key, waiting in asking.items():
            missing = damaged() if key in self.damaged else places.get(key) or no_table()
            for done in waiting:
                done(self._tables.get(key) or missing)
        if self._wanted or self._rested or len(result.tables) >= _DUE_AT_ONCE:
            self._ask()

    def _wake(self, stored: Loaded) -> None:
        # After a failover the store may have it down as asleep, though it is here.
        if self._tables.peek(stored.table):
            return
        try:
            woken = wake(self._games, stored, self._time.now())
            live = LiveTable(
                woken.table, woken.table.changed_at, self._tables.blocks, is_stored=False
            )
            live.presence.interrupted.update(woken.table.room.held)
            self._tables.add(live)
            self._show(live, woken.table, self._time.now(), False)
        except Exception as error:
            if broken := self._tables.peek(stored.table):
                self._tables.remove(broken)
            is_known = isinstance(error, Unreadable)
            self.set_aside(
                stored, str(error) if is_known else f"It cannot be woken: {error!r:.200}"
            )
            return
        assert isinstance(stored, StoredTable)
        if woken.fault and (woken.table.room.in_match or woken.is_news):
            log.warning("Table %s (%s) is parked. %s", stored.table, stored.game, woken.fault)
        if woken.has_writes:
            self._act(live, woken.store, lambda _: None)
        for user in stored.expelled:
            self._expel(live, user)

    def _expel(self, live: LiveTable, user: User) -> None:
        """Give up the seat of someone who was banned or deleted while it could not be told."""

        def answered(refusal: Refusal | None) -> None:
            if refusal and refusal.code == "unavailable" and not live.is_gone:
                self._loop.call_later(LOOK_SECONDS, partial(self._expel, live, user))

        leave = partial(seating.leave, user=user, command=commands.Leave(table=live.id))
        self._act(live, leave, answered)

    def _refuse_all(self) -> None:
        waiting = [*self._asking.values(), *self._wanted.values()]
        self._asking, self._wanted = {}, {}
        for done in (done for some in waiting for done in some):
            done(unavailable())
