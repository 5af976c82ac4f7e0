"""One request for a page: who is asking, and what every page is drawn with."""

from contextlib import AbstractContextManager
from typing import Any, Self, TypeAlias
from urllib.parse import quote, urlencode

from litestar import Response
from litestar.response import Redirect

from turnhall.language.phrases import speaking
from turnhall.protocol.commands import Request
from turnhall.protocol.limits import ANONYMOUS, MESSAGES
from turnhall.protocol.user import User
from turnhall.server.api import Call
from turnhall.server.api.games import describe
from turnhall.server.http.routes import HttpRequest, base_of, call_of
from turnhall.server.pages.frame import frame_of, playable
from turnhall.server.pages.games import Shown, shown_in
from turnhall.server.pages.preloads import board_urls
from turnhall.server.pages.rendering import phrasebook_of, render

Reply: TypeAlias = Response[Any]

# Nobody wants to come back to these after logging in.
_ENTRANCES = (
    "/login",
    "/register",
    "/forgot",
    "/confirm",
    "/reset",
    "/unsubscribe",
    "/oidc/callback",
)


class Visit:
    def __init__(self, request: HttpRequest, call: Call) -> None:
        self.request = request
        self.call = call
        self.base = base_of(request)
        self.brand = call.site.config.brand
        # Also kept on the request, for the error page's header.
        self.visitor = request.state["visitor"] = call.caller.user if call.caller else None

    @classmethod
    async def of(cls, request: HttpRequest) -> Self:
        call = await call_of(request)
        if call.user_id:
            call.site.limits.spend(MESSAGES, call.user_id)
        else:
            call.site.limits.spend(ANONYMOUS, call.address)
        return cls(request, call)

    async def run(self, request: Request) -> Any:
        """Run a request, and then let other tasks run, since a page makes several requests."""
        reply = await self.call.run(request)
        await self.call.give_way()
        return reply

    def query(self, name: str) -> str | None:
        value: str = self.request.query_params.get(name, "")
        return value.strip() or None

    def games(self) -> list[Shown]:
        return [self.game(game.name) for game in playable(self.call.hall.games)]

    def game(self, name: str) -> Shown:
        """Describe a game for a page.

        Any name works, since the history may name a game that is gone.
        """
        offered, icon = self.call.hall.games.get(name), f"{self.base}/static/game.svg"
        if offered is None:
            # It may have had secrets.
            return Shown(name, name, icon, open=False)
        if describe(offered).has_icon:
            icon = f"{self.base}/boards/{quote(offered.name)}/icon.svg"
        elif self.brand.has_own_logo and playable(self.call.hall.games) == [offered]:
            icon = self.base + self.brand.picture("icon-192.png")
        return shown_in(phrasebook_of(self.request, offered.name), offered, icon)

    def pages(self, next_cursor: str | None) -> dict[str, str | None]:
        """Links to the first and the next page of this list, where there is somewhere to go."""
        kept = {"game": game} if (game := self.query("game")) else {}
        path = self.base + quote(self.request.scope["path"])
        return {
            "first": self.query("cursor") and f"{path}?{urlencode(kept)}".rstrip("?"),
            "next": next_cursor and f"{path}?{urlencode(kept | {'cursor': next_cursor})}",
        }

    def show(self, template: str, **context: Any) -> Reply:
        return show_page(self.request, self.visitor, template, 200, **context)

    def show_board(self, template: str, given: dict[str, Any], **context: Any) -> Reply:
        """Show a page that draws the board of `given["game"]`."""
        urls = board_urls(self.call.hall.games.get(given["game"].name), self.base)
        return self.show(template, given=given, board_urls=urls, **context)

    def speaking(self) -> AbstractContextManager[None]:
        """Have marked text come out in the visitor's language, as it does in a template."""
        return speaking(phrasebook_of(self.request))

    def redirect(self, path: str) -> Reply:
        return Redirect(self.base + path, status_code=303)


def way_back(request: HttpRequest) -> str:
    """The path, inside the site, to come back to after logging in."""
    path: str = request.scope["path"]
    if path in _ENTRANCES:
        path = request.query_params.get("next", "")
    # Quoted, because a browser reads a backslash as a slash and skips tabs and line ends.
    return quote(path) if path.startswith("/") and not path.startswith("//") else "/"


def show_page(
    request: HttpRequest, visitor: User | None, template: str, status: int, **context: Any
) -> Reply:
    theme, back = request.cookies.get("theme"), way_back(request)
    with speaking(phrasebook_of(request)):
        frame = frame_of(request, context.pop("preview", None))
    return render(
        request,
        template,
        status,
        visitor=visitor,
        theme=theme if theme in ("light", "dark") else None,
        come_back=f"?next={back}" if back != "/" and status == 200 else "",
        **frame,
        **context,
    )
