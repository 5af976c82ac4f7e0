"""An open database: one thread that writes, a few that read, and the lock that makes it ours."""

import asyncio
import logging
import os
import re
import sqlite3
import time
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import TypeVar, TypeVarTuple

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError, OperationalError, SQLAlchemyError

from turnhall.hall.storage.interface import Done
from turnhall.limits.budgets import paying
from turnhall.protocol.refusal import unavailable
from turnhall.store import inbox
from turnhall.store.engines.postgres import Postgres
from turnhall.store.engines.sqlite import SQLite
from turnhall.store.engines.threads import Threads
from turnhall.store.errors import NoAnswer, StoreError, cause_of
from turnhall.store.failover import detecting
from turnhall.store.failover.redo import Redo
from turnhall.store.migrate import SERVERS, Role

T = TypeVar("T")
Args = TypeVarTuple("Args")

# How long a write may take before it counts as hung. A read may take twice that.
HUNG_SECONDS = 5.0
_LOOK_SECONDS = 0.5
_READERS = 3
_TRIES = 5
# PostgreSQL's codes for a transaction that lost to another, and may be run again.
_CONFLICTS = "40001", "40P01"
# Meant for something other than a file: a mistyped URL, or libpq's `host=... password=...`.
_NO_FILE = re.compile(r"^$|^:memory:$|://|^postgres(ql)?:|(^|\s)(host|dbname|service)\s*=")

log = logging.getLogger(__name__)


class Database:
    """Opens a SQLite file or a PostgreSQL URL. Raises `StoreError`."""

    def __init__(self, location: str | os.PathLike[str], role: Role = "hall") -> None:
        self.backend = _backend(os.fspath(location).strip(), role)
        self.is_postgres = isinstance(self.backend, Postgres)
        is_served = self.is_postgres and role in SERVERS
        self.redo = Redo(in_cluster=role == "node") if is_served else None
        # Told when a write fails through no fault of its own, so that the next would fail too.
        self.on_outage: Callable[[Exception], None] = lambda _: None
        # Told whose inboxes a write has changed, once it has committed.
        self.on_inboxes_changed: Callable[[set[str]], None] = lambda _: None
        self._changed_inboxes: deque[set[str]] = deque()
        self._checkpoint_has_failed = False
        self._writer = Threads(self.backend.writes, 1, "turnhall-writer", HUNG_SECONDS)
        self._readers = Threads(self.backend.reads, _READERS, "turnhall-reader", 2 * HUNG_SECONDS)
        try:
            self.is_new = self.backend.open()
        except BaseException as error:
            self.close()
            if isinstance(error, OSError | DBAPIError | sqlite3.Error):
                name = self.backend.name
                raise StoreError(f"Cannot open the database {name}: {cause_of(error)}.") from error
            raise

    def close(self) -> None:
        # SQLite folds its log into the file only when one connection closes last, and alone.
        self._readers.close()
        self._writer.close()
        self.backend.close()

    @property
    def is_hung(self) -> bool:
        return self._writer.are_stuck or self._readers.are_stuck

    async def maintain(self) -> None:
        """Run for ever: give up on jobs that hang, and checkpoint SQLite when it is due."""
        while True:
            await asyncio.sleep(_LOOK_SECONDS)
            self._writer.look(_LOOK_SECONDS)
            self._readers.look(_LOOK_SECONDS)
            if isinstance(self.backend, SQLite):
                self._writer.submit(self.backend.checkpoint, self._checkpointed)

    def start_write(self, change: Callable[[Connection], T], done: Done[T]) -> None:
        """Queue a durable transaction. Writes run, and are answered, in the order started."""
        self._writer.submit(partial(self._transact, change), partial(self._written, done))

    def start_read(self, query: Callable[[Connection], T], done: Done[T]) -> None:
        self._readers.submit(partial(self._read, query), done)

    async def read(self, query: Callable[[Connection, *Args], T], *args: *Args) -> T:
        """Run a query on one consistent view of what is committed."""
        return await self._run(self.start_read, lambda db: query(db, *args), is_read=True)

    async def write(self, change: Callable[[Connection, *Args], T], *args: *Args) -> T:
        """Run a change as one durable transaction, as if no other ran beside it."""

        def alone(db: Connection) -> T:
            if self.is_postgres:
                db.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL SERIALIZABLE")
            return self._change(change, args, db)

        return await self._run(self.start_write, alone, is_read=False)

    async def write_at_once(self, change: Callable[[Connection, *Args], T], *args: *Args) -> T:
        """Like `write`, but not serializable, so the change must take its own locks.

        It is for a change that must not fail by conflict with another.
        """
        return await self._run(self.start_write, partial(self._change, change, args), is_read=False)

    async def write_transient(self, change: Callable[[Connection, *Args], T], *args: *Args) -> T:
        """Like `write_at_once`, but the change is not made again if a failover loses it."""
        return await self._run(self.start_write, lambda db: change(db, *args), is_read=False)

    def _change(self, change: Callable[..., T], args: tuple[object, ...], db: Connection) -> T:
        result = change(db, *args)
        if self.redo:
            self.redo.keep(db, lambda db: change(db, *args))
        return result

    def _read(self, query: Callable[[Connection], T], db: Connection) -> T:
        with db.begin():
            # Or a player whose account is about to be put back would be told that it has gone.
            if self.redo and "is_caught_up" not in db.info:
                if detecting.is_under_way(db):
                    raise StoreError("it has restarted or failed over, and is being checked")
                db.info["is_caught_up"] = True
            return query(db)

    def _transact(self, work: Callable[[Connection], T], db: Connection) -> T:
        if self.redo:
            result = self.redo.transact(work, db)
        else:
            with db.begin():
                result = work(db)
        if users := db.info.pop(inbox.CHANGED, None):
            self._changed_inboxes.append(users)
        return result

    def _written(self, done: Done[T], result: T | Exception) -> None:
        while self._changed_inboxes:
            self.on_inboxes_changed(self._changed_inboxes.popleft())
        if isinstance(result, Exception) and _is_outage(result):
            self.on_outage(StoreError(cause_of(result)))
        done(result)

    def _checkpointed(self, error: Exception | None) -> None:
        if isinstance(error, NoAnswer):
            self.on_outage(error)
        elif error and not self._checkpoint_has_failed:
            log.error("The -wal file cannot be moved into the database: %s", cause_of(error))
        self._checkpoint_has_failed = error is not None

    async def _run(
        self, start: Callable[..., None], work: Callable[[Connection], T], *, is_read: bool
    ) -> T:
        if pay := paying.get():
            work = partial(_paid_for, work, asyncio.get_running_loop(), pay)
        for _ in range(_TRIES):
            answer: asyncio.Future[T | Exception] = asyncio.get_running_loop().create_future()
            start(work, lambda result, answer=answer: answer.done() or answer.set_result(result))
            try:
                async with asyncio.timeout(self.backend.patience):
                    result = await answer
            except TimeoutError:
                result = StoreError("it does not answer")
            if not isinstance(result, Exception):
                return result
            if not isinstance(result, SQLAlchemyError | StoreError):
                raise result
            failure = result
            if not _is_worth_repeating(failure, is_read=is_read):
                break
        log.error("The database failed: %s", cause_of(failure))
        raise unavailable() from failure


def _backend(location: str, role: Role) -> SQLite | Postgres:
    if location.lower().startswith(("postgres://", "postgresql://", "postgresql+psycopg://")):
        return Postgres(location, role)
    if _NO_FILE.search(location):
        # It may hold a password, so it is not repeated.
        raise StoreError("The database is a file, such as turnhall.db, or a postgresql:// URL.")
    return SQLite(location, role)


def _is_worth_repeating(error: Exception, *, is_read: bool) -> bool:
    if not isinstance(error, DBAPIError):
        return False
    # After the database restarts, each connection finds out at its next use.
    was_stale = is_read and error.connection_invalidated
    return was_stale or getattr(error.orig, "sqlstate", None) in _CONFLICTS


def _is_outage(error: Exception) -> bool:
    if isinstance(error, OperationalError):
        return not _is_worth_repeating(error, is_read=False)
    return isinstance(error, StoreError)


def _paid_for(
    work: Callable[[Connection], T],
    loop: asyncio.AbstractEventLoop,
    pay: Callable[[float], object],
    db: Connection,
) -> T:
    started = time.thread_time()
    try:
        return work(db)
    finally:
        loop.call_soon_threadsafe(pay, time.thread_time() - started)
