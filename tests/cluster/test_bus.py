"""One node's connection to a real NATS server."""

import asyncio
import signal
from contextlib import asynccontextmanager

import pytest

from tests.support.clusters import local_cluster
from turnhall.cluster import bus as buses
from turnhall.cluster.bus import Bus, BusError

ADA = "authorization {{ users: [{{user: ada, password: {password}, permissions: {{{may}}}}}] }}"


@pytest.fixture
def nats(tmp_path):
    settings = tmp_path / "nats.conf"

    def allow(password="hunter2", may=""):
        settings.write_text(ADA.format(password=password, may=may))
        server.send(signal.SIGHUP)

    server = local_cluster("nats-server").Nats(tmp_path, "-c", settings)
    server.allow, server.url = allow, f"nats://ada:hunter2@127.0.0.1:{server.port}"
    yield server
    server.stop()


@asynccontextmanager
async def connected(url, name="a"):
    heard = asyncio.Queue()
    bus = Bus(url, name, heard.put_nowait)
    chores = []
    try:
        await bus.connect()
        chores = [asyncio.create_task(chore) for chore in (bus.carry(), bus.stay_connected())]
        yield bus, heard
    finally:
        for chore in chores:
            chore.cancel()
        await bus.close()


async def becomes(bus, *, is_up):
    while bus.is_up != is_up:
        await bus.changed.wait()
        bus.changed.clear()


def refusal(url):
    async def connect():
        async with connected(url):
            pass

    with pytest.raises(BusError) as refused:
        asyncio.run(connect())
    assert "hunter2" not in str(refused.value)
    return str(refused.value)


def test_a_node_that_the_server_throws_out_comes_back(nats):
    async def run():
        async with asyncio.timeout(30), connected(nats.url) as (bus, heard):
            nats.allow(password="another")
            await becomes(bus, is_up=False)
            nats.allow()
            await becomes(bus, is_up=True)
            async with connected(nats.url, "b") as (other, _):
                other.send("a", b"hello")
                assert await heard.get() == b"hello"

    nats.allow()
    nats.start()
    asyncio.run(run())


@pytest.mark.parametrize(
    ("settings", "scheme", "cause"),
    [
        ({"password": "another"}, "nats", "authorization violation"),
        ({"may": "subscribe: theirs"}, "nats", "permissions violation"),
        ({"may": "publish: theirs"}, "nats", "permissions violation"),
        ({}, "tls", "secure connection"),
    ],
)
def test_a_server_that_will_not_do_is_refused_with_the_cause(
    nats, monkeypatch, settings, scheme, cause
):
    monkeypatch.setattr(buses, "_CONNECT_SECONDS", 1)
    nats.allow(**settings)
    nats.start()
    assert cause in refusal(nats.url.replace("nats:", f"{scheme}:")).lower()


def test_an_old_server_is_refused(nats, monkeypatch):
    monkeypatch.setattr(buses, "OLDEST", (99, 0))
    nats.allow()
    nats.start()
    assert refusal(nats.url).startswith("Turnhall needs NATS 99.0 or newer, and this is 2.")
