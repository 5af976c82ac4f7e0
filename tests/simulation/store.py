"""A store in memory, which is slow, fails before or after storing, and outlives the hall."""

import math
from collections import defaultdict, deque

from msgspec import Struct

from turnhall.hall.storage.interface import Exchanged, StoredTable
from turnhall.hall.table.room import Room
from turnhall.hall.table.writes import CloseTable, DropLine, Opening, SaveLine, SaveRoom, Uptime
from turnhall.hall.timekeeper import PATIENCE
from turnhall.protocol.text import table_key
from turnhall.records.log import Logged
from turnhall.records.ratings import Rating


class Row(Struct):
    room: Room
    version: int
    is_held: bool = True
    wake_at: float | None = None
    quiet_since: float | None = None
    lines: dict = {}


class Store:
    def __init__(self, loop, chance, audit):
        self.rows = {}
        self.uptime = 0.0
        # None, "before" or "after".
        self.fails = None
        self.delay = 0.005
        self.on_stored = lambda writes: None
        self._loop = loop
        self._chance = chance
        self._audit = audit
        self._openings, self._logs = {}, defaultdict(list)
        # Writes happen one at a time, in order.
        self._queue = deque()

    def commit(self, writes, done):
        def finished(result):
            if result is None:
                self._audit.play_time.carry_on()
            done(result)

        self._audit.play_time.stop_in(PATIENCE)
        self.write(lambda: self._store(writes), finished)

    def exchange(self, asked, done):
        self.write(lambda: self._exchange(asked), done)

    def reload(self, tables, done):
        def read():
            found = [self._load(table) for table in tables if table in self.rows]
            done(OSError("the disk is broken") if self.fails else found)

        self._loop.call_later(self.delay, read)

    def ratings(self, game, users, done):
        self._loop.call_later(self.delay, lambda: done(dict.fromkeys(users, Rating())))

    def crash(self):
        """The write that was under way may or may not have been made."""
        if self._queue and self._chance.random() < 0.5:
            self._queue[0][0]()
        self._queue.clear()
        for row in self.rows.values():
            if row.is_held:
                _free(row)

    def write(self, change, done):
        self._queue.append((change, done))
        if len(self._queue) == 1:
            self._loop.call_later(self.delay, self._finish)

    def _finish(self):
        change, done = self._queue.popleft()
        if self._queue:
            self._loop.call_later(self.delay, self._finish)
        result = None if self.fails == "before" else change()
        if self.fails:
            self._audit.counts[f"writes that failed {self.fails} storing"] += 1
        done(OSError("the disk is full") if self.fails else result)

    def _store(self, writes):
        for write in writes:
            match write:
                case SaveRoom(room, version):
                    row = self.rows.setdefault(room.id, Row(room, version))
                    row.room, row.version = room, version
                    self._check_held(room.id)
                case SaveLine(table, _, line_id, line) if table in self.rows:
                    self.rows[table].lines[line_id] = line
                    self._check_held(table)
                case DropLine(table, line_id) if table in self.rows:
                    del self.rows[table].lines[line_id]
                case Opening():
                    self._openings[write.match] = write
                case Logged():
                    self._logs[write.match].append(write)
                    self._check_held(self._openings[write.match].table)
                case CloseTable():
                    del self.rows[write.table]
                case Uptime():
                    self.uptime = max(self.uptime, write.now)
        self._audit.stored(writes)
        self.on_stored(writes)

    def _check_held(self, table):
        is_held = table not in self.rows or self.rows[table].is_held
        self._audit.require(is_held, 3, "a table was written to while it was asleep")

    def _exchange(self, asked):
        for rest in asked.rested:
            if row := self.rows.get(rest.table):
                row.is_held, row.wake_at, row.quiet_since = False, rest.wake_at, rest.quiet_since
                self._audit.counts["tables put to sleep"] += 1
        taken = []
        for table, row in self.rows.items():
            if row.is_held and asked.holding is not None and table not in asked.holding:
                _free(row)
            if not row.is_held:
                is_wanted = table in asked.wanted or table_key(row.room.code) in asked.wanted
                if is_wanted or (math.inf if row.wake_at is None else row.wake_at) <= asked.now:
                    row.is_held, row.wake_at = True, None
                    taken.append(self._load(table))
        return Exchanged(taken, [])

    def _load(self, table):
        row = self.rows[table]
        opening, log = self._openings.get(row.room.match), self._logs[row.room.match][-20:]
        return StoredTable(
            row.room, row.version, row.quiet_since, opening, log, lines={**row.lines}
        )


def _free(row):
    row.is_held, row.wake_at, row.quiet_since = False, 0, None
