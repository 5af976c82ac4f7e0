"""Guests, registered users and the tokens that prove who they are."""

import secrets
from collections.abc import Callable
from hashlib import sha256
from typing import Protocol

from msgspec import Struct

from turnhall.hall import limits
from turnhall.hall.limits import Limits
from turnhall.hall.passwords import hash_password, is_password
from turnhall.hall.refusal import Refusal
from turnhall.hall.text import fold, random_code, read_line, read_name
from turnhall.hall.user import User


class Account(Struct, frozen=True):
    user: User
    created: float
    password_hash: str | None = None
    banned: bool = False


class Token(Struct, frozen=True):
    """What is kept of a token. The token itself is shown once, and only its hash is stored."""

    id: str
    hash: bytes
    user: str
    label: str
    program: bool
    created: float


class Caller(Struct, frozen=True):
    """Who is asking, and with which token."""

    user: User
    token: Token
    # Set by the gateway that the request came through. No client can say it.
    gateway: str | None = None


class Session(Struct, frozen=True):
    token: str
    user: User


class AccountStore(Protocol):
    """Each method is one transaction. Those that take a name raise `name_taken`."""

    async def add(self, account: Account, token: Token) -> None: ...
    async def register(self, user: User, password_hash: str, token: Token) -> None: ...
    async def by_id(self, user: str) -> Account | None: ...
    async def by_name(self, name: str) -> list[Account]: ...
    async def caller(self, token_hash: bytes) -> Caller | None: ...
    async def tokens(self, user: str) -> list[Token]: ...
    async def add_token(self, token: Token, password_hash: str | None) -> bool: ...
    async def revoke(self, user: str, token_id: str) -> bool: ...
    async def set_password(self, user: str, password_hash: str, keep: str | None) -> None: ...
    async def delete(self, user: str) -> None: ...


class Accounts:
    """Tokens made in a `realm` are labelled with it, and are good nowhere else."""

    def __init__(
        self, store: AccountStore, limits: Limits, wall: Callable[[], float], realm: str = ""
    ) -> None:
        self._store = store
        self._limits = limits
        self._wall = wall
        self._realm = realm

    def within(self, realm: str) -> "Accounts":
        """The same users, with tokens of their own."""
        return Accounts(self._store, self._limits, self._wall, realm)

    async def identify(self, token: str) -> Caller:
        caller = await self._store.caller(_hash(token, self._realm))
        if caller is None:
            raise Refusal("unauthorized", "That token is wrong, or has been revoked.")
        return caller

    async def new_guest(self, name: str | None, address: str) -> Session:
        chosen = None if name is None else read_name(name)
        self._limits.spend(limits.NEW_USERS, address)
        while True:
            user = User(_new_id(), chosen or f"Guest {random_code(6)}")
            secret, token = self._new_token(user.id)
            try:
                await self._store.add(Account(user, self._wall()), token)
            except Refusal as refusal:
                if chosen or refusal.code != "name_taken":
                    raise
            else:
                return Session(secret, user)

    async def register(
        self, caller: Caller | None, name: str, password: str, address: str, *, bot: bool
    ) -> Session:
        """A guest keeps their id, and with it their tables and history."""
        name = read_name(name)
        self._limits.spend(limits.NEW_USERS, address)
        hashed = await hash_password(password)
        guest = caller.user if caller and caller.user.guest else None
        user = User(guest.id if guest else _new_id(), name, guest=False, bot=bot)
        secret, token = self._new_token(user.id)
        if guest:
            await self._store.register(user, hashed, token)
        else:
            await self._store.add(Account(user, self._wall(), hashed), token)
        return Session(secret, user)

    async def log_in(self, name: str, password: str, address: str) -> Session:
        named = await self._store.by_name(name[:256])
        account = await self._check(next(iter(named), None), name, password, address)
        if account.banned:
            raise Refusal("forbidden", "This account has been banned.")
        secret, token = self._new_token(account.user.id)
        if not await self._store.add_token(token, account.password_hash):
            raise Refusal("unauthorized", "The password has just been changed.")
        return Session(secret, account.user)

    async def change_password(self, caller: Caller, old: str, new: str, address: str) -> None:
        await self._confirm(caller, old, address)
        await self._store.set_password(caller.user.id, await hash_password(new), caller.token.id)

    async def new_program_token(self, caller: Caller, label: str) -> tuple[str, Token]:
        user = caller.user
        if user.guest or caller.token.program:
            raise Refusal("forbidden", "Log in with a password to make a token for a program.")
        programs = [token for token in await self._store.tokens(user.id) if token.program]
        self._limits.cap(len(programs), limits.TOKENS_PER_USER, "tokens for programs")
        secret, token = self._new_token(user.id, read_line(label, "A label", 60))
        await self._store.add_token(token, None)
        return secret, token

    async def delete(self, caller: Caller, password: str, address: str) -> None:
        if not caller.user.guest:
            await self._confirm(caller, password, address)
        await self._store.delete(caller.user.id)

    async def _confirm(self, caller: Caller, password: str, address: str) -> None:
        if caller.user.guest:
            raise Refusal("forbidden", "A guest has no password. Register first.")
        await self._check(
            await self._store.by_id(caller.user.id), caller.user.name, password, address
        )

    async def _check(
        self, account: Account | None, name: str, password: str, address: str
    ) -> Account:
        """Each guess is paid for beforehand, so that many sent at once are slowed too."""
        key = fold(name[:256])
        budgets = (
            (limits.GUESSES, (key, address)),
            (limits.GUESSES_BY_ADDRESS, address),
            (limits.GUESSES_AT_NAME, key),
        )
        for rate, who in budgets:
            self._limits.spend(rate, who)
        if account is None or not await is_password(password, account.password_hash):
            raise Refusal("unauthorized", "The name or the password is wrong.")
        for rate, who in budgets:
            self._limits.refund(rate, who)
        return account

    def _new_token(self, user: str, program: str | None = None) -> tuple[str, Token]:
        secret = secrets.token_hex(32)
        hashed, label = _hash(secret, self._realm), program or self._realm or "Login"
        return secret, Token(_new_id(), hashed, user, label, bool(program), self._wall())


def _new_id() -> str:
    return random_code(14).lower()


def _hash(token: str, realm: str) -> bytes:
    """A fast hash is enough for 256 random bits."""
    # No text encodes to the byte FF, so a realm cannot be typed in front of a token.
    prefix = realm.encode() + b"\xff" if realm else b""
    return sha256(prefix + token.strip().encode(errors="replace")).digest()
