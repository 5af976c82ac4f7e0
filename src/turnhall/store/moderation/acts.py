"""Who may moderate whom, and the log of what they do.

An act is checked, done and logged in one transaction, with its moderator's row locked. So once the
power is taken away, no act that was on its way still lands.
"""

import secrets
import time
from collections.abc import Collection
from typing import Any

import msgspec
from msgspec import Struct, field
from sqlalchemy import Connection, Row, delete, exists, insert, select, tuple_

from turnhall.accounts.accounts import Token
from turnhall.language import tr
from turnhall.protocol.moderation import ActKind, LoggedAct
from turnhall.protocol.notices import Details
from turnhall.protocol.refusal import Refusal
from turnhall.store.rows import to_json, users_by_id
from turnhall.store.schema import acts, moderators, tokens, users
from turnhall.store.users.players import lock_users


class Act(Struct, frozen=True):
    """Who does something, why and when. With no `token`, it is the operator."""

    token: Token | None = None
    reason: str = ""
    at: float = field(default_factory=time.time)
    id: str = field(default_factory=lambda: secrets.token_hex(8))

    @property
    def moderator(self) -> str | None:
        return self.token.user if self.token else None


def is_moderator(db: Connection, user: str) -> bool:
    return bool(db.scalar(select(exists().where(moderators.c.user_id == user))))


def may_moderate(db: Connection, token: Token) -> bool:
    """Whether this is a moderator's own login, and is still good."""
    if token.program or not is_moderator(db, token.user):
        return False
    # A host's user is vouched for, and has no stored token.
    is_valid = (
        exists().where(tokens.c.hash == token.hash) if token.hash else users.c.id.is_not(None)
    )
    return bool(db.scalar(select(is_valid).where(users.c.id == token.user, ~users.c.banned)))


def require_moderator(db: Connection, token: Token) -> None:
    if not may_moderate(db, token):
        raise Refusal("forbidden", tr("Only a moderator can do that."))


def authorise(
    db: Connection, act: Act, targets: Collection[str] = (), others: Collection[str] = ()
) -> dict[str, Row[*tuple[Any, ...]]]:
    """Refuse an act that its moderator may not do to `targets`. Locks and returns the rows."""
    locked = lock_users(db, {*targets, *others, *filter(None, [act.moderator])})
    if act.token:
        require_moderator(db, act.token)
        if act.moderator in targets:
            raise own_case()
        if any(is_moderator(db, target) for target in targets):
            raise Refusal("forbidden", tr("Only the site's operator can act on a moderator."))
    return locked


def authorise_on(db: Connection, act: Act, user: str) -> Row[*tuple[Any, ...]]:
    """The same, for an act on one account, which must still exist."""
    row = authorise(db, act, [user]).get(user)
    if row is None or row.name_key is None:
        raise Refusal("not_found", tr("There is no such user."))
    return row


def own_case() -> Refusal:
    return Refusal("forbidden", tr("You are part of this case. Leave it to another moderator."))


def record(
    db: Connection, act: Act, kind: ActKind, user: str | None = None, **details: str | float | None
) -> None:
    """Log an act. One that is done in steps is logged at each, and has one entry."""
    db.execute(delete(acts).where(acts.c.id == act.id))
    row = {"id": act.id, "at": act.at, "moderator": act.moderator, "reason": act.reason}
    db.execute(insert(acts).values(kind=kind, user_id=user, details=to_json(details), **row))


def newest(
    db: Connection, user: str | None, before: tuple[float, str] | None, count: int | None
) -> list[LoggedAct]:
    """The acts on one user, or all, newest first."""
    query = select(acts).order_by(acts.c.at.desc(), acts.c.id.desc()).limit(count)
    if user:
        query = query.where(acts.c.user_id == user)
    if before:
        query = query.where(tuple_(acts.c.at, acts.c.id) < before)
    rows = db.execute(query).all()
    people = users_by_id(db, {who for row in rows for who in (row.moderator, row.user_id) if who})
    return [
        LoggedAct(
            row.id,
            row.at,
            row.kind,
            people.get(row.moderator),
            people.get(row.user_id),
            row.reason,
            msgspec.json.decode(row.details, type=Details),
        )
        for row in rows
    ]


def set_moderator(db: Connection, act: Act, user: str, is_one: bool) -> None:
    authorise_on(db, act, user)
    if is_one != is_moderator(db, user):
        unnamed = delete(moderators).where(moderators.c.user_id == user)
        db.execute(insert(moderators).values(user_id=user) if is_one else unnamed)
        record(db, act, "promote" if is_one else "demote", user)
