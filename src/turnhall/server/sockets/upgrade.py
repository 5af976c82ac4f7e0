"""Admit a socket, or refuse it. Both drivers come through here."""

from collections.abc import Awaitable, Callable, MutableMapping
from functools import partial
from typing import Any, TypeAlias

from turnhall.protocol.limits import ANONYMOUS
from turnhall.protocol.messages import Error, encode
from turnhall.protocol.refusal import Refusal
from turnhall.server.guards.billing import Bill
from turnhall.server.http.identity import address_of, admit
from turnhall.server.http.language import language_of
from turnhall.server.http.routes import STATUS
from turnhall.server.site import Site
from turnhall.server.sockets.asgi_driver import AsgiWire
from turnhall.server.sockets.connection import Connection

Scope: TypeAlias = MutableMapping[str, Any]
Receive: TypeAlias = Callable[[], Awaitable[MutableMapping[str, Any]]]
Send: TypeAlias = Callable[[MutableMapping[str, Any]], Awaitable[None]]

# An ASGI extension by which a server offers to carry an admitted socket itself.
TAKE_OVER = "turnhall.take_over"
_SOCKET_SECONDS = 0.0003


async def upgrade(site: Site, bill: Bill, scope: Scope, receive: Receive, send: Send) -> None:
    await receive()
    address = address_of(scope)
    try:
        if scope["path"].rstrip("/") != "/ws":
            raise Refusal("not_found", "The socket is at /ws.")
        caller = await admit(site, scope, bill)
        if caller is None:
            site.limits.spend(ANONYMOUS, address)
        site.limits.check_connections(caller.user.id if caller else None, address)
    except Refusal as refusal:
        await refuse(scope, send, refusal)
        return
    # A socket costs more to set up and take down than its check, and then pays its own way.
    bill.charge(_SOCKET_SECONDS)
    bill.close()
    connect = partial(Connection, site, caller, address, language=language_of(site, scope))
    if offer := (scope.get("extensions") or {}).get(TAKE_OVER):
        offer["accept"](connect)
    else:
        await send({"type": "websocket.accept"})
        wire = AsgiWire(send)
        await wire.carry(connect(wire), receive)


async def refuse(scope: Scope, send: Send, refusal: Refusal) -> None:
    """Answer a request or an upgrade with an error, outside any route."""
    prefix = "http"
    if scope["type"] == "websocket":
        prefix = "websocket.http"
        if "websocket.http.response" not in (scope.get("extensions") or {}):
            await send({"type": "websocket.close", "code": 1008})
            return
    body = encode(Error.of(refusal))
    headers = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(body))]
    status = STATUS[refusal.code]
    await send({"type": f"{prefix}.response.start", "status": status, "headers": headers})
    await send({"type": f"{prefix}.response.body", "body": body})
