"""Guests, accounts and tokens."""

import asyncio
from contextlib import suppress

from msgspec import Struct

from turnhall.accounts.accounts import Token
from turnhall.language import tr
from turnhall.protocol.commands import Request
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.replies import Session
from turnhall.protocol.text import DELETED_NAME
from turnhall.protocol.user import User
from turnhall.server.api.devices import device_name
from turnhall.server.api.emails import mail_confirmation, read_new_email
from turnhall.server.api.entering import (
    bring_guest,
    check_fresh_start,
    is_hosted,
    require_own_account,
)
from turnhall.server.api.operation import Call, Done, operation
from turnhall.server.api.renaming import follow_up
from turnhall.store.users.changes import AccountChange


class Guest(Request, kw_only=True):
    """Become a guest, with no sign-up."""

    name: str | None = None


class Credentials(Request, kw_only=True):
    name: str
    password: str


class Login(Credentials, kw_only=True):
    """Get a token for a name and password. A guest's matches and seats come along."""

    keep_matches: bool = True


class Register(Credentials, kw_only=True):
    """Make an account. A guest who does so keeps their history."""

    bot: bool = False
    email: str = ""
    language: str | None = None


class Logout(Request):
    """Revoke the token in use. A guest also gives up their seats and their name."""


class ChangePassword(Request, kw_only=True):
    """Change your password, and revoke every other token."""

    password: str = ""
    new_password: str


class DeleteAccount(Request, kw_only=True):
    """Erase your name, ratings, history and chat, and give up your seats."""

    password: str = ""


class ListTokens(Request, tag="tokens"):
    """Your logins, and your programs' tokens."""


class NewToken(Request, kw_only=True):
    """Make a token for a program, which labels your account as a bot."""

    label: str = "Program"


class RevokeToken(Request, kw_only=True):
    """Revoke one of your tokens."""

    token_id: str


class TokenInfo(Struct):
    id: str
    label: str
    program: bool
    created: float
    current: bool
    device: str | None
    used: float


class IssuedToken(Struct):
    id: str
    token: str


@operation("POST", "/api/guests")
async def guest(call: Call, request: Guest) -> Session:
    check_fresh_start(call)
    return await call.site.accounts.new_guest(request.name, call.address, call.agent)


@operation("POST", "/api/users")
async def register(call: Call, request: Register) -> Session:
    if call.caller and not call.user.guest:
        check_fresh_start(call)
    email = read_new_email(call, request.email, request.language) if request.email.strip() else None
    session = await call.site.accounts.register(
        call.caller, request.name, request.password, call.address, call.agent, bot=request.bot
    )
    if email:
        # The account stands, even if this fails, and its page offers to add the address.
        with suppress(Refusal):
            owner = await call.site.accounts.identify(session.token)
            await mail_confirmation(call, owner.token, *email)
    await call.site.connections.catch_up(session.user.id)
    return session


@operation("POST", "/api/logins")
async def login(call: Call, request: Login) -> Session:
    site = call.site
    session = await site.accounts.log_in(request.name, request.password, call.address, call.agent)
    if request.keep_matches:
        await bring_guest(call, session)
    return session


@operation("DELETE", "/api/logins")
async def logout(call: Call, request: Logout) -> Done:
    if is_hosted(call):
        raise Refusal("forbidden", tr("Log out where you logged in."))
    return await revoke_token(call, RevokeToken(token_id=call.me.token.id))


@operation("POST", "/api/me/password")
async def change_password(call: Call, request: ChangePassword) -> Done:
    require_own_account(call)
    accounts = call.site.accounts
    await accounts.change_password(call.me, request.password, request.new_password, call.address)
    await call.site.connections.catch_up(call.user.id)
    return Done()


@operation("POST", "/api/me/delete")
async def delete_account(call: Call, request: DeleteAccount) -> Done:
    if call.user.guest:
        check_fresh_start(call)
    if is_hosted(call):
        await call.site.users.delete(call.user.id)
        # Their next request admits them afresh, and the store then no longer says "deleted".
        gone = User(call.user.id, DELETED_NAME)
        await follow_up(
            call, AccountChange(gone, banned=False, deleted=True, token_ids=frozenset())
        )
    else:
        await call.site.accounts.delete(call.me, request.password, call.address)
    await call.site.connections.catch_up(call.user.id)
    return Done()


@operation("GET", "/api/me/tokens")
async def tokens(call: Call, request: ListTokens) -> list[TokenInfo]:
    def describe(token: Token) -> TokenInfo:
        is_current, device = token.id == call.me.token.id, device_name(token.agent)
        return TokenInfo(
            token.id, token.label, token.program, token.created, is_current, device, token.used
        )

    held = await call.site.users.tokens(call.user.id)
    return await asyncio.to_thread(lambda: [describe(token) for token in held])


@operation("POST", "/api/me/tokens")
async def new_token(call: Call, request: NewToken) -> IssuedToken:
    secret, token = await call.site.accounts.new_program_token(call.me, request.label)
    await call.site.connections.catch_up(call.user.id)
    return IssuedToken(token.id, secret)


@operation("DELETE", "/api/me/tokens/{token_id}")
async def revoke_token(call: Call, request: RevokeToken) -> Done:
    if call.user.guest:
        check_fresh_start(call)
    if not await call.site.users.revoke(call.user.id, request.token_id):
        raise Refusal("not_found", tr("You have no such token."))
    await call.site.connections.catch_up(call.user.id)
    return Done()
