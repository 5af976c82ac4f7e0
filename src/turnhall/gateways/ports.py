"""Listen on a gateway's ports, and run an ASGI app on one."""

import asyncio
import socket
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from typing import TypeAlias

import uvicorn

from turnhall.server.listening import CannotListen, listen, uvicorn_config
from turnhall.server.sockets.upgrade import Receive, Scope, Send

App: TypeAlias = Callable[[Scope, Receive, Send], Awaitable[None]]

_STOP_SECONDS = 3
_TRIES = 20


def listen_twice(name: str, host: str, port: int) -> tuple[socket.socket, socket.socket]:
    """On this port and the next. With port 0, on any two free neighbours."""
    for _ in range(_TRIES):
        first = listen(host, port, name)
        try:
            return first, listen(host, min(first.getsockname()[1] + 1, 65535), name)
        except CannotListen:
            first.close()
            if port:
                raise
    raise CannotListen(f"Found no two free ports in a row for {name}.")


@asynccontextmanager
async def serving(
    app: App, listener: socket.socket, silence: float | None, proxies: Sequence[str]
) -> AsyncIterator[None]:
    """A WebSocket is pinged, and dropped once nothing has come from it for `silence` seconds."""
    server = _Server(uvicorn_config(app, _STOP_SECONDS, proxies=proxies, silence=silence))
    running = asyncio.create_task(server.serve([listener]))
    try:
        yield
    finally:
        server.should_exit = True
        await running


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals are for the site's own server."""
        yield
