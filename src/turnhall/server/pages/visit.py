"""One request for a page: who is asking, and what every page is drawn with."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, Self, TypeAlias
from urllib.parse import quote, urlencode

from litestar import Response
from litestar.response import Redirect
from msgspec import Struct

from turnhall.bots.bot import Level
from turnhall.hall.catalogue import paragraphs
from turnhall.language.phrases import speaking
from turnhall.protocol.commands import Request
from turnhall.protocol.limits import ANONYMOUS, MESSAGES
from turnhall.protocol.settings import TimeControl
from turnhall.protocol.user import User
from turnhall.server.api import Call
from turnhall.server.api.games import describe
from turnhall.server.api.variations import is_judged
from turnhall.server.http.routes import HttpRequest, base_of, call_of
from turnhall.server.pages.frame import frame_of, playable
from turnhall.server.pages.preloads import board_urls
from turnhall.server.pages.rendering import phrasebook_of, render
from turnhall.server.pages.traits import has_chance, is_race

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


class Shown(Struct, frozen=True):
    """A game, as pages and their scripts need it."""

    name: str
    title: str
    icon: str
    edition: str = ""
    summary: str = ""
    how_to_play: str = ""
    seat_counts: list[int] = []
    fewest_players: int | None = None
    tick_seconds: float | None = None
    open: bool = True
    drawable: bool = True
    has_board: bool = False
    judged: bool = False
    race: bool = False
    clocks: list[TimeControl] = []
    usual_clock: TimeControl | None = None
    bot_levels: list[Level] = []
    has_chance: bool = True
    options: dict[str, Any] = {}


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
        info = describe(offered)
        if info.has_icon:
            icon = f"{self.base}/boards/{quote(info.name)}/icon.svg"
        elif self.brand.has_own_logo and playable(self.call.hall.games) == [offered]:
            icon = self.base + self.brand.picture("icon-192.png")
        shared = {
            name: getattr(info, name) for name in Shown.__struct_fields__ if hasattr(info, name)
        }
        say = phrasebook_of(self.request, offered.name).message
        shared |= {"title": say(info.title), "summary": say(info.summary)}
        shared["how_to_play"] = "\n\n".join(map(say, paragraphs(info.how_to_play)))
        shared["options"] = _translated_options(info.options, say)
        return Shown(
            icon=icon,
            judged=is_judged(offered.rules),
            race=is_race(offered),
            has_chance=has_chance(offered),
            **shared,
        )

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


def _translated_options(schema: Any, say: Callable[[str], str]) -> Any:
    """A JSON schema with its titles and descriptions translated, and `labels` for its choices."""
    if isinstance(schema, list):
        return [_translated_options(part, say) for part in schema]
    if not isinstance(schema, dict):
        return schema
    translated = {
        key: say(part)
        if key in ("title", "description") and isinstance(part, str)
        else _translated_options(part, say)
        for key, part in schema.items()
    }
    if isinstance(choices := schema.get("enum"), list):
        translated["labels"] = {each: say(each) for each in choices if isinstance(each, str)}
    return translated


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
