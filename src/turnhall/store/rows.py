"""Conversions between the hall's values and the database's."""

import re
import zlib
from collections.abc import Collection, Iterator, Sequence
from typing import Any, TypeVar

import msgspec
from sqlalchemy import Connection, Row, bindparam, select

from turnhall.hall.ledger import Bookmark, Logged
from turnhall.hall.user import User
from turnhall.store.schema import entries, users

T = TypeVar("T")

# Well under what any database allows in one IN (...).
_CHUNK = 500
LOG_AFTER = (
    select(entries)
    .where(entries.c.match_id == bindparam("key"), entries.c.number > bindparam("after"))
    .order_by(entries.c.number)
)


def to_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def match_key(match: str) -> int:
    return int(match, 16)


def match_id(key: int) -> str:
    return f"{key:016x}"


def is_match_id(text: str) -> bool:
    return re.fullmatch(r"[0-7][0-9a-f]{15}", text) is not None


def sealed(mark: Bookmark) -> bytes:
    """A bookmark's fingerprint as it is stored: with a checksum of the bookmark."""
    return mark.fingerprint + zlib.crc32(msgspec.msgpack.encode(mark)).to_bytes(4)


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


def read_log(db: Connection, key: int, after: int = 0) -> list[Logged]:
    match = match_id(key)
    return [Logged(match, *row[1:]) for row in db.execute(LOG_AFTER, {"key": key, "after": after})]
