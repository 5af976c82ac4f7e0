"""Tell whether a `-wal` file belongs to the SQLite file beside it.

SQLite would play a log into whatever file has its name, and so ruin a restored copy. So the first
write after each checkpoint gives the database a new stamp, which also holds the one before. A log
then names every state of the file that it can follow.
"""

import secrets
import sqlite3
from contextlib import suppress
from pathlib import Path

# Places in the database's header, the log's header, and the header of each frame of the log.
_HEADER, _IN_WAL_MODE, _USER_VERSION = 100, slice(18, 20), slice(60, 64)
_LOG_HEADER, _PAGE_SIZE, _LOG_SALT = 32, slice(8, 12), slice(16, 24)
_FRAME_HEADER, _PAGE_NUMBER, _FRAME_SALT = 24, slice(0, 4), slice(8, 16)
# A stamp is two digits in this base: the last stamp's own, and its own.
_BASE = 1 << 15


def log_of(database: Path) -> Path:
    return Path(f"{database}-wal")


def stamp(connection: sqlite3.Connection) -> None:
    """Give the database its next stamp, in the transaction that is open."""
    [last] = connection.execute("PRAGMA user_version").fetchone()
    own = 1 + secrets.randbelow(_BASE - 1)
    connection.execute(f"PRAGMA user_version = {last % _BASE * _BASE + own}")


def is_stray(database: Path) -> bool:
    """Whether the log beside this file belongs to another database, or another copy of this one.

    Call this before connecting: closing a file drops all of the process's locks on it.
    """
    try:
        if not log_of(database).stat().st_size:
            return False
        stamps = _stamps_in(log_of(database))
    except FileNotFoundError:
        return False
    header = b""
    with suppress(FileNotFoundError), database.open("rb") as file:
        header = file.read(_HEADER)
    if header[_IN_WAL_MODE] != b"\2\2":
        return True
    has = int.from_bytes(header[_USER_VERSION])
    # A log with no stamp was written by another program, or by 0.1.0.
    return bool(stamps) and has not in stamps and has % _BASE != stamps[0] // _BASE


def _stamps_in(log: Path) -> list[int]:
    """The stamps in a log, oldest first.

    Frames with another salt are skipped: they are from before the last checkpoint.
    """
    stamps = []
    with log.open("rb") as file:
        head = file.read(_LOG_HEADER)
        size = _FRAME_HEADER + int.from_bytes(head[_PAGE_SIZE])
        while len(frame := file.read(size)) == size and frame[_FRAME_SALT] == head[_LOG_SALT]:
            page = frame[_FRAME_HEADER:]
            if int.from_bytes(frame[_PAGE_NUMBER]) == 1 and page.startswith(b"SQLite format 3"):
                stamps.append(int.from_bytes(page[_USER_VERSION]))
    return stamps
