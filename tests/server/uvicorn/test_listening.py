"""What the site needs of its port, of uvicorn and of picows that they do not do by themselves."""

import asyncio
import json
import runpy
import select
import socket
import sys
from contextlib import ExitStack
from http.client import HTTPResponse
from types import SimpleNamespace

import httpx
import pytest

from tests.support.client import PATIENCE, new_name
from tests.support.frames import CLOSE, TEXT, UPGRADE, frame, plain_socket
from tests.support.probed import Probed
from turnhall.server.http.identity import address_of
from turnhall.server.sockets.upgrade import TAKE_OVER
from turnhall.server.uvicorn import listening
from turnhall.server.uvicorn.handover import Handover, Sockets
from turnhall.server.uvicorn.listening import CannotListen, listen, with_more_queues


@pytest.mark.skipif(sys.platform != "linux", reason="The option's number is Linux's.")
def test_the_kernels_unsent_bytes_are_capped_on_a_python_that_lacks_the_options_name(monkeypatch):
    monkeypatch.delattr(socket, "TCP_NOTSENT_LOWAT", raising=False)
    with runpy.run_path(listening.__file__)["listen"]("127.0.0.1", 0) as listener:
        assert listener.getsockopt(socket.IPPROTO_TCP, 25) == 32 << 10


def offering_http2(name):
    body = json.dumps({"name": name}).encode()
    return (
        b"POST /api/guests HTTP/1.1\r\nHost: here\r\nConnection: Upgrade, HTTP2-Settings\r\n"
        b"Upgrade: h2c\r\nHTTP2-Settings: AAMAAABk\r\nContent-Length: %d\r\n\r\n%s"
    ) % (len(body), body)


@pytest.mark.parametrize("size", [1, 1000], ids=["byte by byte", "whole"])
def test_a_request_that_offers_http2_keeps_its_body(server, size):
    with plain_socket(server.port) as connection:
        for name in new_name(), new_name():
            request = offering_http2(name)
            for at in range(0, len(request), size):
                connection.sendall(request[at : at + size])
            with HTTPResponse(connection) as reply:
                reply.begin()
                assert json.load(reply)["user"]["name"] == name


def test_so_do_several_sent_together(server):
    names = [new_name() for _ in range(3)]
    with plain_socket(server.port) as connection, connection.makefile("rb") as replies:
        connection.sendall(b"".join(map(offering_http2, names)))
        connection.sendall(b"GET /api/health HTTP/1.1\r\nHost: here\r\nConnection: close\r\n\r\n")
        heard = replies.read().decode()
    assert [name for name in names if name in heard] == names


def test_replies_are_not_held_back_for_a_full_packet():
    with (
        listen("127.0.0.1", 0) as listener,
        socket.create_connection(listener.getsockname()),
        listener.accept()[0] as connection,
    ):
        assert connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux shares connections out.")
def test_a_crowd_waits_in_several_queues_on_a_port_that_no_other_server_can_take():
    with ExitStack() as stack:
        listeners = [*map(stack.enter_context, with_more_queues(listen("127.0.0.1", 0)))]
        address = listeners[0].getsockname()
        for _ in range(50):
            stack.enter_context(socket.create_connection(address))
        assert len(select.select(listeners, [], [], 0)[0]) > 1
        with pytest.raises(CannotListen, match="in use"):
            listen(*address)


def upgrade_with(*lines):
    key = b"Sec-WebSocket-Key: " + b"A" * 22 + b"=="
    head = b"GET /ws HTTP/1.1", b"UPGRADE: WebSocket", b"Sec-WebSocket-Version: 13", key
    return b"\r\n".join([*head, *lines, b"", b""])


@pytest.mark.parametrize("size", [9, 100_000], ids=["in pieces", "whole"])
@pytest.mark.parametrize(
    ("lines", "status"),
    [
        ([b"Connection: Upgrade"], 101),
        ([b"Connection: keep-alive, Upgrade", b"X-Empty: "], 101),
        ([b"Connection:upgrade"], 101),
        ([b"Connection: Upgrade", b"AUTHORIZATION: Bearer wrong"], 401),
        ([b"Connection: Upgrade", b"Origin: https://elsewhere.example"], 403),
        ([b"Connection: Upgrade", b"Sec-WebSocket-Key: short"], 400),
        ([b"Connection: Upgrade", b"Sec-WebSocket-Version: 12"], 400),
        ([b"Connection: Upgrade", b"No colon"], 400),
        ([b"Connection: Upgrade", b"X-Null: \0"], 400),
    ],
)
def test_an_upgrade_is_judged_alike_however_it_arrives(server, lines, status, size):
    request = upgrade_with(*lines)
    with plain_socket(server.port) as connection:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connection.sendall(request[:size])
        # By the time that another request is answered, the first piece has been read alone.
        httpx.get(f"http://127.0.0.1:{server.port}/api/health", trust_env=False)
        if rest := request[size:]:
            connection.sendall(rest)
        assert connection.recv(4096).startswith(b"HTTP/1.1 %d" % status)


@pytest.mark.parametrize(
    ("host", "counted_as"),
    [
        ("192.0.2.7", "192.0.2.7"),
        ("::ffff:192.0.2.7", "192.0.2.7"),
        ("2001:db8:0:1:a:b:c:d", "2001:db8:0:1::"),
        ("fe80::1%eth0", "fe80::"),
        ("unix:somewhere", "unix:somewhere"),
    ],
)
def test_limits_go_by_subscriber(host, counted_as):
    assert address_of({"client": (host, 1)}) == counted_as


@pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="This machine has no IPv6.")
def test_every_address_includes_ipv4_and_its_proxy(tmp_path):
    flags = "--host", "::", "--trust-proxy", "127.0.0.1"
    constants = {"limits.limiter.CONNECTIONS_PER_ADDRESS": 1}
    with Probed(tmp_path, *flags, constants=constants, rate_limits=True) as server:
        url = f"http://127.0.0.1:{server.port}/api/health"
        assert httpx.get(url, trust_env=False).status_code == 200
        with plain_socket(server.port) as first, plain_socket(server.port) as second:
            for connection, forwarded in (first, b"192.0.2.1"), (second, b"192.0.2.2"):
                connection.sendall(UPGRADE[:-2] + b"x-forwarded-for: %s\r\n\r\n" % forwarded)
                assert connection.recv(4096).startswith(b"HTTP/1.1 101")


@pytest.mark.parametrize(
    ("sent", "faults"),
    [(frame(TEXT, b"{}"), [ZeroDivisionError]), (b"\x81\x00", [])],
    ids=["our fault", "the client's"],
)
def test_picows_logs_our_faults_and_not_a_clients(caplog, sent, faults):
    def connect(wire):
        return SimpleNamespace(
            receive=lambda _: 1 / 0, closed=lambda: None, end=lambda: wire.close(1011, "")
        )

    async def app(scope, receive, send):
        scope["extensions"][TAKE_OVER]["accept"](connect)

    async def talk():
        listener = await asyncio.get_running_loop().create_server(
            lambda: Handover(app, Sockets()), "127.0.0.1", 0
        )
        async with listener:
            reader, writer = await asyncio.open_connection(*listener.sockets[0].getsockname())
            writer.write(UPGRADE)
            await reader.readuntil(b"\r\n\r\n")
            writer.write(sent)
            assert (await asyncio.wait_for(reader.read(1), PATIENCE))[0] & 15 == CLOSE
            writer.close()

    asyncio.run(talk())
    assert [record.exc_info[0] for record in caplog.records] == faults
