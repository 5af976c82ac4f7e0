"""Run the app on uvicorn, as `turnhall serve` does."""

import asyncio
import logging
import signal
import socket
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from typing import Any, Literal, TypeAlias, cast

import uvicorn
from msgspec import Struct

from turnhall.server.app import App
from turnhall.server.running import Membership
from turnhall.server.site import Site
from turnhall.server.uvicorn.listening import address, listen, uvicorn_config
from turnhall.server.uvicorn.process import (
    allow_many_sockets,
    calm_the_collector,
    new_loop,
    stop_on_hangup,
)

Driver: TypeAlias = Literal["picows", "asgi"]
# Something else that serves the site, and is up before its own port is.
Beside: TypeAlias = Callable[[Site], AbstractAsyncContextManager[object]]

_STOP_SECONDS = 5

log = logging.getLogger(__name__)


class Listening(Struct, frozen=True):
    host: str
    port: int
    driver: Driver
    # The addresses and networks whose `X-Forwarded-For` is believed.
    proxies: list[str]
    cluster: Membership | None


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, app: App, on_start: Callable[[], None]) -> None:
        super().__init__(config)
        self._app = app
        self._on_start = on_start

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._on_start()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # uvicorn would otherwise wait for every long poll.
        if self._app.site:
            self._app.site.connections.end_all()
        await super().shutdown(sockets)


def serve(app: App, how: Listening, beside: Beside, started: Callable[[str], None]) -> None:
    """Serve until interrupted, and call `started` with the site's address once it is up."""
    allow_many_sockets()
    stop_on_hangup()
    with asyncio.Runner(loop_factory=new_loop) as runner:
        runner.run(_serve(app, how, beside, started))


async def _serve(app: App, how: Listening, beside: Beside, started: Callable[[str], None]) -> None:
    driver = _socket_protocol(how.driver)
    config = uvicorn_config(app, _STOP_SECONDS, proxies=how.proxies, ws=driver)
    async with app.running(how.cluster), beside(cast("Site", app.site)):
        with listen(how.host, how.port) as listener:
            url = f"{address('http', how.host, listener)}{app.config.root_path}/"
            calm_the_collector()
            server = _Server(config, app, lambda: started(url))
            # uvicorn raises the signal again as it stops, which must not cut the closing short.
            for stop in (signal.SIGINT, signal.SIGTERM):
                signal.signal(stop, server.handle_exit)
            await server.serve([listener])


def _socket_protocol(driver: Driver) -> Any:
    """The class that takes over a socket, or None to leave it to uvicorn."""
    if driver == "picows":
        try:
            from turnhall.server.uvicorn.handover import Handover, picows_protocol

            picows_protocol(lambda _: None)
        except (ImportError, AttributeError, TypeError) as error:
            log.warning("This picows does not fit (%r), so sockets use a slower driver.", error)
        else:
            return Handover
    return None
