"""A SQLite file as the database."""

import os
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Any

import filelock
from sqlalchemy import URL, Connection, Engine, create_engine, event

from turnhall.store.engines import wal
from turnhall.store.errors import StoreError, locked
from turnhall.store.migrate import Role, migrate

# The first with UPDATE ... FROM.
OLDEST = 3, 33
# How long a write waits for another program's lock before it fails.
BUSY_SECONDS = 2.0
# Looking for the file at every commit would slow every move.
LOOK_SECONDS = 1.0
# The log is folded into the file once it has been still for this long, or has outgrown this size.
QUIET_SECONDS = 1.5
_LOG_BYTES = 4 << 20
# Moves wait for a checkpoint. So a busy site has one only this often, unless its log is this large.
_REST_SECONDS = 5.0
_MOST_LOG_BYTES = 128 << 20


class SQLite:
    patience = None

    def __init__(self, location: str, role: Role) -> None:
        if sqlite3.sqlite_version_info < OLDEST:
            raise StoreError(
                f"Turnhall needs SQLite {OLDEST[0]}.{OLDEST[1]} or newer, and this Python has "
                f"{sqlite3.sqlite_version}. Use another Python, or PostgreSQL."
            )
        if role == "node":
            raise StoreError("A cluster needs PostgreSQL. Give --db a postgresql:// URL.")
        self.path = Path(location).expanduser().resolve()
        self.name = str(self.path)
        self._role = role
        self._lock = filelock.FileLock(f"{self.path}.lock", timeout=0, thread_local=False)
        self._opened: os.stat_result | None = None
        self._look_at = 0.0
        self._is_stamped = False
        self._rests_until = 0.0
        self._changes = 0
        # The log's size and time of change, and when it was first seen so.
        self._log_seen, self._log_seen_at = (0, 0), 0.0
        self.writes = _engine(self.path, self._begin_writing)
        self.writes.dialect.do_commit = self._commit  # type: ignore[method-assign, assignment]
        self.reads = _engine(self.path, lambda connection: connection.execute("BEGIN"))

    def open(self) -> bool:
        """Open the file and migrate it. Returns whether the site is new."""
        if self.path.is_dir():
            raise StoreError(f"{self.path} is a folder. Name a file in it.")
        if self._role != "hall":
            self._find()
            with self.reads.begin() as db:
                return migrate(db, self.name, self._role)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self._take_lock()
        self._refuse_stray_log()
        if not self.path.exists():
            # It holds the seeds of running matches.
            self.path.touch(mode=0o600)
        with self.writes.begin() as db:
            is_new = migrate(db, self.name, self._role)
        # Only now, since it marks the file, which might have been another program's.
        with closing(self.writes.raw_connection()) as connection:
            connection.cursor().execute("PRAGMA journal_mode = WAL")
        self._opened = self.path.stat()
        return is_new

    def close(self) -> None:
        self._lock.release()

    def checkpoint(self, db: Connection) -> None:
        """Checkpoint the write-ahead log if that is due, so that the one file holds the whole site.

        It looks at the log on the disk, since `turnhall users` writes there too.
        """
        seen, now = (0, 0), time.monotonic()
        with suppress(FileNotFoundError):
            status = wal.log_of(self.path).stat()
            seen = status.st_size, status.st_mtime_ns
        if seen != self._log_seen:
            self._log_seen, self._log_seen_at = seen, now
        is_quiet = now - self._log_seen_at >= QUIET_SECONDS
        most = _MOST_LOG_BYTES if now < self._rests_until else _LOG_BYTES
        if seen[0] > (0 if is_quiet else most):
            self._is_stamped, self._rests_until = False, now + _REST_SECONDS
            with closing(db.connection.cursor()) as cursor:
                # Moves must not wait for a backup that is reading. The next call tries again.
                cursor.execute("PRAGMA busy_timeout = 0")
                try:
                    cursor.execute(f"PRAGMA wal_checkpoint({'TRUNCATE' if is_quiet else 'FULL'})")
                finally:
                    cursor.execute(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000:.0f}")

    def _begin_writing(self, connection: Any) -> None:
        """Begin a write, unless the database's file has been moved or deleted.

        SQLite would go on writing to such a file, where no restart would find the data.
        """
        if self._opened and time.monotonic() >= self._look_at:
            if not (self.path.exists() and os.path.samestat(self.path.stat(), self._opened)):
                raise StoreError(f"{self.path} has been deleted, moved or replaced")
            self._look_at = time.monotonic() + LOOK_SECONDS
        connection.execute("BEGIN IMMEDIATE")
        self._changes = connection.total_changes

    def _commit(self, connection: Any) -> None:
        stamps = not self._is_stamped and connection.total_changes != self._changes
        if stamps:
            wal.stamp(connection)
        connection.commit()
        self._is_stamped |= stamps

    def _find(self) -> None:
        if not self.path.is_file():
            raise StoreError(f"There is no database at {self.path}.")
        # A backup has no lock, and may be on a disk where none can be made.
        if self._role == "source" and Path(self._lock.lock_file).exists():
            self._take_lock()
        self._refuse_stray_log()

    def _take_lock(self) -> None:
        try:
            self._lock.acquire()
        except filelock.Timeout:
            raise locked(self.name) from None

    def _refuse_stray_log(self) -> None:
        if wal.is_stray(self.path):
            raise StoreError(
                f"{wal.log_of(self.path)} is left from a database that has been moved or replaced, "
                "and holds its last moves. Put that one back, or take away the -wal and -shm files."
            )


def _engine(path: Path, begin: Callable[[Any], object]) -> Engine:
    engine = create_engine(
        URL.create("sqlite", database=str(path)),
        connect_args={"timeout": BUSY_SECONDS, "isolation_level": None, "cached_statements": 512},
        hide_parameters=True,
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        # FULL syncs at each commit, so that a move survives a power cut and not only a crash.
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA fullfsync = ON")
        # Automatic checkpoints are off, since the first write after each must bring a stamp.
        connection.execute("PRAGMA wal_autocheckpoint = 0")
        connection.execute(f"PRAGMA journal_size_limit = {_MOST_LOG_BYTES}")
        # One damaged text must not fail every query that reads its row among others.
        connection.text_factory = partial(str, encoding="utf-8", errors="replace")
        # Or a deleted account's name and chat could be read in the file's free space.
        connection.execute("PRAGMA secure_delete = ON")

    # The sqlite3 module would begin too late for a read or a migration to be one transaction.
    engine.dialect.do_begin = begin  # type: ignore[method-assign, assignment]
    return engine
