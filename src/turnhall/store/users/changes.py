"""Changes to accounts, kept until every running server has acted on them."""

from collections.abc import Sequence

from msgspec import Struct
from sqlalchemy import Connection, delete, insert, select

from turnhall.protocol.user import User
from turnhall.store.rows import chunks, user_of, users_by_id
from turnhall.store.schema import account_changes, tokens, users


class AccountChange(Struct, frozen=True):
    """A user as they are after a change to their account or their tokens."""

    user: User
    banned: bool
    deleted: bool
    token_ids: frozenset[str]
    # The account that this guest has logged in to.
    heir: User | None = None

    @property
    def must_leave(self) -> bool:
        """Whether the user can never play their seats again, like a guest with no token."""
        is_logged_out = self.user.guest and not self.token_ids
        return self.heir is None and (self.banned or self.deleted or is_logged_out)


def record(db: Connection, user: str) -> None:
    db.execute(insert(account_changes).values(user_id=user))


def pending(db: Connection) -> dict[int, str]:
    """The user that each change is about, by the change's id."""
    return {row.id: row.user_id for row in db.execute(select(account_changes))}


def read(db: Connection, ids: Sequence[str]) -> dict[str, AccountChange]:
    return {
        row.id: AccountChange(
            user_of(row),
            row.banned,
            row.name_key is None and row.heir is None,
            frozenset(db.scalars(select(tokens.c.id).where(tokens.c.user_id == row.id))),
            users_by_id(db, [row.heir])[row.heir] if row.heir else None,
        )
        for some in chunks(ids)
        for row in db.execute(select(users).where(users.c.id.in_(some))).all()
    }


def clear(db: Connection, numbers: Sequence[int]) -> None:
    for some in chunks(numbers):
        db.execute(delete(account_changes).where(account_changes.c.id.in_(some)))
