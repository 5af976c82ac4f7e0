"""Users' email addresses, and what the links in their mail do. Each function is a transaction."""

from typing import Any, TypeAlias

from msgspec import Struct
from sqlalchemy import Connection, Row, delete, func, insert, select, update
from sqlalchemy.exc import IntegrityError

from turnhall.accounts.accounts import Token
from turnhall.language import tr
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.settings import DAY
from turnhall.protocol.user import User
from turnhall.store.accounts import lock_asker, open_login, replace_password
from turnhall.store.rows import user_of
from turnhall.store.schema import emails, mails, users
from turnhall.store.users.mails import MOST_A_DAY, Kind, end_links, queue
from turnhall.store.users.players import lock_users

_Row: TypeAlias = Row[*tuple[Any, ...]]


class Link(Struct, frozen=True):
    """A link that still works: whose it is, and where it was sent."""

    user: User
    address: str
    language: str


def find_link(db: Connection, kind: Kind, link: bytes, now: float) -> Link:
    """Look a link up by its hash, without using it."""
    query = select(users, mails.c.address, mails.c.language).where(
        users.c.id == mails.c.user_id,
        ~users.c.banned,
        mails.c.link == link,
        mails.c.kind == kind,
        mails.c.expires > now,
    )
    if (row := db.execute(query).first()) is None:
        raise Refusal("not_found", tr("This link has expired, or has already been used."))
    return Link(user_of(row), row.address, row.language)


def ask_to_confirm(
    db: Connection, asker: Token, address: str, language: str, now: float, is_limited: bool
) -> None:
    """Mail a link to a new address. Whether someone else has it is found out only on sending."""
    lock_asker(db, asker)
    today = mails.c.user_id == asker.user, mails.c.kind == "confirm", mails.c.created > now - DAY
    if is_limited and (db.scalar(select(func.count()).where(*today)) or 0) >= MOST_A_DAY:
        message = tr("You have asked for too many links today. Try again tomorrow.")
        raise Refusal("rate_limited", message)
    end_links(db, asker.user, "confirm")
    queue(db, "confirm", asker.user, address, language, now)


def confirm(db: Connection, link: bytes, now: float) -> None:
    found = _hold_link(db, "confirm", link, now)
    user, key = found.user.id, found.address.lower()
    old = _drop_address(db, user)
    row = {"user_id": user, "address": found.address, "address_key": key}
    row |= {"language": found.language}
    try:
        db.execute(insert(emails).values(reminders=old.reminders if old else True, **row))
    except IntegrityError:
        message = tr("Another account has this address. Remove it from that account first.")
        raise Refusal("forbidden", message) from None
    if old and old.address_key != key:
        queue(db, "changed", user, old.address, old.language, now)


def remove(db: Connection, asker: Token, now: float) -> None:
    lock_asker(db, asker)
    if old := _drop_address(db, asker.user):
        queue(db, "changed", asker.user, old.address, old.language, now)


def set_reminders(db: Connection, user: str, is_on: bool, language: str | None = None) -> None:
    values = {"reminders": is_on, "language": language or emails.c.language}
    if not db.execute(update(emails).where(emails.c.user_id == user).values(values)).rowcount:
        raise Refusal("forbidden", tr("Add an email address and confirm it first."))


def stop_reminders(db: Connection, link: bytes, now: float) -> None:
    """The link goes on working, since a mail program may have used it before its reader does."""
    set_reminders(db, _hold_link(db, "reminder", link, now).user.id, False)


def ask_for_reset(db: Connection, address: str, language: str | None, now: float) -> None:
    """Mail a link to whoever has this address. It does the same work if nobody has."""
    has_it = select(emails).where(emails.c.address_key == address.lower())
    # The lock keeps the address from changing, and two nodes from each sending the day's last.
    row = db.execute(has_it.with_for_update()).first()
    if row:
        queue(db, "reset", row.user_id, row.address, language or row.language, now)
    else:
        queue(db, "reset", None, address, None, now)


def reset_password(
    db: Connection, link: bytes, password_hash: str, login: Token, place: str
) -> None:
    """Set a password, and leave the user with this one login."""
    user = _hold_link(db, "reset", link, login.created).user.id
    replace_password(db, user, password_hash, kept="")
    open_login(db, login, {}, place)


def _hold_link(db: Connection, kind: Kind, link: bytes, now: float) -> Link:
    """Lock a link's user, and then look again, since another request may have just used it."""
    lock_users(db, [find_link(db, kind, link, now).user.id])
    return find_link(db, kind, link, now)


def _drop_address(db: Connection, user: str) -> _Row | None:
    """Take away a user's address, and end every link that they have been sent."""
    old = db.execute(select(emails).where(emails.c.user_id == user)).first()
    db.execute(delete(emails).where(emails.c.user_id == user))
    end_links(db, user, "confirm", "reset")
    db.execute(update(mails).where(mails.c.user_id == user).values(link=None))
    return old
