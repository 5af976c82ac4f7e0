"""Listen on a gateway's ports, and run an ASGI app on one."""

import asyncio
import socket
from collections.abc import (
    AsyncIterator,
    Awaitable,
    Callable,
    Container,
    Mapping,
    Sequence,
)
from contextlib import asynccontextmanager
from typing import Any, TypeAlias, cast

from turnhall.limits.budgets import Budgets
from turnhall.protocol.refusal import Refusal
from turnhall.server.guards.billing import Bill
from turnhall.server.http.identity import address_of
from turnhall.server.sockets.upgrade import Receive, Scope, Send, refuse
from turnhall.server.uvicorn.listening import CannotListen, listen, uvicorn_config
from turnhall.server.uvicorn.server import SideServer

App: TypeAlias = Callable[[Scope, Receive, Send], Awaitable[None]]

_STOP_SECONDS = 3
_TRIES = 20


def listen_twice(name: str, host: str, port: int) -> tuple[socket.socket, socket.socket]:
    """Listen on this port and the next. With port 0, on any two free ports side by side."""
    for _ in range(_TRIES):
        first = listen(host, port, name)
        try:
            return first, listen(host, min(first.getsockname()[1] + 1, 65535), name)
        except CannotListen:
            first.close()
            if port:
                raise
    raise CannotListen(f"Found no two free ports in a row for {name}.")


def billed(app: App, budgets: Budgets | None, logins: Container[str]) -> App:
    """Give each request its turn, and charge its work to its address, as the site does."""

    async def in_turn(bill: Bill, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await bill.take_turn()
        except Refusal as refusal:
            await refuse(scope, send, refusal)
            return
        if scope["type"] == "websocket":
            bill.rest()
        await app(scope, receive, send)

    async def run(scope: Scope, receive: Receive, send: Send) -> None:
        is_entering = scope["path"] in logins
        budget = budgets.of(None, address_of(scope), is_entering=is_entering) if budgets else None
        bill = scope["turnhall.bill"] = Bill(budget)
        await bill.run(in_turn(bill, scope, receive, send))

    return run


def bill_of(scope: Mapping[str, Any]) -> Bill:
    return cast("Bill", scope["turnhall.bill"])


@asynccontextmanager
async def serving(
    app: App, listener: socket.socket, silence: float | None, proxies: Sequence[str]
) -> AsyncIterator[None]:
    """Run an app on a port. A WebSocket is pinged, and dropped after `silence` silent seconds."""
    server = SideServer(uvicorn_config(app, _STOP_SECONDS, proxies=proxies, silence=silence))
    running = asyncio.create_task(server.serve([listener]))
    try:
        yield
    finally:
        server.should_exit = True
        await running
