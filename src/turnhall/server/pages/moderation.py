"""The moderators' pages: reports, users, the log and the site. Their forms post to the API."""

from collections.abc import Awaitable, Callable

from litestar import get
from litestar.params import FromPath

from turnhall.protocol.moderation import MAX_ANNOUNCEMENT, MAX_REASON
from turnhall.server.api.moderation import (
    GetUserFile,
    ListActs,
    ListReports,
    SearchUsers,
    require_moderator,
)
from turnhall.server.http.routes import HttpRequest
from turnhall.server.pages.visit import Reply, Visit, way_back

_PER_PAGE = 20


@get(["/moderation", "/moderation/closed"])
async def reports(request: HttpRequest) -> Reply:
    async def read(visit: Visit) -> dict[str, object]:
        closed = request.scope["path"].rstrip("/").endswith("/closed")
        asked = ListReports(closed=closed, cursor=visit.query("cursor"), limit=_PER_PAGE)
        page = await visit.run(asked)
        return {"closed": closed, "reports": page.items, "pages": visit.pages(page.next)}

    return await _show(request, "reports", read)


@get("/moderation/users")
async def users(request: HttpRequest) -> Reply:
    async def read(visit: Visit) -> dict[str, object]:
        name = (visit.query("name") or "")[:256]
        return {"name": name, "found": await visit.run(SearchUsers(name=name))}

    return await _show(request, "users", read)


@get("/moderation/users/{user:str}")
async def user_file(request: HttpRequest, user: FromPath[str]) -> Reply:
    async def read(visit: Visit) -> dict[str, object]:
        file = await visit.run(GetUserFile(user=user))
        who = file.status.user.id
        return {
            "file": file,
            "games": visit.games(),
            "reports": (await visit.run(ListReports(user=who))).items,
            "closed": (await visit.run(ListReports(user=who, closed=True, limit=_PER_PAGE))).items,
            "acts": (await visit.run(ListActs(user=who))).items,
        }

    return await _show(request, "user", read)


@get("/moderation/log")
async def log(request: HttpRequest) -> Reply:
    async def read(visit: Visit) -> dict[str, object]:
        page = await visit.run(ListActs(cursor=visit.query("cursor")))
        return {"acts": page.items, "pages": visit.pages(page.next)}

    return await _show(request, "log", read)


@get("/moderation/site")
async def site(request: HttpRequest) -> Reply:
    async def read(visit: Visit) -> dict[str, object]:
        return {"announced": visit.call.site.announcer.current}

    return await _show(request, "site", read)


async def _show(
    request: HttpRequest, name: str, read: Callable[[Visit], Awaitable[dict[str, object]]]
) -> Reply:
    visit = await Visit.of(request)
    if visit.visitor is None:
        return visit.redirect(f"/login?next={way_back(request)}")
    await require_moderator(visit.call)
    return visit.show(
        f"moderation/{name}.html",
        longest={"reason": MAX_REASON, "announcement": MAX_ANNOUNCEMENT},
        game_called=visit.game,
        **await read(visit),
    )


ROUTES = [reports, users, user_file, log, site]
