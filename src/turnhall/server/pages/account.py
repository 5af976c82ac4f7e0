"""Registering, logging in and looking after an account. The forms post to the API."""

from litestar import Response, get

from turnhall.protocol.messages import encode
from turnhall.server.api.accounts import ListTokens
from turnhall.server.api.emails import GetSignIn
from turnhall.server.http.routes import HttpRequest
from turnhall.server.pages.visit import Reply, Visit, way_back


@get(["/login", "/register"])
async def entrance(request: HttpRequest) -> Reply:
    visit = await Visit.of(request)
    if visit.visitor and not visit.visitor.guest:
        return visit.redirect(way_back(request))
    template = "login.html" if request.scope["path"] == "/login" else "register.html"
    return visit.show(template, given={"next": visit.base + way_back(request)}, **_offered(visit))


@get("/account")
async def account(request: HttpRequest) -> Reply:
    visit = await Visit.of(request)
    if visit.visitor is None:
        return visit.redirect("/login?next=/account")
    site, sign_in = visit.call.site, await visit.run(GetSignIn())
    issuer = site.provider.issuer if site.provider else None
    return visit.show(
        "account.html",
        tokens=await visit.run(ListTokens()),
        sign_in=sign_in,
        is_linked=any(identity.issuer == issuer for identity in sign_in.identities),
        is_fresh=site.accounts.is_fresh(visit.call.me.token),
        **_offered(visit),
    )


@get("/visitor")
async def visitor(request: HttpRequest) -> Reply:
    """Tell a script which user the cookie names, if any. It cannot read the cookie itself."""
    user = (await Visit.of(request)).visitor
    headers = {"cache-control": "no-store"}
    return Response(encode(user and {"user": user}), media_type="application/json", headers=headers)


def _offered(visit: Visit) -> dict[str, object]:
    site = visit.call.site
    return {"has_mail": bool(site.mailer), "provider": site.provider and site.provider.name}


ROUTES = [entrance, account, visitor]
