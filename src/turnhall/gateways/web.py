"""HTTP and WebSockets, for the gateways that use them."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any, TypeAlias, cast

from litestar import Litestar, Response
from litestar.handlers import HTTPRouteHandler

from turnhall.accounts.accounts import Caller
from turnhall.gateways.client import Client
from turnhall.gateways.gateway import Gateway
from turnhall.gateways.ports import App
from turnhall.protocol.limits import ANONYMOUS
from turnhall.protocol.messages import encode
from turnhall.protocol.refusal import Refusal
from turnhall.server.guards.decoding import MAX_BYTES
from turnhall.server.http.identity import address_of
from turnhall.server.http.routes import HttpRequest, as_refusal
from turnhall.server.sockets.asgi_driver import AsgiWire
from turnhall.server.sockets.connection import Connection
from turnhall.server.sockets.upgrade import Receive, Scope, Send, refuse
from turnhall.server.wire import Wire

Connect: TypeAlias = Callable[[Gateway, Wire, str, Caller | None], Client]


def sockets(
    gateway: Gateway,
    path: str,
    connect: Connect,
    *,
    identify: Callable[[Scope], Awaitable[Caller | None]] | None = None,
    http: App | None = None,
) -> App:
    """Make an app that serves each WebSocket at `path`, and leaves the rest to `http`."""

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        address, is_socket = address_of(scope), scope["type"] == "websocket"
        if is_socket:
            await receive()
        try:
            gateway.site.limits.spend(ANONYMOUS, address)
            if not (scope["path"].rstrip("/") == path.rstrip("/") if is_socket else http):
                raise Refusal("not_found", f"The WebSocket is at {path}.")
            caller = await identify(scope) if identify else None
            if is_socket:
                gateway.site.limits.check_connections(caller.user.id if caller else None, address)
        except Refusal as refusal:
            await refuse(scope, send, refusal)
            return
        if is_socket:
            await send({"type": "websocket.accept"})
            wire = AsgiWire(send)
            await wire.carry(cast("Connection", connect(gateway, wire, address, caller)), receive)
        elif http:
            await http(scope, receive, send)

    return app


def routes(handlers: Sequence[HTTPRouteHandler]) -> App:
    """Make an app from routes. Every error is sent as `{message}`."""
    app = Litestar(
        handlers,
        exception_handlers={Exception: _failed},
        request_max_body_size=MAX_BYTES,
        response_headers={"x-content-type-options": "nosniff"},
        openapi_config=None,
        logging_config=None,
    )
    return cast("App", app)


def reply(content: object, status: int = 200) -> Response[Any]:
    headers = {"cache-control": "no-store"}
    return Response(
        encode(content), status_code=status, media_type="application/json", headers=headers
    )


def _failed(request: HttpRequest, error: Exception) -> Response[Any]:
    refusal, status = as_refusal(error)
    return reply({"message": refusal.message}, status)
