"""Email addresses, and the links that are mailed to them."""

import re

from turnhall.accounts.accounts import Token
from turnhall.accounts.addresses import read_address
from turnhall.accounts.guesses import place_of
from turnhall.accounts.links import hash_secret
from turnhall.language import tr
from turnhall.protocol.commands import Request
from turnhall.protocol.limits import MAILS
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.replies import Session
from turnhall.server.api.entering import bring_guest, require_own_account
from turnhall.server.api.operation import Call, Done, operation
from turnhall.server.signin.mailer import Mailer
from turnhall.store import emails
from turnhall.store.users.sign_in import SignIn, sign_in_of


class GetSignIn(Request, tag="sign_in"):
    """Your ways to sign in: your email address, and whether you have a password or a provider."""


class SetEmail(Request, kw_only=True):
    """Have a link mailed to an address. It becomes yours once the link is used."""

    email: str
    password: str = ""
    language: str | None = None


class RemoveEmail(Request, kw_only=True):
    """Remove your address, and any that you have yet to confirm."""

    password: str = ""


class SetReminders(Request, kw_only=True):
    """Choose whether you get a mail when a slow clock of yours runs low."""

    reminders: bool
    language: str | None = None


class ConfirmEmail(Request, kw_only=True):
    """Use the link that confirms an address."""

    link: str


class ForgotPassword(Request, kw_only=True):
    """Have a link mailed to an address, if an account has it. The reply does not say."""

    email: str
    language: str | None = None


class ResetPassword(Request, kw_only=True):
    """Use a mailed link to set a password and log in. Every other token is revoked."""

    link: str
    new_password: str
    keep_matches: bool = True


@operation("GET", "/api/me/sign_in")
async def sign_in(call: Call, request: GetSignIn) -> SignIn:
    return await call.site.database.read(sign_in_of, call.user.id, call.hall.wall())


@operation("POST", "/api/me/email")
async def set_email(call: Call, request: SetEmail) -> Done:
    require_own_account(call)
    address, language = read_new_email(call, request.email, request.language)
    await call.site.accounts.confirm(call.me, request.password, call.address)
    await mail_confirmation(call, call.me.token, address, language)
    return Done()


@operation("POST", "/api/me/email/remove")
async def remove_email(call: Call, request: RemoveEmail) -> Done:
    require_own_account(call)
    await call.site.accounts.confirm(call.me, request.password, call.address)
    await call.site.database.write_at_once(emails.remove, call.me.token, call.hall.wall())
    _wake(call)
    return Done()


@operation("POST", "/api/me/reminders")
async def set_reminders(call: Call, request: SetReminders) -> Done:
    asked = call.user.id, request.reminders, _read_language(request.language)
    await call.site.database.write_at_once(emails.set_reminders, *asked)
    return Done()


@operation("POST", "/api/confirm_email")
async def confirm_email(call: Call, request: ConfirmEmail) -> Done:
    database, link, now = call.site.database, hash_secret(request.link), call.hall.wall()
    await database.read(emails.find_link, "confirm", link, now)
    await database.write_at_once(emails.confirm, link, now)
    _wake(call)
    return Done()


@operation("POST", "/api/forgot_password")
async def forgot_password(call: Call, request: ForgotPassword) -> Done:
    mailer = require_mailer(call)
    address, language = read_address(request.email), _read_language(request.language)
    call.site.limits.spend(MAILS, call.address)
    await call.site.database.write_at_once(
        emails.ask_for_reset, address, language, call.hall.wall()
    )
    mailer.wake()
    return Done()


@operation("POST", "/api/reset_password")
async def reset_password(call: Call, request: ResetPassword) -> Session:
    site, link = call.site, hash_secret(request.link)
    user = (await site.database.read(emails.find_link, "reset", link, call.hall.wall())).user
    hashed = await site.accounts.hash_new_password(request.new_password, call.address)
    secret, login = site.accounts.new_token(user.id, call.agent)
    place = place_of(user.id, call.address)
    await site.database.write_at_once(emails.reset_password, link, hashed, login, place)
    session = Session(secret, user)
    if request.keep_matches:
        await bring_guest(call, session)
    await site.connections.catch_up(user.id)
    return session


def require_mailer(call: Call) -> Mailer:
    if call.site.mailer is None:
        raise Refusal("not_found", tr("This site sends no mail. Ask its owner for help."))
    return call.site.mailer


def read_new_email(call: Call, email: str, language: str | None) -> tuple[str, str]:
    """Check a request to add an address. Returns the address, and the language of its mail."""
    require_mailer(call)
    read = read_address(email), _read_language(language) or "en"
    call.site.limits.spend(MAILS, call.address)
    return read


async def mail_confirmation(call: Call, asker: Token, address: str, language: str) -> None:
    site = call.site
    asked = asker, address, language, call.hall.wall(), site.limits.enabled
    await site.database.write_at_once(emails.ask_to_confirm, *asked)
    _wake(call)


def _wake(call: Call) -> None:
    if call.site.mailer:
        call.site.mailer.wake()


def _read_language(language: str | None) -> str | None:
    tag = (language or "").strip()
    if tag and not re.fullmatch(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]{1,8}){0,3}", tag):
        raise Refusal("bad_request", tr("A language is a tag such as fr or zh-Hans."))
    return tag or None
