"""Silence, ban and rename users."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, delete, insert, select, update
from sqlalchemy.exc import IntegrityError

from turnhall.language import tr
from turnhall.protocol.moderation import Sanction, SanctionKind
from turnhall.protocol.notices import Details
from turnhall.protocol.refusal import Refusal
from turnhall.store import inbox
from turnhall.store.moderation import acts
from turnhall.store.moderation.acts import Act
from turnhall.store.play import directory
from turnhall.store.schema import ratings, sanctions, users
from turnhall.store.users import changes, names
from turnhall.store.users.hosted import HOSTED
from turnhall.store.users.players import lock_users


def impose(db: Connection, act: Act, user: str, kind: SanctionKind, until: float | None) -> None:
    """Silence or ban a user, in place of any such sanction that they have."""
    acts.authorise_on(db, act, user)
    # A ban would win the moderator their match, and a silence might.
    if act.moderator and any(
        room.in_match and room.held_by(user) for room in directory.tables_of(db, act.moderator)
    ):
        raise acts.own_case()
    _set(db, user, kind, Sanction(kind, until, act.reason))
    acts.record(db, act, kind, user, until=until)
    details: Details = {"until": until, "reason": act.reason}
    if kind == "silence":
        inbox.add(db, user, "silenced", details=details, at=act.at)


def lift(db: Connection, act: Act, user: str, kind: SanctionKind) -> None:
    """End a sanction early. If there is none, nothing is done."""
    row = acts.authorise_on(db, act, user)
    if _set(db, user, kind, None) or (kind == "ban" and row.banned):
        acts.record(db, act, "unban" if kind == "ban" else "unsilence", user)


def due(db: Connection, now: float) -> list[str]:
    """Some users who have a sanction whose time is up."""
    return list(db.scalars(select(sanctions.c.user_id).where(sanctions.c.until <= now).limit(100)))


def expire(db: Connection, ids: Sequence[str], now: float) -> None:
    lock_users(db, ids)
    over = select(sanctions).where(sanctions.c.user_id.in_(ids), sanctions.c.until <= now)
    for row in db.execute(over).all():
        _set(db, row.user_id, row.kind, None)


def rename(db: Connection, act: Act, user: str, name: str) -> None:
    """Give a user another name. They can still log in with the one that they chose."""
    row = acts.authorise_on(db, act, user)
    if user.startswith(HOSTED):
        raise Refusal(
            "forbidden", tr("This name comes from the host application. Change it there.")
        )
    if row.name == name:
        return
    if (named := names.claim(db, name, user, act.at)) is None:
        raise names.taken()
    named["former_key"] = row.password_hash and (row.former_key or row.name_key)
    try:
        db.execute(update(users).where(users.c.id == user).values(named))
    except IntegrityError:
        raise names.taken() from None
    changes.record(db, user)
    acts.record(db, act, "rename", user, old=row.name, new=name)
    inbox.add(db, user, "renamed", details={"name": name, "reason": act.reason}, at=act.at)


def formerly_named(db: Connection, key: str) -> list[Row[*tuple[Any, ...]]]:
    """A few users who had this name until a moderator took it."""
    return list(db.execute(select(users).where(users.c.former_key == key).limit(3)))


def _set(db: Connection, user: str, kind: SanctionKind, sanction: Sanction | None) -> bool:
    """Replace a locked user's sanction of this kind. Returns whether they had one."""
    old = delete(sanctions).where(sanctions.c.user_id == user, sanctions.c.kind == kind)
    had_one = db.execute(old).rowcount > 0
    if sanction:
        row = {"user_id": user, "kind": kind, "until": sanction.until, "reason": sanction.reason}
        db.execute(insert(sanctions), row)
    if kind == "ban":
        db.execute(update(users).where(users.c.id == user).values(banned=bool(sanction)))
        db.execute(update(ratings).where(ratings.c.user_id == user).values(listed=not sanction))
    changes.record(db, user)
    return had_one
