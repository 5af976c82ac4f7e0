"""Read a user's ways to sign in, for their account page and their export."""

from msgspec import Struct
from sqlalchemy import Connection, select

from turnhall.accounts.passwords import NO_PASSWORD
from turnhall.store.schema import emails, identities, mails, users


class Identity(Struct):
    issuer: str
    subject: str
    created: float


class MailInfo(Struct):
    kind: str
    address: str
    created: float


class SignIn(Struct):
    has_password: bool
    email: str | None
    unconfirmed_email: str | None
    language: str | None
    reminders: bool
    identities: list[Identity]
    mails: list[MailInfo]


def sign_in_of(db: Connection, user: str, now: float) -> SignIn:
    hashed = db.scalar(select(users.c.password_hash).where(users.c.id == user))
    email = db.execute(select(emails).where(emails.c.user_id == user)).first()
    sent = db.execute(select(mails).where(mails.c.user_id == user).order_by(mails.c.created)).all()
    linked = db.execute(select(identities).where(identities.c.user_id == user))
    return SignIn(
        hashed not in (None, NO_PASSWORD),
        email.address if email else None,
        next((row.address for row in sent if row.kind == "confirm" and row.expires > now), None),
        email.language if email else None,
        bool(email and email.reminders),
        [Identity(row.issuer, row.subject, row.created) for row in linked],
        [MailInfo(row.kind, row.address, row.created) for row in sent],
    )
