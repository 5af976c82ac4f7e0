"""Put notices in inboxes, inside the transaction of what they tell of.

That is all that a caller does: once it commits, they are announced and pushed.
"""

import time
from collections.abc import Sequence
from itertools import groupby

from sqlalchemy import Connection

from turnhall.hall.table.writes import Notify, Withdraw
from turnhall.protocol.notice_kinds import KINDS
from turnhall.protocol.notices import Details
from turnhall.store import bulk
from turnhall.store.rows import to_json


def add(
    db: Connection,
    user: str,
    kind: str,
    *,
    table: str | None = None,
    match: str | None = None,
    tournament: str | None = None,
    game: str | None = None,
    sender: str | None = None,
    details: Details | None = None,
    read: bool = False,
    at: float | None = None,
) -> None:
    """Add one notice. The arguments are those of `Notify`, the hall's way to do the same."""
    at = time.time() if at is None else at
    apply(db, [Notify(user, kind, at, table, match, tournament, game, sender, details or {}, read)])


def withdraw(db: Connection, table: str, kind: str, user: str | None = None) -> None:
    """Say that a table's notices of this kind, to one user or to all, can no longer be acted on."""
    apply(db, [Withdraw(table, kind, user)])


def apply(db: Connection, writes: Sequence[Notify | Withdraw]) -> None:
    """Add and withdraw notices, in this order."""
    for _, run in groupby(writes, type):
        some = list(run)
        _insert(db, [write for write in some if isinstance(write, Notify)])
        _withdraw(db, [write for write in some if isinstance(write, Withdraw)])


def _insert(db: Connection, notices: list[Notify]) -> None:
    if unknown := {notice.kind for notice in notices} - KINDS.keys():
        raise ValueError(f"Add the kind {unknown.pop()!r} to protocol/notice_kinds.py.")
    bulk.execute(
        db,
        """INSERT INTO inbox (user_id, kind, at, read, sender, room_id, match, tournament, game,
            details, next_step) VALUES {rows}""",
        [
            (
                *(n.user, n.kind, n.at, n.read, n.sender, n.table, n.match, n.tournament, n.game),
                to_json(n.details),
                None if n.read else "announce",
            )
            for n in notices
        ],
    )


def _withdraw(db: Connection, withdrawals: list[Withdraw]) -> None:
    bulk.execute(
        db,
        """UPDATE inbox SET stale = true, read = true FROM (VALUES {rows}) AS gone
            WHERE room_id = gone.column1 AND kind = gone.column2
            AND gone.column3 IN ('', user_id)""",
        [(each.table, each.kind, each.user or "") for each in withdrawals],
    )
