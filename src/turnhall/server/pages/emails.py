"""The pages that links in mail lead to. Opening one changes nothing, since scanners open them."""

from contextlib import suppress

from litestar import get, post

from turnhall.accounts.links import hash_secret
from turnhall.protocol.limits import ANONYMOUS
from turnhall.protocol.refusal import Refusal
from turnhall.server.api.emails import require_mailer
from turnhall.server.http.identity import address_of
from turnhall.server.http.routes import HttpRequest, site_of
from turnhall.server.pages.visit import Reply, Visit, show_page
from turnhall.store import emails
from turnhall.store.users.mails import Kind

_KINDS: dict[str, Kind] = {"/confirm": "confirm", "/reset": "reset", "/unsubscribe": "reminder"}


@get("/forgot")
async def forgot(request: HttpRequest) -> Reply:
    visit = await Visit.of(request)
    require_mailer(visit.call)
    return visit.show("forgot.html")


@get(list(_KINDS))
async def mailed_link(request: HttpRequest) -> Reply:
    visit = await Visit.of(request)
    site, kind, secret = visit.call.site, _KINDS[request.scope["path"]], visit.query("link") or ""
    try:
        link = await site.database.read(
            emails.find_link, kind, hash_secret(secret), site.hall.wall()
        )
    except Refusal as refusal:
        return _dead(request, kind, refusal)
    return visit.show("link.html", kind=kind, link=link, secret=secret)


@post("/unsubscribe", status_code=200)
async def unsubscribe(request: HttpRequest) -> Reply:
    """Stop reminders. By RFC 8058, a mail program posts here too, with no cookie and any origin."""
    site, link = site_of(request), hash_secret(request.query_params.get("link", ""))
    site.limits.spend(ANONYMOUS, address_of(request.scope))
    try:
        await site.database.read(emails.find_link, "reminder", link, site.hall.wall())
        await site.database.write_at_once(emails.stop_reminders, link, site.hall.wall())
    except Refusal as refusal:
        return _dead(request, "reminder", refusal)
    with suppress(Refusal):
        await Visit.of(request)
    return show_page(request, request.state.get("visitor"), "link.html", 200, kind="stopped")


def _dead(request: HttpRequest, kind: Kind, refusal: Refusal) -> Reply:
    if refusal.code != "not_found":
        raise refusal
    visitor = request.state.get("visitor")
    return show_page(request, visitor, "link.html", 404, kind=kind, link=None)


ROUTES = [forgot, mailed_link, unsubscribe]
