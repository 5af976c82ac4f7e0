"""uvicorn's server, with the hooks that the site, the gateways and the workbench need."""

import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import uvicorn


class Server(uvicorn.Server):
    """`on_stop` ends the requests that would go on for long, since uvicorn waits for each."""

    def __init__(
        self,
        config: uvicorn.Config,
        on_start: Callable[[], object] = lambda: None,
        on_stop: Callable[[], object] = lambda: None,
    ) -> None:
        super().__init__(config)
        self._on_start = on_start
        self._on_stop = on_stop

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._on_start()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._on_stop()
        await super().shutdown(sockets)


class SideServer(uvicorn.Server):
    """A server that runs beside the site's own, and leaves the signals to it."""

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield
