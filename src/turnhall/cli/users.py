"""`turnhall users`: an operator's tools for accounts. They work while the server runs."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable
from contextlib import closing
from typing import TYPE_CHECKING

from cyclopts import App

from turnhall.cli.common import DEFAULT_DB, Db, fail, plain

if TYPE_CHECKING:
    from turnhall.hall.user import User
    from turnhall.store.accounts import DatabaseAccounts

users = App(name="users", help="Reset a password, or ban a user.")


@users.command
def reset_password(user: str, /, *, db: Db = DEFAULT_DB) -> None:
    """Give a user, by name or id, a new random password, and revoke their tokens."""
    from turnhall.hall.passwords import hash_password

    async def reset(accounts: "DatabaseAccounts", found: "User") -> str:
        if found.guest:
            fail(f"{found.name} is a guest, and has no password.")
        password = secrets.token_hex(8)
        await accounts.set_password(found.id, await hash_password(password), None)
        return f"The password of {found.name} is now {password}"

    _change(db, user, reset)


@users.command
def ban(user: str, /, *, db: Db = DEFAULT_DB) -> None:
    """Ban a user, by name or id: they lose their tokens, seats and place on the leaderboards."""

    async def shut_out(accounts: "DatabaseAccounts", found: "User") -> str:
        await accounts.set_banned(found.id, banned=True)
        return f"{found.name} is banned."

    _change(db, user, shut_out)


@users.command
def unban(user: str, /, *, db: Db = DEFAULT_DB) -> None:
    """Let a banned user log in again."""

    async def let_in(accounts: "DatabaseAccounts", found: "User") -> str:
        await accounts.set_banned(found.id, banned=False)
        return f"{found.name} can log in again."

    _change(db, user, let_in)


def _change(
    db: str, user: str, change: Callable[["DatabaseAccounts", "User"], Awaitable[str]]
) -> None:
    from turnhall.hall.refusal import Refusal
    from turnhall.store.accounts import DatabaseAccounts
    from turnhall.store.database import Database
    from turnhall.store.errors import StoreError

    async def run(accounts: DatabaseAccounts) -> str:
        account = await accounts.by_id(user.strip()) or next(
            iter(await accounts.by_name(user)), None
        )
        if account is None:
            fail(f"No user has the name or id {user!r}.")
        return await change(accounts, account.user)

    try:
        with closing(Database(db, "tool")) as database:
            print(plain(asyncio.run(run(DatabaseAccounts(database)))))
    except (StoreError, Refusal) as error:
        fail(error)
