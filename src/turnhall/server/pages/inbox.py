"""The page of a user's notices. Its script fills it, as it does the bell's panel."""

from litestar import get

from turnhall.server.http.routes import HttpRequest
from turnhall.server.pages.visit import Reply, Visit


@get("/inbox")
async def inbox(request: HttpRequest) -> Reply:
    visit = await Visit.of(request)
    if visit.visitor is None:
        return visit.redirect("/login?next=/inbox")
    return visit.show("inbox.html", is_inbox=True)


ROUTES = [inbox]
