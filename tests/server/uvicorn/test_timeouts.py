"""Clients that dawdle, hoard connections or vanish, on a server with shortened limits."""

import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from urllib.parse import urlsplit

import psutil
import pytest
from websockets import InvalidStatus

from tests.support import frames
from tests.support.client import PATIENCE, Client, start_match
from tests.support.frames import frame, plain_socket, raw_socket, vanish
from tests.support.probed import Probed
from tests.support.programs import until

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs signals")

SECONDS, PER_USER, PER_ADDRESS = 2, 3, 20
CONSTANTS = {
    "server.uvicorn.http_timeouts.PATIENCE_SECONDS": SECONDS,
    "server.uvicorn.socket_timeouts.SILENCE_SECONDS": SECONDS,
    "server.sockets.pinger.PING_SECONDS": SECONDS / 2,
    "limits.limiter.CONNECTIONS_PER_USER": PER_USER,
    "limits.limiter.CONNECTIONS_PER_ADDRESS": PER_ADDRESS,
}
POST = b"POST %s HTTP/1.1\r\nContent-Length: 9000\r\n\r\n"
HEALTH = b"GET /api/health HTTP/1.1\r\n\r\n"
FIRST_FRAGMENT = frame(frames.TEXT, b"{", is_last=False)


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    """The gateways' sockets are carried as the ASGI driver's are."""
    folder, gateways = tmp_path_factory.mktemp("slow"), "cards=0,connect4=0"
    with Probed(folder, "--gateway", gateways, constants=CONSTANTS, rate_limits=True) as server:
        yield server
        assert " ERROR " not in server.log


@pytest.fixture
def server(running):
    wait_for_connections(running, 0)
    return running


def wait_for_connections(server, count):
    until(lambda: Client(server).get("/api/health")["connections"] == count)


def test_no_slow_sender_or_reader_holds_a_connection_but_a_patient_player_does(server, ada, ben):
    site = server.port
    cards, connect4 = (urlsplit(server.gateways[n]).port for n in ("cards", "connect4"))
    table = start_match([ada, ben])
    version = ada.state(table)["version"]
    # Each opens a connection, says something, and then says a little more, again and again.
    dawdlers = {
        "nothing": (plain_socket(site), b"", b""),
        "blank lines": (plain_socket(site), HEALTH, b"\r\n"),
        "headers": (plain_socket(site), b"GET / HTTP/1.1\r\n", b"a: b\r\n"),
        "a second request": (plain_socket(site), HEALTH + b"GET /", b"a"),
        "a body": (plain_socket(site), POST % b"/api/guests", b" "),
        "a body after its refusal": (plain_socket(site), POST % b"/api/nowhere", b" "),
        "replies unread": (
            plain_socket(site),
            b"GET /api/openapi.json HTTP/1.1\r\n\r\n" * 300,
            b"",
        ),
        "a gateway's headers": (plain_socket(cards), b"GET / HTTP/1.1\r\n", b"a: b\r\n"),
        "half of two bytes": (plain_socket(connect4), b"\x80", b""),
    }
    for name, port in ("site", site), ("gateway", cards):
        for what, first, more in (
            ("a frame", frame(frames.TEXT, b" " * 9000)[:9], b" "),
            ("fragments", FIRST_FRAGMENT, frame(frames.MORE, is_last=False)),
            ("a fragment and pongs", FIRST_FRAGMENT, frame(frames.PONG)),
        ):
            dawdlers[f"{what} to the {name}"] = raw_socket(port), first, more
    with ExitStack() as stack, ThreadPoolExecutor() as pool:
        for connection, first, _ in dawdlers.values():
            stack.enter_context(connection).sendall(first)
        ports = {name: dawdler[0].getsockname()[1] for name, dawdler in dawdlers.items()}
        poll = pool.submit(ada.state, table, after=version, wait=50)
        process, deadline = psutil.Process(server.process.pid), time.monotonic() + PATIENCE
        while ports:
            assert time.monotonic() < deadline, f"still connected: {list(ports)}"
            time.sleep(0.2)
            for name in ports:
                with suppress(OSError):
                    dawdlers[name][0].sendall(dawdlers[name][2])
            held = {one.raddr.port for one in process.net_connections() if one.raddr}
            ports = {name: port for name, port in ports.items() if port in held}
        assert dawdlers["a body"][0].recv(4096).startswith(b"HTTP/1.1 408")
        ada.move(table, 4)
        assert poll.result()["ply"] == 1


def test_the_head_of_a_request_is_limited(server, nobody):
    assert nobody.request("GET", "/api/health", {"cookie": "x" * 60_000}).status_code == 200
    refused = nobody.request("GET", "/api/health", {"cookie": "x" * 66_000})
    assert (refused.status_code, refused.json()["code"]) == (431, "bad_request")
    with plain_socket(server.port) as connection, pytest.raises(ConnectionError):  # noqa: PT012
        connection.sendall(b"GET / HTTP/1.1\r\ncookie: ")
        for _ in range(500):
            connection.sendall(b"x" * 100_000)


def test_a_user_and_an_address_may_hold_only_so_many_connections(server, ada, ben, nobody):
    table = start_match([ada, ben])
    poll = f"/api/tables/{table}/state?after={ada.state(table)['version']}&wait=9"
    with ExitStack() as stack:
        hers = [stack.enter_context(ada.socket()) for _ in range(PER_USER)]
        with pytest.raises(InvalidStatus, match="429"):
            ada.socket()
        assert ada.refused("GET", poll) == (429, "rate_limited")
        others = [stack.enter_context(nobody.socket()) for _ in range(PER_ADDRESS - PER_USER)]
        with pytest.raises(InvalidStatus, match="429"):
            ben.socket()
        assert ben.refused("GET", poll) == (429, "rate_limited")
        assert f"up to {PER_USER}" in others[0].ask("hello", token=ada.token)["message"]
        # A socket that is already counted needs no more room.
        others[0].do("hello", token=ben.token)
        hers[0].do("hello", token=ada.token)
        hers[0].do("move", table=table, turn=0, move=4)
        hers[1].raw.close()
        wait_for_connections(server, PER_ADDRESS - 1)
        stack.enter_context(ada.socket()).do("me")


def test_a_closed_socket_is_freed_without_the_collector(server, ada, ben):
    table, before = start_match([ada, ben]), server.census()
    for _ in range(10):
        connection = raw_socket(server.port, {"type": "watch", "table": table})
        connection.recv(1)
        vanish(connection)
    wait_for_connections(server, 0)
    assert server.census()["Connection"] <= before["Connection"]
    until(lambda: server.census()["Task"] <= before["Task"])


def test_under_overload_new_matches_are_refused_and_running_ones_go_on(server, ada, ben):
    table = start_match([ada, ben])

    def create():
        return ada.request("POST", "/api/tables", json={"game": "hex"})

    for _ in range(20):
        server.process.send_signal(signal.SIGSTOP)
        time.sleep(1.1)
        server.process.send_signal(signal.SIGCONT)
        if (reply := create()).status_code != 200:
            break
    assert (reply.status_code, reply.headers["retry-after"]) == (503, "1")
    assert "too busy" in reply.json()["message"]
    assert ada.move(table, 4)["ply"] == 1
    until(lambda: create().status_code == 200)
