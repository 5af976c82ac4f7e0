"""`turnhall users`: an operator's tools for accounts. They work while the server runs."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import closing
from typing import TYPE_CHECKING, Annotated

from cyclopts import App, Parameter

from turnhall.cli.common import DEFAULT_DB, Db, fail, plain

if TYPE_CHECKING:
    from turnhall.protocol.user import User
    from turnhall.store.accounts import DatabaseAccounts
    from turnhall.store.database import Database
    from turnhall.store.moderation.acts import Act

users = App(name="users", help="Add or ban a user, reset a password, or name a moderator.")

ById = Annotated[
    bool, Parameter(name="--id", negative=(), help="Read USER as an id, and never as a name.")
]
Reason = Annotated[str, Parameter(help="Why, in words that the user is shown.")]

_MOST_REPORTS = 200


@users.command
def add(name: str, /, *, db: Db = DEFAULT_DB) -> None:
    """Make an account with a random password, even while registration is closed."""
    from turnhall.accounts.accounts import Account
    from turnhall.accounts.passwords import hash_password
    from turnhall.protocol.text import new_user_id, read_name
    from turnhall.protocol.user import User
    from turnhall.store import operating

    async def make(database: "Database") -> str:
        user, password, act = User(new_user_id(), read_name(name), False), _password(), _act()
        account = Account(user, act.at, hash_password(password))
        await database.write_at_once(operating.add, act, account)
        return f"The password of {user.name} is {password}"

    _run(db, make)


@users.command
def reset_password(user: str, /, *, by_id: ById = False, db: Db = DEFAULT_DB) -> None:
    """Give a user, by name or id, a new random password.

    Their tokens, their email address and their link to a provider all go.
    """
    from turnhall.accounts.passwords import hash_password
    from turnhall.store import operating
    from turnhall.store.users.hosted import HOSTED

    async def reset(database: "Database", found: "User") -> str:
        if found.guest:
            fail(f"{found.name} is a guest, and has no password.")
        if found.id.startswith(HOSTED):
            fail(f"{found.name} logs in to the host application, and has no password here.")
        hashed = hash_password(password := _password())
        await database.write_at_once(operating.reset_password, _act(), found.id, hashed)
        return f"The password of {found.name} is now {password}"

    _change(db, user, reset, by_id=by_id)


@users.command
def ban(user: str, /, *, reason: Reason = "", by_id: ById = False, db: Db = DEFAULT_DB) -> None:
    """Ban a user, by name or id: they lose their tokens, seats and place on the leaderboards."""
    from turnhall.store import operating

    async def shut_out(database: "Database", found: "User") -> str:
        await database.write_at_once(operating.ban, _act(reason), found.id)
        return f"{found.name} is banned."

    _change(db, user, shut_out, by_id=by_id)


@users.command
def unban(user: str, /, *, by_id: ById = False, db: Db = DEFAULT_DB) -> None:
    """Let a banned user log in again."""
    from turnhall.store.moderation import sanctions

    async def let_in(database: "Database", found: "User") -> str:
        await database.write_at_once(lambda db: sanctions.lift(db, _act(), found.id, "ban"))
        return f"{found.name} can log in again."

    _change(db, user, let_in, by_id=by_id)


@users.command
def void(
    user: str, /, *, reason: Reason = "Cheating", by_id: ById = False, db: Db = DEFAULT_DB
) -> None:
    """Void a cheat's rated results, and give their opponents the points back."""
    from turnhall.store.moderation import voiding

    async def give_back(database: "Database", found: "User") -> str:
        count = await voiding.void(database, _act(reason), found.id, None)
        return f"Matches of {found.name} that are now void: {count}."

    _change(db, user, give_back, by_id=by_id)


@users.command
def promote(user: str, /, *, by_id: ById = False, db: Db = DEFAULT_DB) -> None:
    """Make a registered user a moderator."""
    from turnhall.store.moderation.acts import set_moderator

    async def name(database: "Database", found: "User") -> str:
        if found.guest:
            fail(f"{found.name} is a guest. A moderator needs an account.")
        await database.write_at_once(set_moderator, _act(), found.id, True)
        return f"{found.name} is a moderator. Their pages are at /moderation."

    _change(db, user, name, by_id=by_id)


@users.command
def demote(user: str, /, *, by_id: ById = False, db: Db = DEFAULT_DB) -> None:
    """Take a moderator's power away."""
    from turnhall.store.moderation.acts import set_moderator

    async def unname(database: "Database", found: "User") -> str:
        await database.write_at_once(set_moderator, _act(), found.id, False)
        return f"{found.name} is not a moderator."

    _change(db, user, unname, by_id=by_id)


@users.command
def reports(*, db: Db = DEFAULT_DB) -> None:
    """Print the open reports. Those of moderators are shown nowhere else."""
    import msgspec

    from turnhall.store.moderation.reports import listed

    async def show(database: "Database") -> str:
        found = await database.read(listed, None, True, None, None, _MOST_REPORTS)
        lines = (msgspec.json.encode(report).decode() for report in found)
        return "\n".join(lines) or "No report is open."

    _run(db, show)


def _password() -> str:
    return secrets.token_hex(8)


def _act(reason: str = "") -> "Act":
    from turnhall.protocol.moderation import MAX_REASON
    from turnhall.protocol.text import read_line
    from turnhall.store.moderation.acts import Act

    return Act(reason=reason.strip() and read_line(reason, "A reason", MAX_REASON))


def _change(
    db: str, user: str, change: Callable[["Database", "User"], Awaitable[str]], *, by_id: bool
) -> None:
    from turnhall.store.accounts import DatabaseAccounts

    async def find_and_change(database: "Database") -> str:
        found = await _find(DatabaseAccounts(database), user.strip(), by_id=by_id)
        return await change(database, found)

    _run(db, find_and_change)


def _run(db: str, work: Callable[["Database"], Coroutine[None, None, str]]) -> None:
    from turnhall.protocol.refusal import Refusal
    from turnhall.store.database import Database
    from turnhall.store.errors import StoreError

    try:
        with closing(Database(db, "tool")) as database:
            print(plain(asyncio.run(work(database))))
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
