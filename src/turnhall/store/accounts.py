"""Store users and their tokens.

A change to an account first locks its row, so changes to one account run one at a time.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, Row, bindparam, delete, insert, select, update
from sqlalchemy.exc import IntegrityError

from turnhall.accounts.accounts import Account, Caller, Token
from turnhall.accounts.guesses import KEPT_PLACES
from turnhall.language import tr
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.text import DELETED_NAME, fold
from turnhall.protocol.user import User
from turnhall.store.batching import BatchedLookup
from turnhall.store.database import Database
from turnhall.store.moderation import retention, sanctions
from turnhall.store.rows import chunks, user_of, users_by_id
from turnhall.store.schema import ratings, results, tokens, users
from turnhall.store.tokens import Uses, add_token, make_room_for_login, token_of, tokens_of
from turnhall.store.users import (
    changes,
    entries,
    inboxes,
    mails,
    names,
    pruning,
    restricted,
    studies,
    ties,
)
from turnhall.store.users.hosted import HOSTED
from turnhall.store.users.players import disown_matches, hand_over_matches, lock_users

# Made once, since every request with a token runs it, and making it costs more than running it.
_CALLERS = (
    select(tokens, users.c.banned, users.c.name, users.c.password_hash, users.c.bot)
    .join_from(tokens, users, users.c.id == tokens.c.user_id)
    .where(tokens.c.hash.in_(bindparam("hashes")), users.c.name_key.is_not(None))
)
_ADD_USER = insert(users)
_ERASED = {
    "name": DELETED_NAME,
    "name_key": None,
    "former_key": None,
    "password_hash": None,
    "places": None,
    "bot": False,
}


class DatabaseAccounts:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._write = database.write_at_once
        self._callers = BatchedLookup(database, _callers)
        self.uses = Uses(database)

    async def add(self, account: Account, token: Token) -> None:
        await self._write(store_account, account, token, None)

    async def register(self, account: Account, token: Token, asker: Token) -> None:
        await self._write(store_account, account, token, asker)

    async def by_id(self, user: str) -> Account | None:
        """The account with this id, or None if it is deleted.

        The id of a guest who has logged in gives the account that they joined.
        """
        found, _ = await self.by_id_and_name(user)
        return found[0] if found else None

    async def by_name(self, name: str) -> list[Account]:
        """The accounts that log in with this name: its holders, and any renamed from it."""

        def query(db: Connection) -> list[Account]:
            return [*_named(db, name), *map(_account, sanctions.formerly_named(db, fold(name)))]

        return await self._database.read(query)

    async def by_id_and_name(self, text: str) -> tuple[list[Account | None], list[Account]]:
        """Look a text up both as an id and as a name. A deleted user's id gives `[None]`."""

        def query(db: Connection) -> tuple[list[Account | None], list[Account]]:
            row = db.execute(select(users).where(users.c.id == text)).first()
            if row and row.heir:
                row = db.execute(select(users).where(users.c.id == row.heir)).one()
            return [_account(row) if row.name_key else None] if row else [], _named(db, text)

        return await self._database.read(query)

    async def caller(self, token_hash: bytes, now: float, agent: str) -> Caller | None:
        """Find who holds this token, and record a use of it. Refuses a banned user."""
        caller = await self._callers.get(token_hash)
        if isinstance(caller, Refusal):
            raise caller
        if caller is None or not await self._keep_from_pruning(caller, now):
            return None
        self.uses.note(caller.token, now, agent)
        return caller

    async def _keep_from_pruning(self, caller: Caller, now: float) -> bool:
        """Keep a returning guest from being pruned. Returns False if they already were."""
        if not pruning.seems_away(caller, now):
            return True
        if await self._database.read(pruning.has_played, caller.user.id):
            return True
        return await self._write(pruning.mark_present, [caller.token], now) > 0

    async def tokens(self, user: str) -> list[Token]:
        return [self.uses.applied_to(token) for token in await self._database.read(tokens_of, user)]

    async def add_login(self, token: Token, password_hash: str | None, place: str) -> None:
        def change(db: Connection) -> None:
            if open_login(db, token, self.uses.lately, place).password_hash != password_hash:
                raise Refusal("unauthorized", tr("The password has just been changed."))

        await self._write(change)

    async def add_program_token(self, token: Token, asker: Token, most: float) -> None:
        def change(db: Connection) -> None:
            lock_asker(db, asker)
            if sum(each.program for each in tokens_of(db, token.user)) >= most:
                message = tr("You can have up to {most} tokens for programs.", most=most)
                raise Refusal("rate_limited", message)
            add_token(db, token)
            _change(db, token.user, bot=True)

        await self._write(change)

    async def adopt(self, guest: Token, heir: str) -> None:
        """Give the matches of this token's guest to an account, and end the guest."""

        def change(db: Connection) -> None:
            lock_users(db, [guest.user, heir])
            _lock_user(db, heir)
            if lock_asker(db, guest).password_hash is not None:
                raise Refusal("forbidden", tr("This guest has just registered."))
            _change(db, guest.user, heir=heir, **_ERASED)
            db.execute(delete(tokens).where(tokens.c.user_id == guest.user))
            hand_over_matches(db, guest.user, heir)
            inboxes.hand_over(db, guest.user, heir)
            ties.hand_over(db, guest.user, heir)
            studies.hand_over(db, guest.user, heir)
            retention.hand_over(db, guest.user, heir)

        await self._write(change)

    async def revoke(self, user: str, token_id: str) -> bool:
        def change(db: Connection) -> bool:
            lock_users(db, [user])
            theirs = delete(tokens).where(tokens.c.user_id == user, tokens.c.id == token_id)
            if was_there := db.execute(theirs).rowcount > 0:
                changes.record(db, user)
            return was_there

        return await self._write(change)

    async def guests_of(self, realm: str) -> list[Caller]:
        """The guests who hold a token of this realm."""

        def query(db: Connection) -> list[Caller]:
            rows = db.execute(select(tokens).where(tokens.c.label == realm)).all()
            people = users_by_id(db, {row.user_id for row in rows})
            callers = [Caller(people[row.user_id], token_of(row)) for row in rows]
            return [caller for caller in callers if caller.user.guest]

        return await self._database.read(query)

    async def forget(self, token: Token) -> None:
        """Delete a token that no connection uses. No server needs to hear of that."""
        statement = delete(tokens).where(tokens.c.hash == token.hash)
        await self._write(lambda db: db.execute(statement))

    async def set_password(self, user: str, password_hash: str, asker: Token) -> None:
        """Set a password, and revoke every token but the asker's."""

        def change(db: Connection) -> None:
            lock_asker(db, asker)
            replace_password(db, user, password_hash, kept=asker.id)

        await self._write(change)

    async def delete(self, user: str) -> None:
        """Erase an account. Its row stays, with no name, since opponents' histories point to it."""

        def change(db: Connection) -> None:
            lock_users(db, [user, *db.scalars(select(users.c.id).where(users.c.heir == user))])
            _change(db, user, **_ERASED)
            mails.forget(db, user)
            db.execute(update(users).where(users.c.heir == user).values(heir=None))
            ties.forget(db, [user])
            entries.erase(db, user)
            studies.erase(db, user)
            retention.erase(db, user)
            if user.startswith(HOSTED):
                disown_matches(db, user)
            inboxes.erase(db, [user])
            for table in (tokens, ratings, results):
                db.execute(delete(table).where(table.c.user_id == user))

        await self._write(change)


def store_account(
    db: Connection, account: Account, token: Token | None, guest: Token | None
) -> None:
    """Store a new user with any first token, or make a guest into this account."""
    if guest is None:
        more = {"id": account.user.id, "banned": False, "created": account.created}
        _take_name(db, _ADD_USER, account, more, token)
        return
    if lock_asker(db, guest).password_hash is not None:
        raise Refusal("forbidden", tr("This guest has already registered."))
    _take_name(db, update(users).where(users.c.id == guest.user), account, {}, token)
    changes.record(db, guest.user)


def open_login(
    db: Connection, token: Token, lately: Mapping[bytes, float], place: str | None = None
) -> Row[*tuple[Any, ...]]:
    """Store a login, and return its user's row. `place` is where it knew the password from."""
    row = _lock_user(db, token.user)
    if row.banned:
        raise restricted.ban_refusal(db, row.id)
    if place:
        places = list(dict.fromkeys([place, *_account(row).places]))[:KEPT_PLACES]
        db.execute(update(users).where(users.c.id == row.id).values(places=" ".join(places)))
    make_room_for_login(db, token.user, lately)
    add_token(db, token)
    return row


def replace_password(db: Connection, user: str, password_hash: str, *, kept: str) -> None:
    """Set a locked user's password. Their links end, and all their tokens but the one `kept`."""
    _change(db, user, password_hash=password_hash)
    db.execute(delete(tokens).where(tokens.c.user_id == user, tokens.c.id != kept))
    mails.password_changed(db, user)


def _callers(db: Connection, hashes: Sequence[bytes]) -> dict[bytes, Caller | Refusal]:
    callers: dict[bytes, Caller | Refusal] = {}
    for some in chunks(hashes):
        for row in db.execute(_CALLERS, {"hashes": some}).all():
            token = token_of(row)
            banned, name, password_hash, bot = row[-4:]
            user = User(token.user, name, guest=password_hash is None, bot=bot)
            callers[token.hash] = (
                restricted.ban_refusal(db, user.id) if banned else Caller(user, token)
            )
    return callers


def _account(row: Row[*tuple[Any, ...]]) -> Account:
    places = tuple((row.places or "").split())
    return Account(user_of(row), row.created, row.password_hash, row.banned, places)


def _named(db: Connection, name: str) -> list[Account]:
    return [_account(row) for row in names.holders(db, name)]


def _lock_user(db: Connection, user: str) -> Row[*tuple[Any, ...]]:
    row = lock_users(db, [user]).get(user)
    if row is None or row.name_key is None:
        raise Refusal("unauthorized", tr("This account has just been deleted."))
    return row


def lock_asker(db: Connection, token: Token) -> Row[*tuple[Any, ...]]:
    """Lock the caller's row, and refuse if their token was revoked since the request began."""
    row = _lock_user(db, token.user)
    # A host's user is vouched for, and has no stored token.
    is_revoked = token.hash and not db.scalar(
        select(tokens.c.id).where(tokens.c.hash == token.hash)
    )
    if is_revoked or row.banned:
        raise Refusal("unauthorized", tr("That token has been revoked."))
    return row


def _take_name(
    db: Connection, statement: Any, account: Account, more: dict[str, Any], token: Token | None
) -> None:
    user = account.user
    row = {
        "password_hash": account.password_hash,
        "places": " ".join(account.places) or None,
        "bot": user.bot,
    }
    try:
        named = names.claim(db, user.name, user.id, account.created)
        if named is None:
            raise names.taken()
        db.execute(statement, row | named | more)
    except IntegrityError:
        raise names.taken() from None
    if token:
        add_token(db, token)


def _change(db: Connection, user: str, **values: Any) -> None:
    """Change an account, and record that for the running server."""
    db.execute(update(users).where(users.c.id == user).values(values))
    changes.record(db, user)
