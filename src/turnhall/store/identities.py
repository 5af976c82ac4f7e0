"""Who users are at an OpenID Connect provider, and the browsers that are on their way there."""

from msgspec import Struct
from msgspec.structs import asdict
from sqlalchemy import Connection, delete, insert, select, update
from sqlalchemy.exc import IntegrityError

from turnhall.accounts.accounts import Account, Token
from turnhall.language import tr
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.user import User
from turnhall.store.accounts import lock_asker, open_login, store_account
from turnhall.store.rows import user_of
from turnhall.store.schema import identities, oidc_attempts


class Attempt(Struct, frozen=True):
    """A row of `oidc_attempts`."""

    hash: bytes
    expires: float
    user_id: str | None
    next: str
    keep_matches: bool
    subject: str | None = None
    name: str | None = None


def expired() -> Refusal:
    return Refusal(
        "not_found", tr("This sign-in has expired, or was begun in another browser. Start again.")
    )


def start(db: Connection, attempt: Attempt, asker: Token | None) -> None:
    if asker:
        lock_asker(db, asker)
    db.execute(insert(oidc_attempts), asdict(attempt))


def find(db: Connection, hashed: bytes, now: float) -> Attempt:
    alive = oidc_attempts.c.hash == hashed, oidc_attempts.c.expires > now
    if (row := db.execute(select(oidc_attempts).where(*alive)).first()) is None:
        raise expired()
    return Attempt(**row._asdict())


def vouch(db: Connection, attempt: Attempt, subject: str, name: str) -> None:
    """Store what the provider has said of whoever made this attempt."""
    this = oidc_attempts.c.hash == attempt.hash, oidc_attempts.c.subject.is_(None)
    if not db.execute(
        update(oidc_attempts).where(*this).values(subject=subject, name=name)
    ).rowcount:
        raise expired()


def user_with(db: Connection, issuer: str, subject: str | None) -> str | None:
    this = identities.c.issuer == issuer, identities.c.subject == subject
    user: str | None = db.scalar(select(identities.c.user_id).where(*this))
    return user


def log_in(
    db: Connection, attempt: Attempt, issuer: str, login: Token, lately: dict[bytes, float]
) -> User:
    row = open_login(db, login, lately)
    _use(db, attempt)
    if user_with(db, issuer, attempt.subject) != login.user:
        raise expired()
    return user_of(row)


def register(
    db: Connection, attempt: Attempt, issuer: str, new: Account, login: Token, guest: Token | None
) -> None:
    store_account(db, new, login, guest)
    _add(db, attempt, issuer, new.user.id, login.created)


def link(db: Connection, attempt: Attempt, issuer: str, asker: Token, now: float) -> None:
    lock_asker(db, asker)
    _add(db, attempt, issuer, asker.user, now)


def unlink(db: Connection, asker: Token) -> None:
    lock_asker(db, asker)
    db.execute(delete(identities).where(identities.c.user_id == asker.user))


def _add(db: Connection, attempt: Attempt, issuer: str, user: str, now: float) -> None:
    _use(db, attempt)
    row = {"issuer": issuer, "subject": attempt.subject, "user_id": user, "created": now}
    try:
        db.execute(insert(identities), row)
    except IntegrityError:
        message = tr("One of those two accounts is already linked. Unlink it first.")
        raise Refusal("forbidden", message) from None


def _use(db: Connection, attempt: Attempt) -> None:
    if not db.execute(delete(oidc_attempts).where(oidc_attempts.c.hash == attempt.hash)).rowcount:
        raise expired()
