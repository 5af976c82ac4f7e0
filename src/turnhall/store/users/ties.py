"""Follows and blocks: the ties from one user to another."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, Connection, Table, delete, func, insert, select

from turnhall.language import tr
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.user import User
from turnhall.store import bulk
from turnhall.store.rows import chunks, user_of
from turnhall.store.schema import blocks, follows, users
from turnhall.store.users import changes
from turnhall.store.users.players import lock_users


def follow(db: Connection, user: str, other: str, most: float) -> None:
    _lock_both(db, user, other)
    if db.execute(select(blocks).where(_between(blocks, user, other))).first():
        raise Refusal("forbidden", tr("You cannot follow that player."))
    if not _add(db, follows, user, other, most):
        raise Refusal("rate_limited", tr("You can follow up to {most} players.", most=most))


def unfollow(db: Connection, user: str, other: str) -> None:
    db.execute(delete(follows).where(_tie(follows, user, other)))


def block(db: Connection, user: str, other: str, most: float) -> None:
    """Block a user, which also ends any following between the two."""
    _lock_both(db, user, other)
    if not _add(db, blocks, user, other, most):
        raise Refusal("rate_limited", tr("You can block up to {most} players.", most=most))
    db.execute(delete(follows).where(_between(follows, user, other)))
    changes.record(db, user)


def unblock(db: Connection, user: str, other: str) -> None:
    if db.execute(delete(blocks).where(_tie(blocks, user, other))).rowcount:
        changes.record(db, user)


def followed_by(db: Connection, user: str) -> list[User]:
    return _others(db, follows, user)


def blocked_by(db: Connection, user: str) -> list[User]:
    return _others(db, blocks, user)


def followed_among(db: Connection, user: str, others: Sequence[str]) -> set[str]:
    theirs = select(follows.c.other_id).where(follows.c.user_id == user)
    queries = (theirs.where(follows.c.other_id.in_(some)) for some in chunks(others))
    return {other for query in queries for other in db.scalars(query)}


def blocks_of(db: Connection, ids: Sequence[str] | None) -> list[tuple[str, str]]:
    """The blocks by and of these users, or all, as pairs of blocker and blocked."""
    every = select(blocks.c.user_id, blocks.c.other_id)
    queries = [every] if ids is None else [every.where(_involve(blocks, s)) for s in chunks(ids)]
    return [(user, other) for query in queries for user, other in db.execute(query)]


def hand_over(db: Connection, guest: str, heir: str) -> None:
    """Give the heir the ties by and to a guest. So logging in sheds no block."""
    for table in follows, blocks:
        rows = db.execute(select(table).where(_involve(table, [guest])))
        moved = [[heir if each == guest else each for each in row] for row in rows]
        bulk.execute(
            db,
            f"INSERT INTO {table.name} (user_id, other_id) VALUES {{rows}} ON CONFLICT DO NOTHING",
            [(user, other) for user, other in moved if user != other],
        )
    forget(db, [guest])
    if pairs := blocks_of(db, [heir]):
        for pair in pairs:
            db.execute(delete(follows).where(_between(follows, *pair)))
        changes.record(db, heir)


def forget(db: Connection, ids: Sequence[str]) -> None:
    """Delete every tie by and to these users."""
    for table in follows, blocks:
        db.execute(delete(table).where(_involve(table, ids)))


def _lock_both(db: Connection, user: str, other: str) -> None:
    if sum(row.name_key is not None for row in lock_users(db, [user, other]).values()) < 2:
        raise Refusal("not_found", tr("There is no such user."))


def _add(db: Connection, table: Table, user: str, other: str, most: float) -> bool:
    """Add a tie, unless it is there. Returns False if the user has too many."""
    if db.execute(select(table).where(_tie(table, user, other))).first():
        return True
    if (db.scalar(select(func.count()).where(table.c.user_id == user)) or 0) >= most:
        return False
    db.execute(insert(table).values(user_id=user, other_id=other))
    return True


def _others(db: Connection, table: Table, user: str) -> list[User]:
    joined = select(users).join_from(table, users, users.c.id == table.c.other_id)
    rows = db.execute(joined.where(table.c.user_id == user).order_by(users.c.name_key))
    return [user_of(row) for row in rows]


def _tie(table: Table, user: str, other: str) -> ColumnElement[bool]:
    return (table.c.user_id == user) & (table.c.other_id == other)


def _between(table: Table, one: str, other: str) -> ColumnElement[bool]:
    return _tie(table, one, other) | _tie(table, other, one)


def _involve(table: Table, ids: Sequence[str]) -> ColumnElement[bool]:
    return table.c.user_id.in_(ids) | table.c.other_id.in_(ids)
