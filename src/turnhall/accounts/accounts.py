"""Guests, registered users and the tokens that prove who they are."""

import copy
import math
import secrets
from collections.abc import Callable
from hashlib import sha256
from typing import Protocol

from msgspec import Struct

from turnhall.accounts.guesses import guessing, place_of
from turnhall.accounts.passwords import (
    NO_PASSWORD,
    HashQueue,
    check_length,
    hash_password,
    is_password,
)
from turnhall.language import tr
from turnhall.limits.limiter import Limits
from turnhall.protocol.limits import NEW_USERS, TOKENS_PER_USER
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.replies import Session
from turnhall.protocol.text import fold, guest_name, new_user_id, read_line, read_name
from turnhall.protocol.user import User

# One more ends the one that was used least recently. Programs' tokens are counted apart.
LOGINS_PER_USER = 50
# How long a new login stands in for the password of an account that has none.
FRESH_SECONDS = 600
_LONGEST_AGENT = 256


class Account(Struct, frozen=True):
    user: User
    created: float
    password_hash: str | None = None
    banned: bool = False
    # Where the right password has lately come from, as `place_of` gives it.
    places: tuple[str, ...] = ()


class Token(Struct, frozen=True):
    """What is kept of a token. The token itself is shown once, and only its hash is stored."""

    id: str
    hash: bytes
    user: str
    label: str
    program: bool
    created: float
    used: float = 0
    # The first User-Agent that was seen with it.
    agent: str = ""


class Caller(Struct, frozen=True):
    """Who is asking, and with which token."""

    user: User
    token: Token
    # Set by the gateway that the request came through. No client can say it.
    gateway: str | None = None


class AccountStore(Protocol):
    """The storage that accounts need.

    Each method is one transaction. Those that take a name raise `name_taken`.
    """

    async def add(self, account: Account, token: Token) -> None: ...
    async def register(self, account: Account, token: Token, asker: Token) -> None: ...
    async def by_id(self, user: str) -> Account | None: ...
    async def by_name(self, name: str) -> list[Account]: ...
    async def caller(self, token_hash: bytes, now: float, agent: str) -> Caller | None: ...
    async def add_login(self, token: Token, password_hash: str | None, place: str) -> None: ...
    async def add_program_token(self, token: Token, asker: Token, most: float) -> None: ...
    async def set_password(self, user: str, password_hash: str, asker: Token) -> None: ...
    async def delete(self, user: str) -> None: ...


class Accounts:
    """Makes users, and gives out and checks their tokens.

    Tokens made `within` a realm are labelled with it, and are valid nowhere else.
    """

    def __init__(
        self,
        store: AccountStore,
        limits: Limits,
        wall: Callable[[], float],
        *,
        has_guests: bool,
        has_registration: bool,
    ) -> None:
        self._has_guests = has_guests
        self._has_registration = has_registration
        self._store = store
        self._limits = limits
        self._wall = wall
        self._hashes = HashQueue(limits)
        self._realm = ""

    def within(self, realm: str) -> "Accounts":
        """These same accounts, with tokens that are valid only in this realm."""
        accounts = copy.copy(self)
        accounts._realm = realm
        return accounts

    async def identify(self, token: str, agent: str = "") -> Caller:
        hashed = _hash(token, self._realm)
        caller = await self._store.caller(hashed, self._wall(), agent[:_LONGEST_AGENT])
        if caller is None:
            raise Refusal("unauthorized", tr("That token is wrong, or has been revoked."))
        return caller

    async def new_guest(self, name: str | None, address: str, agent: str = "") -> Session:
        if not self._has_guests:
            raise Refusal("forbidden", tr("This site has no guests. Log in to play."))
        chosen = None if name is None else read_name(name)
        self._limits.spend(NEW_USERS, address)
        while True:
            user = User(new_user_id(), chosen or guest_name())
            secret, token = self.new_token(user.id, agent)
            try:
                await self._store.add(Account(user, self._wall()), token)
            except Refusal as refusal:
                if chosen or refusal.code != "name_taken":
                    raise
            else:
                return Session(secret, user)

    def check_registration(self) -> None:
        if not self._has_registration:
            raise Refusal(
                "forbidden", tr("Registration is closed. Ask the site's owner for an account.")
            )

    async def register(
        self,
        caller: Caller | None,
        name: str,
        password: str,
        address: str,
        agent: str = "",
        *,
        bot: bool,
    ) -> Session:
        """Make an account. A guest keeps their id, and with it their tables and history."""
        self.check_registration()
        name = read_name(name)
        check_length(password)
        self._limits.spend(NEW_USERS, address)
        hashed = await self._hashes.run(address, hash_password, password)
        guest = caller if caller and caller.user.guest else None
        user = User(guest.user.id if guest else new_user_id(), name, guest=False, bot=bot)
        account = Account(user, self._wall(), hashed, places=(place_of(user.id, address),))
        secret, token = self.new_token(user.id, agent)
        if guest:
            await self._store.register(account, token, guest.token)
        else:
            await self._store.add(account, token)
        return Session(secret, user)

    async def log_in(self, name: str, password: str, address: str, agent: str = "") -> Session:
        name = name[:256]
        named = await self._store.by_name(name)
        # Two namesakes may have one password, and then the nearer spelling is meant.
        named.sort(key=lambda account: account.user.name.lower() != name.strip().lower())
        is_known = any(place_of(account.user.id, address) in account.places for account in named)
        with guessing(self._limits, fold(name), address, is_known=is_known):
            wrong = tr("The name or the password is wrong.")
            account = await self._owner_of(password, named, address, wrong)
        secret, token = self.new_token(account.user.id, agent)
        await self._store.add_login(token, account.password_hash, place_of(token.user, address))
        return Session(secret, account.user)

    async def change_password(self, caller: Caller, old: str, new: str, address: str) -> None:
        check_length(new)
        await self.confirm(caller, old, address)
        hashed = await self.hash_new_password(new, address)
        await self._store.set_password(caller.user.id, hashed, caller.token)

    async def hash_new_password(self, password: str, address: str) -> str:
        check_length(password)
        return await self._hashes.run(address, hash_password, password)

    async def new_program_token(self, caller: Caller, label: str) -> tuple[str, Token]:
        if caller.user.guest or caller.token.program:
            raise Refusal("forbidden", tr("Log in to an account to make a token for a program."))
        secret, token = self.new_token(caller.user.id, "", read_line(label, "A label", 60))
        most = TOKENS_PER_USER if self._limits.enabled else math.inf
        await self._store.add_program_token(token, caller.token, most)
        return secret, token

    async def delete(self, caller: Caller, password: str, address: str) -> None:
        if not caller.user.guest:
            await self.confirm(caller, password, address)
        await self._store.delete(caller.user.id)

    def is_fresh(self, token: Token) -> bool:
        return not token.program and self._wall() - token.created < FRESH_SECONDS

    async def confirm(self, caller: Caller, password: str, address: str) -> None:
        """Check that the caller owns the account: by its password, or with none, by a new login."""
        if caller.user.guest:
            raise Refusal("forbidden", tr("A guest has no password. Register first."))
        account = await self._store.by_id(caller.user.id)
        if account and account.password_hash == NO_PASSWORD:
            if self.is_fresh(caller.token):
                return
            raise Refusal("unauthorized", tr("Sign in again first, to show that it is you."))
        with guessing(self._limits, fold(caller.user.name), address, is_known=True):
            wrong = tr("The password is wrong.")
            await self._owner_of(password, [account] if account else [], address, wrong)

    async def _owner_of(
        self, password: str, among: list[Account], address: str, wrong: str
    ) -> Account:
        for account in among:
            if await self._hashes.run(address, is_password, password, account.password_hash):
                return account
        raise Refusal("unauthorized", wrong)

    def new_token(self, user: str, agent: str, program: str | None = None) -> tuple[str, Token]:
        """Make a token, and what is to be stored of it."""
        secret, now = secrets.token_hex(32), self._wall()
        hashed, label = _hash(secret, self._realm), program or self._realm or "Login"
        agent = agent[:_LONGEST_AGENT]
        return secret, Token(new_user_id(), hashed, user, label, bool(program), now, now, agent)


def _hash(token: str, realm: str) -> bytes:
    """Hash a token for storing. A fast hash is enough for 256 random bits."""
    # No text encodes to the byte FF, so a realm cannot be typed in front of a token.
    prefix = realm.encode() + b"\xff" if realm else b""
    return sha256(prefix + token.strip().encode(errors="replace")).digest()
