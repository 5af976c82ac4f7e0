"""Read the open tables back."""

import logging
from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection, Row, select

from turnhall.hall.ledger import Bookmark, Damaged, Loaded, Opening, Seated, StoredTable
from turnhall.hall.room import Room
from turnhall.hall.settings import Settings
from turnhall.store.rows import chunks, match_id, read_log, sealed, user_of
from turnhall.store.schema import bookmarks, matches, rooms, uptime, users

log = logging.getLogger(__name__)


def load_uptime(db: Connection) -> float:
    return db.scalar(select(uptime.c.seconds)) or 0.0


def load_tables(
    db: Connection, fingerprints: dict[str, bytes], ids: Sequence[str] | None = None
) -> list[Loaded]:
    """These tables, or all. A bookmark that other rules wrote, or a damaged one, is passed over."""
    if ids is not None and not ids:
        return []
    query = (
        select(
            rooms.c.id.label("table"),
            rooms.c.code,
            rooms.c.game,
            rooms.c.room,
            rooms.c.version.label("room_version"),
            rooms.c.quiet_since,
            matches,
            bookmarks.c.number,
            bookmarks.c.fingerprint,
            bookmarks.c.play,
        )
        .outerjoin_from(rooms, matches, matches.c.id == rooms.c.match_id)
        .outerjoin(
            bookmarks, (bookmarks.c.room_id == rooms.c.id) & (bookmarks.c.match_id == matches.c.id)
        )
    )
    queries = [query] if ids is None else [query.where(rooms.c.id.in_(c)) for c in chunks(ids)]
    tables: list[Loaded] = []
    for row in [row for query in queries for row in db.execute(query)]:
        try:
            tables.append(_load(db, row, fingerprints.get(row.game)))
        except (msgspec.DecodeError, ValueError, TypeError) as error:
            tables.append(Damaged(row.table, str(row.code), str(row.game), str(error)))
    return _with_expelled(db, tables)


def _load(db: Connection, row: Row[*tuple[Any, ...]], fingerprint: bytes | None) -> StoredTable:
    room = msgspec.json.decode(row.room, type=Room)
    version = msgspec.convert(row.room_version, int)
    quiet_since = msgspec.convert(row.quiet_since, float | None)
    match = None if row.id is None else match_id(row.id)
    if (room.id, room.match) != (row.table, match):
        raise ValueError("Its room names another table, or a match that is not stored.")
    if match is None:
        return StoredTable(room, version, quiet_since)
    opening = Opening(
        match,
        room.id,
        msgspec.json.decode(row.settings, type=Settings),
        row.revision,
        row.open_record,
        row.seed,
        msgspec.json.decode(row.players, type=list[Seated]),
        row.started,
        row.digest,
        row.version,
        row.first_turn,
    )
    mark = _bookmark(row, match, fingerprint)
    marked = mark.number if mark else 0
    # From the bookmark's own entry, which the next move must follow.
    entries = read_log(db, row.id, marked - 1)
    numbers = [entry.number for entry in entries] or ([0] if marked else [])
    for due, number in enumerate(numbers, marked or 1):
        if number != due:
            raise ValueError(f"Its log lacks entry {due}.")
    after = [entry for entry in entries if entry.number > marked]
    return StoredTable(room, version, quiet_since, opening, mark, after)


def _bookmark(row: Row[*tuple[Any, ...]], match: str, fingerprint: bytes | None) -> Bookmark | None:
    if fingerprint is None or not isinstance(row.fingerprint, bytes):
        return None
    mark = Bookmark(row.table, match, row.number, fingerprint, row.play)
    if row.fingerprint == sealed(mark):
        return mark
    if row.fingerprint.startswith(fingerprint) and row.fingerprint != fingerprint:
        log.warning("The bookmark of table %s is damaged, so its whole log is read.", row.table)
    return None


def _with_expelled(db: Connection, tables: list[Loaded]) -> list[Loaded]:
    seated = {user for t in tables if isinstance(t, StoredTable) for user in t.room.members()}
    is_out = users.c.banned | (users.c.name_key.is_(None) & users.c.heir.is_(None))
    out = {
        row.id: user_of(row)
        for some in chunks(list(seated))
        for row in db.execute(select(users).where(users.c.id.in_(some), is_out))
    }
    return [
        replace(t, expelled=[out[user] for user in t.room.members() if user in out])
        if isinstance(t, StoredTable)
        else t
        for t in tables
    ]
