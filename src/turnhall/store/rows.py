"""Conversions between the hall's values and the database's."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any, TypeVar

import msgspec
from sqlalchemy import Connection, Double, Row, cast, extract, func, select

from turnhall.hall.table.writes import Opening, Seated
from turnhall.protocol.settings import Settings
from turnhall.protocol.user import User
from turnhall.store.schema import users

T = TypeVar("T")

# Well under what any database allows in one IN (...).
_CHUNK = 500
# PostgreSQL's own clock, in seconds since 1970.
NOW = cast(extract("epoch", func.clock_timestamp()), Double)


def to_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def match_key(match: str) -> int:
    return int(match, 16)


def match_id(key: int) -> str:
    return f"{key:016x}"


def is_match_id(text: str) -> bool:
    return re.fullmatch(r"[0-7][0-9a-f]{15}", text) is not None


def chunks(items: Sequence[T]) -> Iterator[Sequence[T]]:
    return (items[at : at + _CHUNK] for at in range(0, len(items), _CHUNK))


def user_of(row: Row[*tuple[Any, ...]]) -> User:
    return User(row.id, row.name, guest=row.password_hash is None, bot=row.bot)


def users_by_id(db: Connection, ids: Collection[str]) -> dict[str, User]:
    return {
        row.id: user_of(row)
        for some in chunks(list(ids))
        for row in db.execute(select(users).where(users.c.id.in_(some)))
    }


def read_opening(row: Row[*tuple[Any, ...]]) -> Opening:
    """Make an `Opening` from a row of `matches`."""
    return Opening(
        match_id(row.id),
        row.room_id,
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
