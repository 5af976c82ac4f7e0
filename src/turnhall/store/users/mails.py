"""Queue mail for users inside any transaction, and end the links in it."""

import secrets
from typing import Literal, TypeAlias

from sqlalchemy import Connection, delete, func, insert, select, update

from turnhall.accounts.addresses import mailbox_of
from turnhall.protocol.settings import DAY
from turnhall.store.schema import emails, identities, mails, oidc_attempts

Kind: TypeAlias = Literal["confirm", "reset", "changed", "reminder"]

# How many mails of one kind an address gets in a day, other than reminders.
MOST_A_DAY = 5
_LINK_SECONDS = {"confirm": DAY, "reset": 3600, "changed": DAY, "reminder": 60 * DAY}


def queue(
    db: Connection,
    kind: Kind,
    user: str | None,
    address: str,
    language: str | None,
    now: float,
    table: str | None = None,
) -> None:
    """Queue a mail, unless it is for no user or the address has had enough.

    A row is written either way, so that the time taken tells nobody which it was.
    """
    mailbox = None if kind == "reminder" else mailbox_of(address)
    today = mails.c.mailbox == mailbox, mails.c.kind == kind, mails.c.created > now - DAY
    had = (db.scalar(select(func.count()).where(*today)) or 0) if mailbox else 0
    is_sent = user is not None and had < MOST_A_DAY
    # The day's last link lasts until another can be had, so a stranger cannot use them all up.
    seconds = DAY if had == MOST_A_DAY - 1 else _LINK_SECONDS[kind]
    row = {"id": secrets.token_hex(8), "kind": kind, "created": now, "expires": now + seconds}
    # The asker sees an address that they have yet to confirm, whether or not it gets the mail.
    shown = {"user_id": user, "address": address, "language": language, "room_id": table}
    shown = shown if is_sent or kind == "confirm" else dict.fromkeys(shown)
    sending = {"mailbox": mailbox if is_sent else None, "send_at": now if is_sent else None}
    db.execute(insert(mails), row | shown | sending | {"tries": 0})


def remind(db: Connection, user: str, table: str, now: float) -> None:
    """Queue a reminder of a low clock, if the user wants them."""
    wanted = select(emails).where(emails.c.user_id == user, emails.c.reminders)
    if row := db.execute(wanted).first():
        queue(db, "reminder", user, row.address, row.language, now, table)


def end_links(db: Connection, user: str, *kinds: Kind) -> None:
    """End a user's links of these kinds, and send none that is still waiting."""
    theirs = mails.c.user_id == user, mails.c.kind.in_(kinds)
    db.execute(update(mails).where(*theirs).values(link=None, send_at=None, expires=0))


def password_changed(db: Connection, user: str) -> None:
    """End all that the old password had set going."""
    end_links(db, user, "confirm", "reset")
    db.execute(delete(oidc_attempts).where(oidc_attempts.c.user_id == user))


def forget(db: Connection, user: str) -> None:
    """Erase a user's address, mail and identities. Their mail still counts toward daily limits."""
    for table in (emails, identities, oidc_attempts):
        db.execute(delete(table).where(table.c.user_id == user))
    erased = dict.fromkeys(("user_id", "address", "language", "room_id", "send_at", "link"))
    db.execute(update(mails).where(mails.c.user_id == user).values(expires=0, **erased))


def prune(db: Connection, now: float) -> None:
    db.execute(delete(mails).where(mails.c.expires < now, mails.c.created < now - DAY))
    db.execute(delete(oidc_attempts).where(oidc_attempts.c.expires < now))
