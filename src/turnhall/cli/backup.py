"""`turnhall backup`"""

import sqlite3
from pathlib import Path

from turnhall.cli.common import DEFAULT_DB, Db, fail, plain


def backup(file: Path, /, *, db: Db = DEFAULT_DB, force: bool = False) -> None:
    """Save the whole site as one SQLite file, and check it. Safe while the server runs.

    To restore, serve that file, or `turnhall copy` it into PostgreSQL.

    Parameters
    ----------
    file
        Where to put the backup.
    force
        Replace the file if it exists.
    """
    from sqlalchemy.exc import DBAPIError

    from turnhall.store.backups.making import back_up
    from turnhall.store.errors import StoreError, cause_of

    file = file.expanduser()
    if file.is_dir():
        fail(f"{file} is a folder. Name a file in it.")
    if file.exists() and not force:
        fail(f"{file} exists. Choose another name, or replace it with --force.")
    if Path(f"{file}-wal").exists():
        fail(f"{file} is a database in use. Choose another name.")
    try:
        back_up(db, file)
    except StoreError as error:
        fail(error)
    except (OSError, sqlite3.Error, DBAPIError) as error:
        fail(f"Cannot write {file}: {cause_of(error)}.")
    print(plain(f"Saved {file} ({file.stat().st_size / 1e6:.1f} MB)."))
