"""One running gateway: its ports, its clients and its guests."""

import asyncio
import socket
from collections.abc import Container, Sequence
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Protocol, Self

from turnhall.gateways.guests import Guests
from turnhall.gateways.ports import App, billed, serving
from turnhall.server.site import Site
from turnhall.server.uvicorn.listening import address, listen
from turnhall.server.wire import Close

_FAREWELL_SECONDS = 2


class Connected(Protocol):
    """What a gateway needs of a client, to stop it."""

    worker: asyncio.Task[None]

    def hang_up(self, code: Close, reason: str) -> None: ...


class Gateway:
    def __init__(
        self,
        site: Site,
        name: str,
        host: str,
        port: int,
        static: Path | None,
        proxies: Sequence[str],
    ) -> None:
        self.site = site
        self.name = name
        self.host = host
        self.port = port
        self.static = static
        self.proxies = proxies
        # Named for this port, so that a restart dismisses no other node's guests.
        self.guests = Guests(site, f"{name} at {socket.gethostname()} {host} {port}")
        self.clients: set[Connected] = set()
        # What to undo once the clients have gone.
        self.stack = AsyncExitStack()

    async def __aenter__(self) -> Self:
        await self.guests.dismiss_stranded()
        return self

    async def __aexit__(self, *_: object) -> None:
        workers = [client.worker for client in self.clients]
        for client in list(self.clients):
            client.hang_up(Close.RESTARTING, "The server is stopping.")
        if workers:
            await asyncio.wait(workers, timeout=_FAREWELL_SECONDS)
        await self.stack.aclose()
        for client in self.clients:
            client.worker.cancel()

    def listen(self) -> socket.socket:
        return self.stack.enter_context(listen(self.host, self.port, self.name))

    async def serve(
        self,
        app: App,
        listener: socket.socket,
        *,
        silence: float | None = None,
        logins: Container[str] = (),
    ) -> None:
        """Serve an app.

        `logins` are paths that must not wait behind others from the same address.
        """
        app = billed(app, self.site.limits.budgets, logins)
        await self.stack.enter_async_context(serving(app, listener, silence, self.proxies))

    def address(self, scheme: str, listener: socket.socket) -> str:
        return address(scheme, self.host, listener)
