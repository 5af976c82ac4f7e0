import asyncio
import inspect
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from types import SimpleNamespace

import pytest

from tests.support.server import Server, game_files
from tests.web.site.proxy import Proxy
from turnhall import backoff
from turnhall.client import connection

TIMED = "tests.support.timed_games"


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    """Run this folder's `async def` tests."""
    test = pyfuncitem.obj
    if not inspect.iscoroutinefunction(test):
        return None
    fixtures = {name: pyfuncitem.funcargs[name] for name in inspect.signature(test).parameters}
    asyncio.run(asyncio.wait_for(test(**fixtures), 180))
    return True


@pytest.fixture(scope="package")
def front_end(tmp_path_factory):
    """A folder that is served on an origin of its own."""
    folder = tmp_path_factory.mktemp("front")
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        Thread(target=site.serve_forever, args=[0.05], daemon=True).start()
        yield SimpleNamespace(folder=folder, url=f"http://127.0.0.1:{site.server_port}")
        site.shutdown()


@pytest.fixture(scope="package")
def hall(tmp_path_factory, front_end):
    """One server for all these tests. Some kill it, and they start it again."""
    folder = tmp_path_factory.mktemp("hall")
    with Server(folder, *game_files(folder), "--allow-origin", front_end.url) as server:
        yield server


@pytest.fixture(scope="package")
def timed_hall(tmp_path_factory):
    """A server with games that have timers, undo, chairs and teams."""
    folder = tmp_path_factory.mktemp("timed")
    games = game_files(folder, Fuse=TIMED, Builder=TIMED, Cafe=TIMED, Pairs="tests.client.games")
    with Server(folder, *games) as server:
        yield server


@pytest.fixture
def network(hall):
    proxy = Proxy(hall.port)
    yield proxy
    proxy.close()


@pytest.fixture(autouse=True)
def _retry_quickly(monkeypatch):
    monkeypatch.setattr(connection, "FIRST_RETRY_SECONDS", 0.005)
    monkeypatch.setattr(backoff, "LONGEST_SECONDS", 0.1)
