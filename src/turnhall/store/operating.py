"""What only the operator does to accounts, from the command line. Each is logged."""

from sqlalchemy import Connection, delete

from turnhall.accounts.accounts import Account
from turnhall.store.accounts import replace_password, store_account
from turnhall.store.moderation import acts, sanctions
from turnhall.store.moderation.acts import Act
from turnhall.store.schema import tokens
from turnhall.store.users import mails


def add(db: Connection, act: Act, account: Account) -> None:
    store_account(db, account, None, None)
    acts.record(db, act, "add", account.user.id)


def reset_password(db: Connection, act: Act, user: str, password_hash: str) -> None:
    """Set a password. The tokens, address and identities go, since a thief could return by them."""
    acts.authorise_on(db, act, user)
    mails.forget(db, user)
    replace_password(db, user, password_hash, kept="")
    acts.record(db, act, "reset_password", user)


def ban(db: Connection, act: Act, user: str) -> None:
    """Ban a user for good, and revoke their tokens."""
    sanctions.impose(db, act, user, "ban", None)
    db.execute(delete(tokens).where(tokens.c.user_id == user))
