"""Read users' inboxes, mark their notices as read, and keep them in step with their accounts."""

from collections.abc import Sequence
from typing import Any

import msgspec
from sqlalchemy import ColumnElement, Connection, Row, bindparam, delete, func, select, update

from turnhall.protocol.limits import KEPT_NOTICES
from turnhall.protocol.notices import Details, Notice
from turnhall.store.inbox import announce, trim
from turnhall.store.rows import match_id, users_by_id
from turnhall.store.schema import inbox, push_subscriptions, rooms

_NOTICES = select(inbox, rooms.c.id.label("open_table"), rooms.c.match_id).outerjoin_from(
    inbox, rooms, rooms.c.id == inbox.c.room_id
)
# Made once, since every page runs them.
_PAGE = (
    _NOTICES.where(inbox.c.user_id == bindparam("user"), inbox.c.id < bindparam("before"))
    .order_by(inbox.c.id.desc())
    .limit(bindparam("count"))
)
_UNREAD = select(func.count()).where(inbox.c.user_id == bindparam("user"), ~inbox.c.read)
_BATCH = 2 * KEPT_NOTICES
_PAST_EVERY_ID = 2**63 - 1
_read_details = msgspec.json.Decoder(Details).decode


def newest(db: Connection, user: str, count: int, before: int | None = None) -> list[Notice]:
    """A user's notices, newest first. They have no `text` yet."""
    asked = {"user": user, "before": _PAST_EVERY_ID if before is None else before, "count": count}
    return _notices(db, db.execute(_PAGE, asked).all())


def count_unread(db: Connection, user: str) -> int:
    return db.execute(_UNREAD, {"user": user}).scalar_one()


def by_id(db: Connection, ids: Sequence[int]) -> list[Notice]:
    return _notices(db, db.execute(_NOTICES.where(inbox.c.id.in_(ids)).order_by(inbox.c.id)).all())


def mark_read(db: Connection, user: str, ids: Sequence[int] | None, up_to: int | None) -> None:
    """Mark a user's notices as read: all of them, or only those that `ids` and `up_to` allow."""
    wanted = [inbox.c.user_id == user, ~inbox.c.read]
    wanted += [] if ids is None else [inbox.c.id.in_(ids)]
    wanted += [] if up_to is None else [inbox.c.id <= up_to]
    if found := lock(db, *wanted):
        db.execute(update(inbox).where(inbox.c.id.in_(found)).values(read=True, push_at=None))
        trim(db, [(user, True)])
        announce(db, [user])


def lock(db: Connection, *wanted: ColumnElement[bool]) -> dict[int, str]:
    """Lock a batch of notices, and give each one's user by its id.

    Any that another node is changing is skipped, since waiting could deadlock with a move.
    """
    query = select(inbox.c.id, inbox.c.user_id).where(*wanted).limit(_BATCH)
    return {row.id: row.user_id for row in db.execute(query.with_for_update(skip_locked=True))}


def hand_over(db: Connection, guest: str, heir: str) -> None:
    """Give the heir a guest's notices. The guest's browser subscribes again, as the heir."""
    db.execute(update(inbox).where(inbox.c.user_id == guest).values(user_id=heir))
    db.execute(update(inbox).where(inbox.c.sender == guest).values(sender=heir))
    db.execute(delete(push_subscriptions).where(push_subscriptions.c.user_id == guest))
    trim(db, [(heir, True), (heir, False)])
    announce(db, [heir])


def erase(db: Connection, users: Sequence[str]) -> None:
    """Delete these users' notices and subscriptions, and take their names off others' notices."""
    for table in (inbox, push_subscriptions):
        db.execute(delete(table).where(table.c.user_id.in_(users)))
    db.execute(update(inbox).where(inbox.c.sender.in_(users)).values(sender=None))


def _notices(db: Connection, rows: Sequence[Row[*tuple[Any, ...]]]) -> list[Notice]:
    senders = users_by_id(db, {row.sender for row in rows if row.sender})
    return [
        Notice(
            row.id,
            row.kind,
            row.at,
            row.read,
            path=_path(row),
            stale=row.stale,
            sender=senders.get(row.sender),
            table=row.room_id,
            match=row.match,
            tournament=row.tournament,
            game=row.game,
            details=_read_details(row.details),
        )
        for row in rows
    ]


def _path(row: Row[*tuple[Any, ...]]) -> str:
    """The page that shows what a notice tells of, if there still is one."""
    if row.kind == "report_waiting":
        return "/moderation"
    if row.open_table and row.match in (None, row.match_id and match_id(row.match_id)):
        return f"/t/{row.room_id}"
    if row.match:
        return f"/m/{row.match}"
    return f"/tournaments/{row.tournament}" if row.tournament else ""
