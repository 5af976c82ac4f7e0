"""A site with all the gateways, on a thread of this process, so that tests can reach its time."""

import asyncio
import threading
from contextlib import contextmanager
from types import SimpleNamespace

import uvicorn

from tests.support.client import PATIENCE
from turnhall.gateways import open_gateways, read_gateways
from turnhall.server import create_app
from turnhall.server.uvicorn.listening import address, listen, uvicorn_config


@contextmanager
def in_process(folder, **settings):
    """Gives `url`, `gateways`, `site`, `soon(work)` on its loop, and `skip(seconds)` of time."""
    app = create_app(db=folder / "turnhall.db")
    server, is_up, is_done = SimpleNamespace(), threading.Event(), threading.Event()

    async def serve():
        ports, loop = read_gateways(["all=0"]), asyncio.get_running_loop()

        async def skip(seconds):
            app.site.hall.time.catch_up(app.site.hall.time.now() + seconds)

        server.skip = lambda seconds: asyncio.run_coroutine_threadsafe(skip(seconds), loop).result()
        server.soon = loop.call_soon_threadsafe
        async with (
            app.running(),
            open_gateways(app.site, "127.0.0.1", ports, **settings) as server.gateways,
        ):
            with listen("127.0.0.1", 0) as listener:
                server.url = address("http", "127.0.0.1", listener)
                site = uvicorn.Server(uvicorn_config(app, 1))
                running = asyncio.create_task(site.serve([listener]))
                server.site = app.site
                is_up.set()
                await asyncio.to_thread(is_done.wait)
                site.should_exit = True
                await running

    thread = threading.Thread(target=asyncio.run, args=[serve()])
    thread.start()
    try:
        assert is_up.wait(PATIENCE)
        yield server
    finally:
        is_done.set()
        thread.join()
