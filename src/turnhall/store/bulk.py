"""Write many rows with few statements, in SQL that both databases take.

Building a statement with SQLAlchemy costs more than playing a move. And `executemany` gives up
the interpreter's lock for each row, then queues behind the event loop to get it back.
"""

from collections.abc import Sequence
from functools import cache
from itertools import chain
from typing import Any

from sqlalchemy import Connection

_ROWS = 64


def execute(db: Connection, sql: str, rows: Sequence[Sequence[Any]]) -> list[Any]:
    """Run `sql`, in which `{rows}` stands for `(?, ?), (?, ?)` and so on. Returns its rows."""
    returned: list[Any] = []
    mark = "?" if db.dialect.paramstyle == "qmark" else "%s"
    for at in range(0, len(rows), _ROWS):
        some = rows[at : at + _ROWS]
        # By way of a list: tuples grown from an iterator pile up in Python's lists of free ones.
        values = (*chain(*some),)
        result = db.exec_driver_sql(_fill(sql, mark, len(some[0]), len(some)), values)
        if result.returns_rows:
            returned += result
    return returned


@cache
def _fill(sql: str, mark: str, columns: int, rows: int) -> str:
    return sql.format(rows=", ".join([f"({', '.join([mark] * columns)})"] * rows))
