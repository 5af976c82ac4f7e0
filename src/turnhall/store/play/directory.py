"""Find open tables, awake or asleep: by code, by who is at them, and in the lobby."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain
from typing import TypeAlias

import msgspec
from sqlalchemy import Connection, bindparam, func, select, tuple_

from turnhall.hall.table.room import BOTH, Room, Shelf
from turnhall.store.rows import match_id
from turnhall.store.schema import closed_rooms, matches, mentions, rooms

# When a table was opened, and its id.
Age: TypeAlias = tuple[float, str]

_decode_room = msgspec.json.Decoder(Room).decode
_USER_TABLES = (
    select(rooms.c.room)
    .join_from(mentions, rooms, rooms.c.id == mentions.c.room_id)
    .where(mentions.c.user_id == bindparam("user"))
    .order_by(rooms.c.created)
)
_SEATED_AT = (
    _USER_TABLES.outerjoin(matches, matches.c.id == rooms.c.match_id)
    .where(mentions.c.seated)
    .order_by(None)
)
_UNFINISHED = _SEATED_AT.where(matches.c.ended.is_(None))
_COUNT_UNFINISHED = _UNFINISHED.with_only_columns(func.count(rooms.c.id))
_NEWEST_FINISHED = (
    _SEATED_AT.where(matches.c.ended.is_not(None)).order_by(matches.c.ended.desc()).limit(50)
)
_INVITING = (
    _USER_TABLES.where(~mentions.c.seated, rooms.c.room.contains('"invited":'))
    .order_by(None)
    .order_by(rooms.c.created.desc())
)
_IS_TAKEN = select(func.count()).where(
    (rooms.c.id == bindparam("key")) | (rooms.c.code == bindparam("key"))
)


def is_taken(db: Connection, key: str) -> bool:
    return bool(db.scalar(_IS_TAKEN, {"key": key}))


def statuses(db: Connection, keys: Sequence[str]) -> dict[str, str]:
    """The status of each table that has one of these ids or codes, keyed by both."""
    named = rooms.c.id.in_(keys) | rooms.c.code.in_(keys)
    found = db.execute(select(rooms.c.id, rooms.c.code, rooms.c.room).where(named))
    return {key: room.status for *names, text in found for room in _read([text]) for key in names}


def tables_of(db: Connection, user: str) -> list[Room]:
    """The rooms where this user holds a seat, oldest first. Of finished ones, only the newest."""
    found = (db.scalars(query, {"user": user}) for query in (_UNFINISHED, _NEWEST_FINISHED))
    return sorted(_read(chain(*found)), key=lambda room: room.created)


def tables_inviting(db: Connection, user: str) -> list[Room]:
    """The rooms where a seat is kept for this user, newest first."""
    return [room for room in _read(db.scalars(_INVITING, {"user": user})) if user in room.pending]


def count_unfinished(db: Connection, user: str) -> int:
    return db.scalar(_COUNT_UNFINISHED, {"user": user}) or 0


def count_parked(db: Connection) -> int:
    """Count the parked tables whose match has not ended."""
    joined = select(func.count(rooms.c.id)).join_from(
        rooms, matches, matches.c.id == rooms.c.match_id
    )
    return db.scalar(joined.where(rooms.c.parked.is_not(None), matches.c.ended.is_(None))) or 0


def tables_naming(db: Connection, user: str) -> list[Room]:
    """The rooms where this user has a seat or a line of chat."""
    return _read(db.scalars(_USER_TABLES, {"user": user}))


def tables_shared_by(db: Connection, one: str, other: str) -> list[str]:
    """The ids of the tables where both have a part: seated, invited or as the keeper."""

    def has_part(room: Room, user: str) -> bool:
        return user in room.held or user in room.pending or user == room.keeper

    found = (room for user in (one, other) for room in tables_naming(db, user))
    return sorted({room.id for room in found if has_part(room, one) and has_part(room, other)})


def lobby(
    db: Connection, shelf: Shelf, game: str | None, before: Age | None, limit: int
) -> Sequence[Age]:
    """Public tables, newest first."""
    age = rooms.c.created, rooms.c.id
    query = select(*age).where(rooms.c.parked.is_(None))
    if game is not None:
        query = query.where(rooms.c.game == game)
    if before is not None:
        query = query.where(tuple_(*age) < before)
    query = query.order_by(*(column.desc() for column in age)).limit(limit)
    # One query for both would sort every public table, and not follow the index.
    rows = chain(*(db.execute(query.where(rooms.c.shelf == each)).all() for each in (shelf, BOTH)))
    return sorted({(created, table) for created, table in rows}, reverse=True)[:limit]


def waiting(db: Connection, game: str) -> list[Room]:
    """A game's public tables that have a free seat, oldest first."""
    query = select(rooms.c.room).where(
        rooms.c.shelf.in_(("waiting", BOTH)), rooms.c.game == game, rooms.c.parked.is_(None)
    )
    return _read(db.scalars(query.order_by(rooms.c.created)))


def last_match_at(db: Connection, table: str) -> str | None:
    """The finished match that was on show when this table closed, or was parked."""
    parked = (
        select(matches.c.id)
        .join_from(rooms, matches, matches.c.id == rooms.c.match_id)
        .where(rooms.c.id == table, rooms.c.parked.is_not(None), matches.c.ended.is_not(None))
    )
    closed = select(closed_rooms.c.match_id).where(closed_rooms.c.id == table)
    key = db.scalar(closed.union_all(parked))
    return None if key is None else match_id(key)


def _read(stored: Iterable[str]) -> list[Room]:
    """Decode rooms, and skip damaged ones. The log names each when its table is woken."""
    found = []
    for text in stored:
        with suppress(msgspec.DecodeError, ValueError, TypeError):
            found.append(_decode_room(text))
    return found
