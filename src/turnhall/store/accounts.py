"""Users and their tokens."""

from typing import Any

from msgspec.structs import replace
from sqlalchemy import ColumnElement, Connection, Row, bindparam, delete, insert, select, update
from sqlalchemy.exc import IntegrityError

from turnhall.hall.accounts import Account, Caller, Token
from turnhall.hall.refusal import Refusal
from turnhall.hall.text import DELETED_NAME, fold, tidy
from turnhall.hall.user import User
from turnhall.store.database import Database
from turnhall.store.hosted import HOSTED, disown_matches
from turnhall.store.rows import user_of, users_by_id
from turnhall.store.schema import notices, ratings, results, tokens, users

_ACTIVE = ~users.c.banned & users.c.name_key.is_not(None)
# Made once, since every request with a token runs it, and making it costs more than running it.
_CALLER = (
    select(tokens, users.c.name, users.c.password_hash, users.c.bot)
    .join_from(tokens, users, users.c.id == tokens.c.user_id)
    .where(tokens.c.hash == bindparam("hash"), _ACTIVE)
)
_ADD_USER, _ADD_TOKEN = insert(users), insert(tokens)


class DatabaseAccounts:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, account: Account, token: Token) -> None:
        user = account.user
        row = {
            "id": user.id,
            "name": user.name,
            "name_key": fold(user.name),
            "password_hash": account.password_hash,
            "bot": user.bot,
            "banned": False,
            "created": account.created,
        }
        await self._database.write(_take_name, _ADD_USER, row, token)

    async def register(self, user: User, password_hash: str, token: Token) -> None:
        def change(db: Connection) -> None:
            still_guest = _is_active(user.id) & users.c.password_hash.is_(None)
            if db.scalar(select(users.c.id).where(still_guest)) is None:
                raise Refusal("forbidden", "This guest has already registered, or has gone.")
            statement = update(users).where(users.c.id == user.id)
            row = {"name": user.name, "name_key": fold(user.name), "password_hash": password_hash}
            _take_name(db, statement, row, token)
            _change(db, user.id, bot=user.bot)

        await self._database.write(change)

    async def by_id(self, user: str) -> Account | None:
        return await self._database.read(_account, users.c.id == user)

    async def by_name(self, name: str) -> list[Account]:
        """The one account with this name. Of several, the one spelled just so, or else all."""
        return await self._database.read(_named, name)

    async def caller(self, token_hash: bytes) -> Caller | None:
        def query(db: Connection) -> Caller | None:
            row = db.execute(_CALLER, {"hash": token_hash}).first()
            # The row's `id` is the token's.
            return Caller(replace(user_of(row), id=row.user_id), _token(row)) if row else None

        return await self._database.read(query)

    async def tokens(self, user: str) -> list[Token]:
        query = select(tokens).where(tokens.c.user_id == user).order_by(tokens.c.created)
        return await self._database.read(lambda db: [_token(row) for row in db.execute(query)])

    async def add_token(self, token: Token, password_hash: str | None) -> bool:
        """Unless the password that was checked for it has been changed meanwhile."""

        def change(db: Connection) -> bool:
            account = _account(db, _is_active(token.user))
            if account is None or password_hash not in (None, account.password_hash):
                return False
            _add_token(db, token)
            if token.program:
                _change(db, token.user, bot=True)
            return True

        return await self._database.write(change)

    async def revoke(self, user: str, token_id: str) -> bool:
        def change(db: Connection) -> bool:
            _change(db, user)
            gone = db.execute(
                delete(tokens).where(tokens.c.user_id == user, tokens.c.id == token_id)
            )
            return gone.rowcount > 0

        return await self._database.write(change)

    async def guests_of(self, realm: str) -> list[Caller]:
        """The guests who hold a token of this realm."""

        def query(db: Connection) -> list[Caller]:
            rows = db.execute(select(tokens).where(tokens.c.label == realm)).all()
            people = users_by_id(db, {row.user_id for row in rows})
            callers = [Caller(people[row.user_id], _token(row)) for row in rows]
            return [caller for caller in callers if caller.user.guest]

        return await self._database.read(query)

    async def forget(self, token: Token) -> None:
        """Drop a token that no session holds, so that none needs a notice."""
        statement = delete(tokens).where(tokens.c.hash == token.hash)
        await self._database.write(lambda db: db.execute(statement))

    async def set_password(self, user: str, password_hash: str, keep: str | None) -> None:
        def change(db: Connection) -> None:
            _change(db, user, password_hash=password_hash)
            db.execute(delete(tokens).where(tokens.c.user_id == user, tokens.c.id != (keep or "")))

        await self._database.write(change)

    async def set_banned(self, user: str, *, banned: bool) -> None:
        def change(db: Connection) -> None:
            _change(db, user, banned=banned)
            db.execute(update(ratings).where(ratings.c.user_id == user).values(listed=not banned))
            if banned:
                db.execute(delete(tokens).where(tokens.c.user_id == user))

        await self._database.write(change)

    async def delete(self, user: str) -> None:
        """The row stays, with no name, since opponents' histories point to it."""

        def change(db: Connection) -> None:
            _change(db, user, name=DELETED_NAME, name_key=None, password_hash=None, bot=False)
            if user.startswith(HOSTED):
                disown_matches(db, user)
            for table in (tokens, ratings, results):
                db.execute(delete(table).where(table.c.user_id == user))

        await self._database.write(change)


def _is_active(user: str) -> ColumnElement[bool]:
    return (users.c.id == user) & _ACTIVE


def _account(db: Connection, which: ColumnElement[bool]) -> Account | None:
    row = db.execute(select(users).where(which, users.c.name_key.is_not(None))).first()
    return Account(user_of(row), row.created, row.password_hash, row.banned) if row else None


def _named(db: Connection, name: str) -> list[Account]:
    query = select(users).where(users.c.name_key == fold(name)).order_by(users.c.namesake)
    found = [Account(user_of(r), r.created, r.password_hash, r.banned) for r in db.execute(query)]
    return [account for account in found if account.user.name == tidy(name)] or found


def _token(row: Row[*tuple[Any, ...]]) -> Token:
    return Token(row.id, row.hash, row.user_id, row.label, row.program, row.created)


def _add_token(db: Connection, token: Token) -> None:
    row = {
        "hash": token.hash,
        "id": token.id,
        "user_id": token.user,
        "label": token.label,
        "program": token.program,
        "created": token.created,
    }
    db.execute(_ADD_TOKEN, row)


def _take_name(db: Connection, statement: Any, row: dict[str, Any], token: Token) -> None:
    try:
        db.execute(statement, row)
    except IntegrityError:
        raise Refusal(
            "name_taken", "That name is taken. Names count as the same whatever their letter case."
        ) from None
    _add_token(db, token)


def _change(db: Connection, user: str, **values: Any) -> None:
    """Change an account, and leave a notice for the running server."""
    if values:
        db.execute(update(users).where(users.c.id == user).values(values))
    db.execute(insert(notices).values(user_id=user))
