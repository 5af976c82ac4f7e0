"""Run the app on uvicorn, as `turnhall serve` does."""

import asyncio
import signal
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from typing import Literal, TypeAlias, cast

from msgspec import Struct

from turnhall.server.app import App
from turnhall.server.process import (
    allow_many_sockets,
    calm_the_collector,
    new_loop,
    stop_on_hangup,
)
from turnhall.server.running import Membership
from turnhall.server.site import Site
from turnhall.server.uvicorn.handover import Sockets
from turnhall.server.uvicorn.listening import address, listen, uvicorn_config, with_more_queues
from turnhall.server.uvicorn.server import Server

Driver: TypeAlias = Literal["picows", "asgi"]
# Something else that serves the site, and is up before its own port is.
Beside: TypeAlias = Callable[[Site], AbstractAsyncContextManager[object]]

_STOP_SECONDS = 5


class Listening(Struct, frozen=True):
    host: str
    port: int
    driver: Driver
    # The addresses and networks whose `X-Forwarded-For` is believed.
    proxies: list[str]
    cluster: Membership | None


def serve(app: App, how: Listening, beside: Beside, started: Callable[[str], None]) -> None:
    """Serve until interrupted, and call `started` with the site's address once it is up."""
    allow_many_sockets()
    stop_on_hangup()
    with asyncio.Runner(loop_factory=new_loop) as runner:
        runner.run(_serve(app, how, beside, started))


async def _serve(app: App, how: Listening, beside: Beside, started: Callable[[str], None]) -> None:
    sockets = Sockets()
    fast = sockets if how.driver == "picows" else None
    config = uvicorn_config(app, _STOP_SECONDS, proxies=how.proxies, sockets=fast)

    def stop() -> None:
        if app.site:
            app.site.connections.end_all()
        sockets.close()

    async with app.running(how.cluster), beside(cast("Site", app.site)), sockets.running():
        with listen(how.host, how.port) as listener:
            url = f"{address('http', how.host, listener)}{app.config.root_path}/"
            listeners = with_more_queues(listener)
            calm_the_collector()
            server = Server(config, lambda: started(url), stop)
            # uvicorn raises the signal again as it stops, which must not cut the closing short.
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, server.handle_exit)
            await server.serve(listeners)
