"""Write many rows with few statements, in SQL that both databases take.

Building a statement with SQLAlchemy costs more than playing a move. And `executemany` gives up
the interpreter's lock for each row, then queues behind the event loop to get it back.
"""

import sqlite3
from collections.abc import Sequence
from functools import cache
from itertools import chain
from typing import Any

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

_ROWS = 64

# This changes no value. It saves sqlite3 a slow search for an adapter at every blob.
sqlite3.register_adapter(bytes, bytes)


def execute(db: Connection, sql: str, rows: Sequence[Sequence[Any]]) -> list[Any]:
    """Run `sql`, in which `{rows}` stands for `(?, ?), (?, ?)` and so on. Returns its rows.

    A transaction must be open.
    """
    return execute_flat(db, sql, len(rows[0]), [*chain(*rows)]) if rows else []


def execute_flat(db: Connection, sql: str, columns: int, values: list[Any]) -> list[Any]:
    """Like `execute`, given the values of all the rows in one list."""
    returned: list[Any] = []
    driver = db.connection.dbapi_connection
    for at in range(0, len(values), _ROWS * columns):
        some = values[at : at + _ROWS * columns]
        rows = len(some) // columns
        if isinstance(driver, sqlite3.Connection):
            returned += _on_sqlite(driver, _fill(sql, "?", columns, rows), some)
        else:
            result = db.exec_driver_sql(_fill(sql, "%s", columns, rows), tuple(some))
            returned += result if result.returns_rows else ()
    return returned


def _on_sqlite(driver: sqlite3.Connection, sql: str, values: list[Any]) -> list[Any]:
    """Run a statement without SQLAlchemy, but fail as it would."""
    try:
        return driver.execute(sql, values).fetchall()
    except sqlite3.Error as error:
        raise DBAPIError.instance(None, None, error, sqlite3.Error) from error


@cache
def _fill(sql: str, mark: str, columns: int, rows: int) -> str:
    return sql.format(rows=", ".join([f"({', '.join([mark] * columns)})"] * rows))
