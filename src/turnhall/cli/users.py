"""`turnhall users`: an operator's tools for accounts. They work while the server runs."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable
from contextlib import closing
from typing import TYPE_CHECKING, Annotated

from cyclopts import App, Parameter

from turnhall.cli.common import DEFAULT_DB, Db, fail, plain

if TYPE_CHECKING:
    from turnhall.protocol.user import User
    from turnhall.store.accounts import DatabaseAccounts

users = App(name="users", help="Reset a password, or ban a user.")

ById = Annotated[
    bool, Parameter(name="--id", negative=(), help="Read USER as an id, and never as a name.")
]


@users.command
def reset_password(user: str, /, *, by_id: ById = False, db: Db = DEFAULT_DB) -> None:
    """Give a user, by name or id, a new random password.

    Their tokens, their email address and their link to a provider all go.
    """
    from turnhall.accounts.passwords import hash_password
    from turnhall.store.users.hosted import HOSTED

    async def reset(accounts: "DatabaseAccounts", found: "User") -> str:
        if found.guest:
            fail(f"{found.name} is a guest, and has no password.")
        if found.id.startswith(HOSTED):
            fail(f"{found.name} logs in to the host application, and has no password here.")
        password = secrets.token_hex(8)
        await accounts.set_password(found.id, hash_password(password), None)
        return f"The password of {found.name} is now {password}"

    _change(db, user, reset, by_id=by_id)


@users.command
def ban(user: str, /, *, by_id: ById = False, db: Db = DEFAULT_DB) -> None:
    """Ban a user, by name or id: they lose their tokens, seats and place on the leaderboards."""

    async def shut_out(accounts: "DatabaseAccounts", found: "User") -> str:
        await accounts.set_banned(found.id, banned=True)
        return f"{found.name} is banned."

    _change(db, user, shut_out, by_id=by_id)


@users.command
def unban(user: str, /, *, by_id: ById = False, db: Db = DEFAULT_DB) -> None:
    """Let a banned user log in again."""

    async def let_in(accounts: "DatabaseAccounts", found: "User") -> str:
        await accounts.set_banned(found.id, banned=False)
        return f"{found.name} can log in again."

    _change(db, user, let_in, by_id=by_id)


def _change(
    db: str,
    user: str,
    change: Callable[["DatabaseAccounts", "User"], Awaitable[str]],
    *,
    by_id: bool,
) -> None:
    from turnhall.protocol.refusal import Refusal
    from turnhall.store.accounts import DatabaseAccounts
    from turnhall.store.database import Database
    from turnhall.store.errors import StoreError

    async def run(accounts: DatabaseAccounts) -> str:
        return await change(accounts, await _find(accounts, user.strip(), by_id=by_id))

    try:
        with closing(Database(db, "tool")) as database:
            print(plain(asyncio.run(run(DatabaseAccounts(database)))))
    except (StoreError, Refusal) as error:
        fail(error)


async def _find(accounts: "DatabaseAccounts", text: str, *, by_id: bool) -> "User":
    with_id, with_name = await accounts.by_id_and_name(text)
    meant = {each.user if each else None for each in (with_id if by_id else [*with_id, *with_name])}
    if len(meant) > 1:
        who = sorted(f"{user.name} (id {user.id})" if user else "a deleted user" for user in meant)
        fail(f"{text!r} could mean {' or '.join(who)}. Give an id, with --id.")
    user = next(iter(meant), None)
    if user is None:
        fail(f"No user has the {'id' if by_id else 'name or id'} {text!r}.")
    return user
