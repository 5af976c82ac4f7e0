"""Signing in with an OpenID Connect provider. `pages/oidc.py` takes the browser back from it."""

from typing import TYPE_CHECKING
from urllib.parse import quote

from msgspec import Struct

from turnhall.accounts.accounts import Account
from turnhall.accounts.links import hash_secret, new_secret
from turnhall.accounts.passwords import NO_PASSWORD
from turnhall.language import tr
from turnhall.protocol.commands import Request
from turnhall.protocol.limits import NEW_USERS
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.replies import Session
from turnhall.protocol.text import new_user_id, read_name
from turnhall.protocol.user import User
from turnhall.server.api.entering import bring_guest, check_fresh_start, require_own_account
from turnhall.server.api.operation import Call, Done, operation
from turnhall.store import identities
from turnhall.store.identities import Attempt
from turnhall.store.users.sign_in import sign_in_of

if TYPE_CHECKING:
    from turnhall.server.signin.provider import Provider

ATTEMPT_SECONDS = 1800
_LONGEST_PATH = 500


class StartOidc(Request, kw_only=True):
    """Begin signing in with the site's provider. If you are logged in, this links your account."""

    next: str = "/"
    keep_matches: bool = True
    password: str = ""


class FinishOidc(Request, kw_only=True):
    """Get a token, once the provider has vouched for you. The first time, this needs a name."""

    attempt: str
    name: str = ""
    keep_matches: bool = True


class UnlinkOidc(Request, kw_only=True):
    """Stop signing in with a provider."""

    password: str = ""


class OidcStart(Struct):
    url: str
    attempt: str


@operation("POST", "/api/oidc/start")
async def start_oidc(call: Call, request: StartOidc) -> OidcStart:
    site, provider, secret = call.site, provider_of(call), new_secret()
    site.limits.spend(NEW_USERS, call.address)
    owner = call.caller if call.caller and not call.user.guest else None
    if owner:
        require_own_account(call)
        if await _has_password(call):
            await site.accounts.confirm(owner, request.password, call.address)
    call.bill.rest()
    url = await provider.url_for(secret, ask_again=owner is not None)
    attempt = Attempt(
        hash_secret(secret),
        call.hall.wall() + ATTEMPT_SECONDS,
        owner.user.id if owner else None,
        _inside(request.next),
        request.keep_matches,
    )
    await site.database.write_at_once(identities.start, attempt, owner.token if owner else None)
    return OidcStart(url, secret)


@operation("POST", "/api/oidc/finish")
async def finish_oidc(call: Call, request: FinishOidc) -> Session:
    site, issuer = call.site, provider_of(call).issuer
    attempt = await find_attempt(call, request.attempt)
    user = await site.database.read(identities.user_with, issuer, attempt.subject)
    if attempt.subject is None or attempt.user_id not in (None, user):
        raise identities.expired()
    if user is None:
        return await _register(call, attempt, request)
    secret, login = site.accounts.new_token(user, call.agent)
    asked = attempt, issuer, login, site.users.uses.lately
    session = Session(secret, await site.database.write_at_once(identities.log_in, *asked))
    if request.keep_matches:
        await bring_guest(call, session)
    return session


@operation("POST", "/api/me/oidc/unlink")
async def unlink_oidc(call: Call, request: UnlinkOidc) -> Done:
    require_own_account(call)
    if not (call.user.guest or await _has_password(call)):
        raise Refusal("forbidden", tr("Set a password first, or you could not log in again."))
    await call.site.accounts.confirm(call.me, request.password, call.address)
    await call.site.database.write_at_once(identities.unlink, call.me.token)
    return Done()


def provider_of(call: Call) -> "Provider":
    if call.site.provider is None:
        raise Refusal("not_found", tr("This site has no provider to sign in with."))
    return call.site.provider


async def find_attempt(call: Call, secret: str) -> Attempt:
    return await call.site.database.read(identities.find, hash_secret(secret), call.hall.wall())


async def _register(call: Call, attempt: Attempt, request: FinishOidc) -> Session:
    """Make an account with no password. A guest keeps their id, as when they register."""
    site = call.site
    guest = call.me.token if call.caller and call.user.guest and request.keep_matches else None
    site.accounts.check_registration()
    if guest is None:
        check_fresh_start(call)
    user = User(guest.user if guest else new_user_id(), read_name(request.name), guest=False)
    site.limits.spend(NEW_USERS, call.address)
    secret, login = site.accounts.new_token(user.id, call.agent)
    asked = attempt, provider_of(call).issuer, Account(user, login.created, NO_PASSWORD)
    await site.database.write_at_once(identities.register, *asked, login, guest)
    await site.connections.catch_up(user.id)
    return Session(secret, user)


async def _has_password(call: Call) -> bool:
    return (await call.site.database.read(sign_in_of, call.user.id, 0)).has_password


def _inside(path: str) -> str:
    """A path that cannot lead off the site. A browser reads a backslash as a slash."""
    is_inside = path.startswith("/") and not path.startswith("//") and len(path) < _LONGEST_PATH
    return quote(path, safe="/%", errors="replace") if is_inside else "/"
