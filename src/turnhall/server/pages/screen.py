"""The shared screen: a table on a television, and the ways from there to a phone."""

import re
from io import BytesIO

from litestar import Response, get
from litestar.params import FromPath

from turnhall.protocol.messages import TableMessage
from turnhall.protocol.refusal import Refusal
from turnhall.server.api.tables import GetTable
from turnhall.server.http.routes import HttpRequest
from turnhall.server.pages import previews
from turnhall.server.pages.visit import Reply, Visit

_ORIGIN = re.compile(f"https?://{previews.HOST.pattern}", re.ASCII)


@get("/screen")
async def choose(request: HttpRequest) -> Reply:
    """Ask for a table's code, which is less to type with a remote control than its link."""
    visit = await _onlooker(request)
    code, problem = visit.query("code"), None
    if code:
        try:
            return visit.redirect(f"/t/{(await _find(visit, code)).id}/screen")
        except Refusal as refusal:
            if refusal.code != "not_found":
                raise
            problem = refusal.message
    return visit.show("screen_code.html", code=code, problem=problem)


@get("/t/{table:str}/screen")
async def screen(request: HttpRequest, table: FromPath[str]) -> Reply:
    visit = await _onlooker(request)
    found = await _find(visit, table)
    if found.id != table:
        return visit.redirect(f"/t/{found.id}/screen")
    game = visit.game(found.game)
    given = {"table": found.id, "game": game, "anonymous": True}
    return visit.show_board("screen.html", given=given, preview=previews.of_table(game, found))


@get("/t/{table:str}/qr.svg")
async def qr_code(request: HttpRequest, table: FromPath[str]) -> Reply:
    """The page names its own `origin`, since a proxy may hide that from the server."""
    visit = await _onlooker(request)
    origin = visit.query("origin") or previews.origin_of(request)
    if not _ORIGIN.fullmatch(origin):
        raise Refusal("bad_request", "`origin` must look like https://example.com.")
    picture = _draw_qr(f"{origin}{visit.base}/j/{(await _find(visit, table)).id}")
    return Response(picture, media_type="image/svg+xml", headers={"cache-control": "no-store"})


@get("/j/{table:str}")
async def join(request: HttpRequest, table: FromPath[str]) -> Reply:
    """The short address on a screen. It leads to the table's page, with a seat on offer first."""
    visit = await _onlooker(request)
    return visit.redirect(f"/t/{(await _find(visit, table)).id}?join")


def _draw_qr(link: str) -> bytes:
    # Only a site that shows a screen needs to load it.
    import segno

    picture = BytesIO()
    segno.make_qr(link, error="m").save(picture, kind="svg", light="#fff", omitsize=True)
    return picture.getvalue()


async def _onlooker(request: HttpRequest) -> Visit:
    """A visit by nobody, whoever is logged in. Asking after a table would count as being at it."""
    visit = await Visit.of(request)
    visit.call.caller = visit.visitor = None
    return visit


async def _find(visit: Visit, table: str) -> TableMessage:
    try:
        found: TableMessage = await visit.run(GetTable(table=table))
    except Refusal as refusal:
        if refusal.code != "not_found":
            raise
        raise Refusal("not_found", "This table has expired, or its code is mistyped.") from None
    return found


ROUTES = [choose, screen, qr_code, join]
