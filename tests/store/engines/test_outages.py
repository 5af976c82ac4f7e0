"""A server whose database hangs, or whose file descriptors run out, says so and recovers."""

import socket
import sys
from contextlib import ExitStack, contextmanager, suppress

import httpx
import pytest

from tests.support.client import Client, start_match
from tests.support.probed import Probed
from tests.support.programs import until

UNAVAILABLE = 503, "unavailable"


def readiness(server):
    """On a new connection, as a load balancer asks."""
    with suppress(httpx.TransportError):
        return httpx.get(f"{server.url}/api/ready", trust_env=False).status_code
    return None


class Hanging(Probed):
    """Its SQLite commits wait while the file `gate` exists, as on a disk that has stalled."""

    def command(self):
        python, flag, start, *rest = super().command()
        stall = (
            "import os, time, sqlalchemy as sa\n"
            "@sa.event.listens_for(sa.Engine, 'commit')\n"
            "def stall(db, current=__import__('threading').current_thread):\n"
            f"    while 'writer' in current().name and os.path.exists({str(self.gate)!r}):\n"
            "        time.sleep(0.01)\n"
        )
        return [python, flag, stall + start, *rest]


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def site(request, tmp_path_factory):
    """A server, and a way to make its commits hang."""
    folder = tmp_path_factory.mktemp("outages")
    server = Hanging(folder, constants={"hall.storage.loader.IDLE_LOOKS": 1})
    server.gate = folder / "gate"
    hang, release = server.gate.touch, server.gate.unlink
    if request.param == "postgres":
        postgres = request.getfixturevalue("postgres")
        postgres.query("CREATE DATABASE outages")
        server.db = postgres.url("outages")

        def wait_for(standby):
            postgres.query(f"ALTER SYSTEM SET synchronous_standby_names = '{standby}'")
            postgres.query("SELECT pg_reload_conf()")
            until(lambda: postgres.query("SHOW synchronous_standby_names") == [(standby,)])

        hang, release = lambda: wait_for("missing"), lambda: wait_for("")

    @contextmanager
    def hung():
        said = len(server.log)
        hang()
        try:
            yield
            until(lambda: readiness(server) == 503, 20)
            assert "has not answered for" in server.log[said:]
        finally:
            release()
        until(lambda: readiness(server) == 200)

    with server:
        yield server, hung


def test_a_move_whose_commit_hangs_is_unavailable_and_then_played_once(site):
    server, hung = site
    ada, ben = Client.guest(server), Client.guest(server)
    table = start_match([ada, ben])
    move = f"/api/tables/{table}/moves"
    with ben.socket() as his:
        his.do("watch", table=table)
        with hung():
            for _ in range(2):
                assert ada.refused("POST", move, turn=0, move=4) == UNAVAILABLE
            assert ada.refused("POST", "/api/guests", name="Queued") == UNAVAILABLE
            assert ben.state(table)["ply"] == 0
    assert ada.do(table, "moves", turn=0, move=4)["ply"] == 1
    assert ben.move(table, 0)["ply"] == 2
    assert Client.guest(server, name="Queued").user["name"] == "Queued"


def test_an_accounts_write_that_hangs_is_unavailable(site):
    server, hung = site
    with hung():
        assert Client(server).refused("POST", "/api/guests") == UNAVAILABLE
    assert Client.guest(server).get("/api/me")


def test_a_table_whose_waking_hangs_is_unavailable_and_then_wakes(site):
    server, hung = site
    ada, ben = Client.guest(server), Client.guest(server)
    table = start_match([ada, ben])
    until(lambda: ada.get("/api/health")["tables"] == 0)
    with hung():
        assert ada.refused("GET", f"/api/tables/{table}/state") == UNAVAILABLE
    assert ada.move(table, 4)["ply"] == 1


def test_a_hang_is_noticed_though_nobody_is_playing(site):
    with site[1]():
        pass


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
def test_when_descriptors_run_out_newcomers_are_told_and_players_play_on(tmp_path):
    import resource

    with Probed(tmp_path) as server, ExitStack() as crowd:
        ada, ben = Client.guest(server), Client.guest(server)
        table = start_match([ada, ben])
        with ada.socket() as hers:
            hers.do("watch", table=table)
            resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, (100, 100))
            for _ in range(100):
                crowd.enter_context(socket.create_connection(("127.0.0.1", server.port)))
            until(lambda: readiness(server) == 503, 10)
            assert "File descriptors have run out" in server.log
            reply = httpx.post(f"{server.url}/api/guests", json={}, trust_env=False)
            assert (reply.status_code, reply.json()["code"]) == UNAVAILABLE
            hers.do("move", table=table, turn=0, move=4)
        crowd.close()
        until(lambda: readiness(server) == 200)
        assert ben.move(table, 0)["ply"] == 2
