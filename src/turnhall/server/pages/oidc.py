"""Take a browser back from the OpenID Connect provider."""

import logging

from litestar import get
from msgspec.structs import replace

from turnhall.language import tr
from turnhall.protocol.limits import NEW_USERS
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.text import MAX_NAME, tidy
from turnhall.server.api.oidc import FinishOidc, find_attempt, provider_of
from turnhall.server.http.cookies import ATTEMPT_COOKIE, update_cookies
from turnhall.server.http.routes import STATUS, HttpRequest
from turnhall.server.pages.visit import Reply, Visit, show_page
from turnhall.store import identities
from turnhall.store.identities import Attempt
from turnhall.store.users.sign_in import sign_in_of

log = logging.getLogger(__name__)


@get("/oidc/callback")
async def callback(request: HttpRequest) -> Reply:
    visit = await Visit.of(request)
    provider_of(visit.call)
    secret = request.cookies.get(ATTEMPT_COOKIE, "")
    try:
        attempt = await find_attempt(visit.call, secret)
        subject, name = await _hear_provider(visit, attempt, secret)
        return await _go_on(visit, replace(attempt, subject=subject, name=name), secret)
    except Refusal as refusal:
        status = STATUS[refusal.code]
        return show_page(request, visit.visitor, "oidc.html", status, failure=refusal.message)


async def _hear_provider(visit: Visit, attempt: Attempt, secret: str) -> tuple[str, str | None]:
    """Who the provider says this is, and a name to suggest."""
    call, provider = visit.call, provider_of(visit.call)
    is_meant = provider.is_answer_to(secret, visit.query("state") or "", visit.query("iss"))
    if not is_meant or attempt.user_id not in (None, call.user_id):
        raise identities.expired()
    # The page that asks for a name has been reloaded.
    if attempt.subject is not None:
        return attempt.subject, attempt.name
    call.site.limits.spend(NEW_USERS, call.address)
    if (code := visit.query("code")) is None:
        if (error := visit.query("error")) != "access_denied":
            log.warning("Signing in with %s failed: it said %.60r", provider.issuer, error)
        raise Refusal("forbidden", tr("{provider} did not sign you in.", provider=provider.name))
    call.bill.rest()
    subject, name = await provider.identify(secret, code, visit.query("iss"))
    name = tidy(name[:MAX_NAME])
    await call.site.database.write_at_once(identities.vouch, attempt, subject, name)
    return subject, name


async def _go_on(visit: Visit, attempt: Attempt, secret: str) -> Reply:
    """Log in, link the account, or ask a newcomer for a name."""
    call, provider, database = visit.call, provider_of(visit.call), visit.call.site.database
    user = await database.read(identities.user_with, provider.issuer, attempt.subject)
    if attempt.user_id is None and user is None:
        call.site.accounts.check_registration()
        given = {"next": visit.base + attempt.next}
        return visit.show("oidc.html", attempt=attempt, secret=secret, given=given)
    page = visit.redirect(attempt.next)
    if attempt.user_id in (None, user):
        asked = FinishOidc(attempt=secret, keep_matches=attempt.keep_matches)
        await update_cookies(visit.request, page, visit.base, call, asked, await visit.run(asked))
    elif (await database.read(sign_in_of, call.user.id, 0)).has_password:
        linking = attempt, provider.issuer, call.me.token, call.hall.wall()
        await database.write_at_once(identities.link, *linking)
    else:
        message = tr(
            "That is not the {provider} account that is linked here.", provider=provider.name
        )
        raise Refusal("forbidden", message)
    return page


ROUTES = [callback]
