"""OpenRISK's relay, on lockstep tables. HTTP and the WebSocket share one port."""

import asyncio
import mimetypes
from functools import partial
from pathlib import Path
from typing import Any

from litestar import Response, get, route
from litestar.params import FromPath

from turnhall.gateways import web
from turnhall.gateways.gateway import Gateway
from turnhall.gateways.ports import App
from turnhall.gateways.relay.courier import Courier
from turnhall.gateways.relay.mailboxes import ListLobbies, Relay
from turnhall.gateways.relay.member import Member
from turnhall.hall.refusal import Refusal
from turnhall.server.api.operation import Call
from turnhall.server.http import HttpRequest
from turnhall.server.listening import CannotListen

SILENCE_SECONDS = 15

_PAGES = {"": ("index.html", "lobby.html"), "lobby": ("lobby.html",), "play": ("play.html",)}
# Windows takes these from its registry, where .js is often text/plain.
_TYPES = {".js": "text/javascript", ".mjs": "text/javascript", ".css": "text/css"}


async def start(gateway: Gateway) -> str:
    if gateway.static and not gateway.static.is_dir():
        raise CannotListen(f"--relay-static needs a folder, and {gateway.static} is not one.")
    listener, lobbies = gateway.listen(), Relay(gateway).lobbies
    connect: web.Connect = partial(Member, lobbies) if gateway.site.usher.is_alone else Courier
    http = _routes(Call(gateway.site, None, ""), gateway.static)
    app = web.sockets(gateway, "/", connect, http=http)
    await gateway.serve(app, listener, silence=SILENCE_SECONDS)
    return gateway.address("http", listener)


def _routes(call: Call, static: Path | None) -> App:
    @get("/games")
    async def games() -> Response[Any]:
        return web.reply([(game["id"], game) for game in await call.run(ListLobbies())])

    @get("/games/{name:str}")
    async def game(name: FromPath[str]) -> Response[Any]:
        [found] = await call.run(ListLobbies(lobby=name))
        return web.reply(found)

    @route(["/", "/{rest:path}"], http_method=["GET", "HEAD"])
    async def file(request: HttpRequest) -> Response[Any]:
        path = request.scope["path"]
        found = await asyncio.to_thread(_read_file, static, path) if static else None
        if found is None:
            raise Refusal("not_found", "There is nothing at that address.")
        return found

    return web.routes([games, game, file])


def _read_file(folder: Path, path: str) -> Response[bytes] | None:
    """Never one that is hidden, or outside the folder."""
    parts = path.strip("/").split("/")
    if any(part.startswith(".") or set(part) & set("\\:\0") for part in parts):
        return None
    name = "/".join(parts)
    pages = ("playJoin.html",) if parts[:-1] == ["play"] else _PAGES.get(name, ())
    for candidate in (name, *pages):
        try:
            file = (folder / candidate).resolve()
            if file.is_relative_to(folder.resolve()) and file.is_file():
                kind = _TYPES.get(file.suffix) or mimetypes.guess_type(file)[0]
                return Response(file.read_bytes(), media_type=kind or "application/octet-stream")
        except OSError:
            continue
    return None
