"""A SQLite file as the database."""

import os
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import filelock
from sqlalchemy import URL, Engine, create_engine, event

from turnhall.store.errors import StoreError, locked
from turnhall.store.migrate import Role, migrate

# The first with UPDATE ... FROM.
OLDEST = 3, 33
# How long a write waits for another program's lock before it fails.
BUSY_SECONDS = 2.0
# Looking for the file at every commit would slow every move.
LOOK_SECONDS = 1.0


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
        self.writes = _engine(self.path, self._begin_writing)
        self.reads = _engine(self.path, lambda connection: connection.execute("BEGIN"))

    def open(self) -> bool:
        """Returns whether the site is new."""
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

    def _begin_writing(self, connection: Any) -> None:
        """SQLite goes on writing to a file that has lost its name, where no restart finds it."""
        if self._opened and time.monotonic() >= self._look_at:
            if not (self.path.exists() and os.path.samestat(self.path.stat(), self._opened)):
                raise StoreError(f"{self.path} has been deleted, moved or replaced")
            self._look_at = time.monotonic() + LOOK_SECONDS
        connection.execute("BEGIN IMMEDIATE")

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
        """SQLite would play a log into whatever file has its name, and so ruin a backup.

        Call this before connecting: closing a file drops all of the process's locks on it.
        """
        log = Path(f"{self.path}-wal")
        with suppress(FileNotFoundError):
            if log.stat().st_size and not _keeps_a_log(self.path):
                raise StoreError(
                    f"{log} is left from a database that has been moved or replaced, and holds "
                    "its last moves. Put that one back, or take away the -wal and -shm files."
                )


def _keeps_a_log(path: Path) -> bool:
    """Whether the file's header says WAL mode. A backup's never does."""
    if not path.exists():
        return False
    with path.open("rb") as file:
        return file.read(20)[18:] == b"\2\2"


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

    # The sqlite3 module would begin too late for a read or a migration to be one transaction.
    engine.dialect.do_begin = begin  # type: ignore[method-assign, assignment]
    return engine
