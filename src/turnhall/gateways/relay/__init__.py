"""OpenRISK's relay, on lockstep tables. HTTP and the WebSocket share one port."""

import asyncio
from functools import partial
from typing import Any

from litestar import Response, get, route

from turnhall.gateways import web
from turnhall.gateways.gateway import Gateway
from turnhall.gateways.ports import App
from turnhall.gateways.relay.files import ClientFiles
from turnhall.gateways.relay.forwarder import Forwarder
from turnhall.gateways.relay.mailboxes import ListLobbies, Relay
from turnhall.gateways.relay.member import Member
from turnhall.protocol.refusal import Refusal
from turnhall.server.api.operation import Call
from turnhall.server.http.identity import address_of
from turnhall.server.http.routes import HttpRequest

SILENCE_SECONDS = 15


async def start(gateway: Gateway) -> str:
    files = ClientFiles(gateway.static) if gateway.static else None
    listener, lobbies = gateway.listen(), Relay(gateway).lobbies
    connect: web.Connect = partial(Member, lobbies) if gateway.site.router.is_alone else Forwarder
    http = _routes(gateway, files)
    app = web.sockets(gateway, "/", connect, http=http)
    await gateway.serve(app, listener, silence=SILENCE_SECONDS)
    return gateway.address("http", listener)


def _routes(gateway: Gateway, files: ClientFiles | None) -> App:
    @get(["/games", "/games/{name:str}"])
    async def games(request: HttpRequest) -> Response[Any]:
        name, address = request.path_params.get("name"), address_of(request.scope)
        found = await Call(gateway.site, None, address).run(ListLobbies(lobby=name))
        return web.reply(found[0] if name else [(game["id"], game) for game in found])

    @route(["/", "/{rest:path}"], http_method=["GET", "HEAD"])
    async def file(request: HttpRequest) -> Response[Any]:
        if files is None:
            raise Refusal("not_found", "There is nothing at that address.")
        return await asyncio.to_thread(files.reply, request.scope["path"])

    return web.routes([games, file])
