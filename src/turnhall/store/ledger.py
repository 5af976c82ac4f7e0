"""The hall's ledger, kept in a database."""

import math
import time
from collections.abc import Callable, Sequence
from typing import TypeVar

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from turnhall.hall.ledger import Done, Exchange, Exchanged, Loaded, Write
from turnhall.hall.ratings import Rating
from turnhall.store import custody, nodes
from turnhall.store.committing import Writer, commit
from turnhall.store.database import Database
from turnhall.store.errors import StoreError, cause_of
from turnhall.store.loading import load_tables
from turnhall.store.ratings import ratings_in

T = TypeVar("T")


class DatabaseLedger:
    def __init__(self, database: Database, writer: Writer) -> None:
        self._database = database
        self.writer = writer
        # By this machine's monotonic clock, and never later than by the database's.
        self.lease_until = math.inf
        # Told what was stored, or None after a failure, and how long it took.
        self.on_commit: Callable[[Sequence[Write] | None, float], None] = lambda *_: None

    def commit(self, writes: Sequence[Write], done: Done[None]) -> None:
        started = time.monotonic()

        def committed(error: Exception | None) -> None:
            self.on_commit(None if error else writes, time.monotonic() - started)
            done(error)

        self._write(lambda db, writer: commit(db, writer, writes), committed)

    def exchange(self, asked: Exchange, done: Done[Exchanged]) -> None:
        self._write(lambda db, writer: custody.exchange(db, writer.node, asked), done)

    def reload(
        self, tables: Sequence[str], fingerprints: dict[str, bytes], done: Done[list[Loaded]]
    ) -> None:
        self._database.start_read(lambda db: load_tables(db, fingerprints, tables), _briefly(done))

    def ratings(self, game: str, users: Sequence[str], done: Done[dict[str, Rating]]) -> None:
        self._database.start_read(lambda db: ratings_in(db, game, users), _briefly(done))

    def _write(self, change: Callable[[Connection, Writer], T], done: Done[T]) -> None:
        writer, database = self.writer, self._database

        def fenced(db: Connection) -> T:
            if database.is_postgres:
                nodes.fence(db, writer.node)
            return change(db, writer)

        def finished(result: T | Exception) -> None:
            # A node that was paused after its commit must not show it: the table may have moved on.
            done(result if time.monotonic() < self.lease_until else nodes.LeaseLost())

        database.start_write(fenced, _briefly(finished))


def _briefly(done: Done[T]) -> Done[T]:
    """The hall logs a failure, and the driver's own account of one may quote a row."""
    return lambda result: done(
        StoreError(cause_of(result)) if isinstance(result, DBAPIError) else result
    )
