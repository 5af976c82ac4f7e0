"""Put notices in inboxes, inside the transaction of what they tell of.

That is all that a caller does: once it commits, they are announced and pushed.
"""

import time
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby
from typing import Any

from msgspec.structs import replace
from sqlalchemy import Connection

from turnhall.hall.table.writes import Notify, Withdraw
from turnhall.protocol.limits import KEPT_NOTICES
from turnhall.protocol.notice_kinds import KINDS
from turnhall.protocol.notices import Details
from turnhall.store import bulk
from turnhall.store.rows import to_json

# Time for a page that shows the table to mark a notice as read, and so spare its user a push.
PUSH_DELAY = 2.0
# Where a connection gathers the users whose inboxes its transaction has changed.
CHANGED = "changed_inboxes"

_ASKING = [name for name, kind in KINDS.items() if kind.asks]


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


def apply(db: Connection, writes: Sequence[Notify | Withdraw], closed: Sequence[str] = ()) -> None:
    """Add and withdraw notices in this order, then withdraw all that the closed tables ask."""
    grown: set[tuple[str, bool]] = set()
    closings = [Withdraw(table, kind) for table in closed for kind in _ASKING]
    for kind, run in groupby([*writes, *closings], type):
        some: list[Any] = list(run)
        grown |= _insert(db, some) if kind is Notify else _withdraw(db, some)
    trim(db, grown)


def trim(db: Connection, piles: Collection[tuple[str, bool]]) -> None:
    """Delete all but the newest of these users' notices that are read, or that are not."""
    # A move must not wait for, or deadlock with, a row that can as well go next time.
    lock = "FOR UPDATE OF surplus SKIP LOCKED" if db.dialect.name == "postgresql" else ""
    bulk.execute(
        db,
        f"""DELETE FROM inbox WHERE id IN (SELECT surplus.id FROM (VALUES {{rows}}) AS pile
            JOIN inbox AS surplus ON surplus.user_id = pile.column1 AND surplus.read = pile.column2
            AND surplus.id <= (SELECT id FROM inbox WHERE user_id = pile.column1
                AND read = pile.column2 ORDER BY id DESC LIMIT 1 OFFSET {KEPT_NOTICES}) {lock})""",
        list(piles),
    )


def announce(db: Connection, users: Iterable[str]) -> None:
    """Have these users' open pages read their inboxes again, once this transaction commits."""
    db.info.setdefault(CHANGED, set()).update(users)


def _insert(db: Connection, notices: list[Notify]) -> set[tuple[str, bool]]:
    """Store notices. A guest's go to their heir, and a deleted user's nowhere."""
    if unknown := {notice.kind for notice in notices} - KINDS.keys():
        raise ValueError(f"Add the kind {unknown.pop()!r} to protocol/notice_kinds.py.")
    query = "SELECT id, heir FROM users WHERE id IN (VALUES {rows}) AND name_key IS NULL"
    if heirs := dict(bulk.execute(db, query, [(notice.user,) for notice in notices])):
        notices = [replace(n, user=user) for n in notices if (user := heirs.get(n.user, n.user))]
    newest = {(n.table, n.kind, n.user): n for n in notices if n.table and KINDS[n.kind].asks}
    notices = [*(n for n in notices if (n.table, n.kind, n.user) not in newest), *newest.values()]
    _delete(db, [number for number, *_ in _find(db, list(newest))])
    bulk.execute(
        db,
        """INSERT INTO inbox (user_id, kind, at, read, sender, room_id, match, tournament, game,
            details, push_at) VALUES {rows}""",
        [
            (
                *(n.user, n.kind, n.at, n.read, n.sender, n.table, n.match, n.tournament, n.game),
                to_json(n.details),
                None if n.read else n.at + PUSH_DELAY,
            )
            for n in notices
        ],
    )
    announce(db, (notice.user for notice in notices))
    return {(notice.user, notice.read) for notice in notices}


def _withdraw(db: Connection, withdrawals: list[Withdraw]) -> set[tuple[str, bool]]:
    keys = [(each.table, each.kind, each.user or "") for each in withdrawals]
    # The hall does not know that a clock has been warned of. The warning ends with its turn.
    keys += [(table, "low_clock", user) for table, kind, user in keys if kind == "turn"]
    found = [(number, user, KINDS[kind]) for number, user, kind in _find(db, keys)]
    _delete(db, [number for number, _, kind in found if kind.fleeting])
    bulk.execute(
        db,
        "UPDATE inbox SET stale = true, read = true, push_at = NULL WHERE id IN (VALUES {rows})",
        [(number,) for number, _, kind in found if not kind.fleeting],
    )
    announce(db, (user for _, user, _ in found))
    return {(user, True) for _, user, kind in found if not kind.fleeting}


def _find(db: Connection, keys: list[tuple[str, str, str]]) -> list[tuple[int, str, str]]:
    """The id, user and kind of notices, by table, kind and user. An empty user stands for all."""
    return bulk.execute(
        db,
        """SELECT id, user_id, kind FROM (VALUES {rows}) AS wanted
            JOIN inbox ON room_id = column1 AND kind = column2 AND column3 IN ('', user_id)""",
        keys,
    )


def _delete(db: Connection, ids: list[int]) -> None:
    bulk.execute(db, "DELETE FROM inbox WHERE id IN (VALUES {rows})", [(number,) for number in ids])
