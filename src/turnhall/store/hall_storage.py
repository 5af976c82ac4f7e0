"""The hall's storage, kept in a database."""

import math
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from turnhall.hall.storage.interface import Done, Exchange, Exchanged, Loaded
from turnhall.hall.table.writes import Write
from turnhall.records.ratings import Rating
from turnhall.store.database import Database
from turnhall.store.errors import StoreError, cause_of
from turnhall.store.failover import detecting
from turnhall.store.failover.putting_back import Change, Released, Taken
from turnhall.store.failover.redo import HallCommit
from turnhall.store.play import nodes, ownership
from turnhall.store.play.committing import Writer, commit
from turnhall.store.play.ratings import ratings_in

T = TypeVar("T")


class DatabaseStorage:
    def __init__(self, database: Database, writer: Writer) -> None:
        self._database = database
        self.writer = writer
        # By this machine's monotonic clock, and never later than by the database's.
        self.lease_until = math.inf
        # Told what was stored, or None after a failure, and how long it took.
        self.on_commit: Callable[[Sequence[Write] | None, float], None] = lambda *_: None
        # Told when the database has lost commits for good, so that every table must be reloaded.
        self.on_loss: Callable[[Exception], None] = lambda _: None
        self._losses = 0

    def commit(self, writes: Sequence[Write], done: Done[None]) -> None:
        started = time.monotonic()

        def committed(error: Exception | None) -> None:
            self.on_commit(None if error else writes, time.monotonic() - started)
            done(error)

        def store(db: Connection, writer: Writer) -> None:
            commit(db, writer, writes)
            if redo := self._database.redo:
                redo.keep(db, HallCommit(writer, writes))

        self._write(store, committed)

    def exchange(self, asked: Exchange, done: Done[Exchanged]) -> None:
        def store(db: Connection, writer: Writer) -> Exchanged:
            exchanged = ownership.exchange(db, writer, asked)
            if redo := self._database.redo:
                taken = detecting.versions(db, [each.table for each in exchanged.tables])
                if asked.holding is not None:
                    redo.keep(db, partial(ownership.keep_only, writer.node, asked.holding))
                changes: list[Change] = [Released(rest.table) for rest in asked.rested]
                changes += [Taken(table, *reached) for table, reached in taken.items()]
                if changes:
                    redo.keep(db, HallCommit(writer, changes))
            return exchanged

        self._write(store, done)

    def reload(self, tables: Sequence[str], done: Done[list[Loaded]]) -> None:
        self._database.start_read(
            lambda db: ownership.load(db, self.writer, tables), _briefly(done)
        )

    def ratings(self, game: str, users: Sequence[str], done: Done[dict[str, Rating]]) -> None:
        self._database.start_read(lambda db: ratings_in(db, game, users), _briefly(done))

    def _write(self, change: Callable[[Connection, Writer], T], done: Done[T]) -> None:
        writer, database, losses = self.writer, self._database, self._losses
        if redo := database.redo:
            redo.node = writer.node

        def fenced(db: Connection) -> T:
            if redo:
                if redo.losses != losses:
                    raise StoreError("the database has lost what it was built on")
                nodes.fence(db, writer.node)
            return change(db, writer)

        def finished(result: T | Exception) -> None:
            if redo and redo.losses != self._losses and isinstance(result, Exception):
                self._losses = redo.losses
                self.on_loss(result)
            # A node that was paused after its commit must not show it: the table may have moved on.
            done(result if time.monotonic() < self.lease_until else nodes.LeaseLost())

        database.start_write(fenced, _briefly(finished))


def _briefly(done: Done[T]) -> Done[T]:
    """Wrap a callback so that it gets only the first line of a database error.

    The hall logs the error, and the rest of it may quote a row.
    """
    return lambda result: done(
        StoreError(cause_of(result)) if isinstance(result, DBAPIError) else result
    )
