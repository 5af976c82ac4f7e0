"""Back a site up as one SQLite file."""

import os
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from turnhall.store.backups.copying import copy
from turnhall.store.backups.outdated import copy_as_it_is
from turnhall.store.database import Database
from turnhall.store.engines.sqlite import SQLite
from turnhall.store.errors import Outdated, StoreError, cause_of
from turnhall.store.migrate import Role


def back_up(location: str, file: Path) -> None:
    """Write a backup. The file appears only once it is whole, checked and on the disk.

    A database of an older version is saved as it is, so that that version can open the backup.
    """
    path = None if "://" in location else _path(location).resolve()
    if path == file.resolve():
        raise StoreError(f"{file} is the database itself. Choose another name.")
    with TemporaryDirectory(prefix=f".{file.name}.", dir=file.parent) as folder:
        draft = Path(folder) / "backup.db"
        draft.touch(mode=0o600)
        try:
            _copy_current(location, draft)
        except Outdated:
            _copy_outdated(location, draft)
        if fault := _seal(draft):
            raise StoreError(f"The database {path or 'copy'} is damaged: {fault}.")
        _sync(draft, os.O_RDWR)
        draft.replace(file)
    if sys.platform != "win32":
        _sync(file.parent, os.O_RDONLY)


@contextmanager
def up_to_date(location: str, role: Role) -> Iterator[Database]:
    """Open a database to read it. If its schema is older, open an upgraded copy instead."""
    with ExitStack() as stack:
        try:
            database = Database(location, role)
        except Outdated:
            if "://" in location and role != "tool":
                raise
            scratch = Path(stack.enter_context(TemporaryDirectory())) / "copy.db"
            _copy_outdated(location, scratch)
            database = Database(scratch)
        yield stack.enter_context(closing(database))


def _path(location: str) -> Path:
    return Path(location.strip()).expanduser()


def _copy_current(location: str, file: Path) -> None:
    with closing(Database(location, "tool")) as source:
        if isinstance(source.backend, SQLite):
            _copy_pages(source.backend.path, file)
        else:
            with closing(Database(file)) as target:
                copy(source, target, lambda *_: None)


def _copy_outdated(location: str, file: Path) -> None:
    if "://" in location:
        copy_as_it_is(location.strip(), file)
    else:
        _copy_pages(_path(location), file)


def _copy_pages(source: Path, target: Path) -> None:
    """Copy a SQLite file page by page, which is far quicker than row by row."""
    try:
        with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
            old.backup(new)
    except sqlite3.Error as error:
        raise StoreError(f"Cannot copy {source} to {target.parent}: {cause_of(error)}.") from error


def _seal(file: Path) -> str | None:
    """Take the file out of WAL mode, which marks it as a backup. Returns what is wrong with it."""
    with closing(sqlite3.connect(file)) as db:
        try:
            db.execute("PRAGMA journal_mode = DELETE")
            verdict: str = db.execute("PRAGMA quick_check(1)").fetchone()[0]
        except sqlite3.OperationalError:  # The disk's fault, and not the data's.
            raise
        except sqlite3.DatabaseError as error:
            return cause_of(error)
    return None if verdict == "ok" else verdict.splitlines()[-1]


def _sync(path: Path, mode: int) -> None:
    descriptor = os.open(path, mode)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
