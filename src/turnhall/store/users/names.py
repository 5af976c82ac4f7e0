"""Who holds a name. A guest holds theirs only while they use it."""

import sys
from typing import Any

from sqlalchemy import Connection, Row, bindparam, exists, func, select, update

from turnhall.language import tr
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.text import fold, guest_name, tidy
from turnhall.protocol.user import User
from turnhall.store.rows import user_of
from turnhall.store.schema import mentions, results, tokens, users
from turnhall.store.users import changes

GUEST_KEEPS_NAME_SECONDS = 30 * 86_400

_WITH_ID = select(users.c.id).where(users.c.id == bindparam("key"))
_WITH_KEY = select(users).where(users.c.name_key == bindparam("key")).order_by(users.c.namesake)


def holders(db: Connection, name: str) -> list[Row[*tuple[Any, ...]]]:
    """The users with this name. If several match, one that is spelled exactly so wins."""
    found = _with_key(db, fold(name))
    return [row for row in found if row.name == tidy(name)] or found


def starting_with(db: Connection, text: str, most: int) -> list[User]:
    """Users who can be reached, whose names start so. An exact match is first, and guests last."""
    key = fold(text)
    can_return = users.c.password_hash.is_not(None) | exists().where(tokens.c.user_id == users.c.id)
    query = select(users).where(users.c.name_key.between(key, key + chr(sys.maxunicode)))
    query = query.where(~users.c.banned, can_return).order_by(users.c.name_key).limit(5 * most)
    rows = sorted(db.execute(query), key=lambda row: (row.name_key != key, not row.password_hash))
    return [user_of(row) for row in rows[:most]]


def taken() -> Refusal:
    return Refusal(
        "name_taken", tr("That name is taken. Names count as the same whatever their letter case.")
    )


def claim(db: Connection, name: str, user: str, now: float) -> dict[str, Any] | None:
    """The columns that give this user this name, or None if it is taken.

    An unused guest who holds it is given another.
    """
    key = fold(name)
    holding = _with_key(db, key)
    if any((row.id, row.name) == (user, name) for row in holding):
        return {"name": name}
    others = [row for row in holding if row.id != user]
    is_an_id = db.scalar(_WITH_ID, {"key": key}) is not None
    if is_an_id or not all(_is_unused(db, row, now) for row in others):
        return None
    for row in others:
        while _with_key(db, fold(spare := guest_name())):
            pass
        still_guest = (users.c.id == row.id) & users.c.password_hash.is_(None)
        db.execute(
            update(users).where(still_guest, users.c.name_key == key).values(_columns(spare))
        )
        changes.record(db, row.id)
    return _columns(name)


def _columns(name: str) -> dict[str, Any]:
    return {"name": name, "name_key": fold(name), "namesake": 0}


def _with_key(db: Connection, key: str) -> list[Row[*tuple[Any, ...]]]:
    return list(db.execute(_WITH_KEY, {"key": key}))


def _is_unused(db: Connection, user: Row[*tuple[Any, ...]], now: float) -> bool:
    """Whether this is a guest who has logged out, or who has no seat and has been away for long."""
    if user.password_hash is not None or user.banned:
        return False
    last_use = func.max(func.coalesce(tokens.c.used, tokens.c.created))
    seen = db.scalar(select(last_use).where(tokens.c.user_id == user.id))
    if seen is None:
        return True
    # These also speak for a token whose use has not been recorded yet.
    seats = select(mentions.c.room_id).where(mentions.c.user_id == user.id, mentions.c.seated)
    ends = select(results.c.ended).where(results.c.user_id == user.id).order_by(results.c.id.desc())
    seen = max(seen, db.scalar(ends.limit(1)) or 0)
    return bool(now - seen > GUEST_KEEPS_NAME_SECONDS) and db.scalar(seats.limit(1)) is None
