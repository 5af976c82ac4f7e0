"""Read the open tables back."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection, Row, bindparam, select

from turnhall.hall.storage.interface import Damaged, Loaded, StoredTable
from turnhall.hall.table.room import Room
from turnhall.records.log import holds_its_state
from turnhall.rules.outcome import Outcome
from turnhall.store.play import chat, runs
from turnhall.store.rows import chunks, match_id, read_opening, user_of
from turnhall.store.schema import matches, rooms, uptime, users

# Made once, since making a query costs more than loading a table.
_TABLES = select(
    rooms.c.id.label("table"),
    rooms.c.code,
    rooms.c.game,
    rooms.c.room,
    rooms.c.version.label("room_version"),
    rooms.c.quiet_since,
    matches,
).outerjoin_from(rooms, matches, matches.c.id == rooms.c.match_id)
_THESE_TABLES = _TABLES.where(rooms.c.id.in_(bindparam("ids")))
_EXPELLED = select(users).where(
    users.c.id.in_(bindparam("ids")),
    users.c.banned | (users.c.name_key.is_(None) & users.c.heir.is_(None)),
)


def load_uptime(db: Connection) -> float:
    return db.scalar(select(uptime.c.seconds)) or 0.0


def load_tables(db: Connection, ids: Sequence[str] | None = None) -> list[Loaded]:
    """Load these tables, or all, with a few queries for the lot."""
    if ids is None:
        results = [db.execute(_TABLES).all()]
    else:
        results = [db.execute(_THESE_TABLES, {"ids": some}).all() for some in chunks(ids)]
    rows = [*chain(*results)]
    tails = runs.read_tails(db, (row.id for row in rows if row.id is not None))
    lines = chat.lines_at(db, (row.table for row in rows))
    tables: list[Loaded] = []
    for row in rows:
        try:
            tables.append(replace(_load(db, row, tails), lines=lines[row.table]))
        except (msgspec.DecodeError, ValueError, TypeError) as error:
            tables.append(Damaged(row.table, str(row.code), str(row.game), str(error)))
    return _with_expelled(db, tables)


def _load(
    db: Connection, row: Row[*tuple[Any, ...]], tails: Mapping[int, runs.Tail]
) -> StoredTable:
    room = msgspec.json.decode(row.room, type=Room)
    version = msgspec.convert(row.room_version, int)
    quiet_since = msgspec.convert(row.quiet_since, float | None)
    match = None if row.id is None else match_id(row.id)
    if (room.id, room.match) != (row.table, match):
        raise ValueError("Its room names another table, or a match that is not stored.")
    if match is None:
        return StoredTable(room, version, quiet_since)
    log = tails[row.id].entries()
    if log and holds_its_state(log[-1]):
        first = log[0].number
    else:
        log = list(runs.whole_log(db, match))
        first = 1
    for due, logged in enumerate(log, first):
        if logged.number != due:
            raise ValueError(f"Its log lacks entry {due}.")
    outcome = row.outcome and msgspec.json.decode(row.outcome, type=Outcome)
    return StoredTable(room, version, quiet_since, read_opening(row), log, outcome)


def _with_expelled(db: Connection, tables: list[Loaded]) -> list[Loaded]:
    """Note who has a seat but has been banned or deleted."""
    seated = {user for t in tables if isinstance(t, StoredTable) for user in t.room.members()}
    out = {
        row.id: user_of(row)
        for some in chunks(list(seated))
        for row in db.execute(_EXPELLED, {"ids": some})
    }
    if not out:
        return tables
    return [
        replace(t, expelled=[out[user] for user in t.room.members() if user in out])
        if isinstance(t, StoredTable)
        else t
        for t in tables
    ]
