"""What one address can cost through the gateways. Each test comes from addresses of its own."""

import itertools
import json
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection
from select import select
from urllib.parse import urlsplit

import pytest
from websockets import ConnectionClosed

from tests.gateways.peers import Json, Relay, http
from tests.support.client import PASSWORD, PATIENCE, Client
from tests.support.probed import Probed

CONNECTIONS = 4
ENGINE_IO = "/socket.io/?EIO=4&transport="

_addresses = (f"192.0.2.{number}" for number in itertools.count(1))


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("budgets")
    constants = {"hall.limits.CONNECTIONS_PER_ADDRESS": CONNECTIONS}
    with Probed(folder, "--gateway", "all=0", constants=constants, rate_limits=True) as server:
        yield server
        assert "Traceback" not in server.log


def visitor():
    """The header that a proxy on this machine adds for someone new."""
    return {"x-forwarded-for": next(_addresses)}


def socket_url(server, gateway):
    url = server.gateways[gateway].rpartition(" ")[2].replace("http", "ws")
    return f"{url}{ENGINE_IO}websocket" if gateway == "turny" else url


def polling_url(server, headers):
    url = f"{server.gateways['turny']}{ENGINE_IO}polling"
    return f"{url}&sid={json.loads(http.get(url, headers=headers).text[1:])['sid']}"


@pytest.mark.parametrize("gateway", ["beehex", "cards", "relay", "turny"])
def test_visitors_behind_a_trusted_proxy_have_limits_of_their_own(server, meet, gateway):
    for _ in range(CONNECTIONS + 1):
        meet(lambda _: Json(socket_url(server, gateway), additional_headers=visitor()))


def test_one_visitors_wrong_beehex_passwords_lock_nobody_else_out(server):
    name = Client.registered(server).user["name"]
    url, guesser = server.gateways["beehex"].split()[0] + "/login", visitor()

    def log_in(headers, password):
        body = {"username": name, "password": password}
        return http.post(url, json=body, headers=headers).status_code

    assert 429 in (log_in(guesser, "a wrong guess") for _ in range(20))
    assert log_in(visitor(), PASSWORD) == 200


@pytest.mark.parametrize("gateway", ["beehex", "cards", "relay", "turny"])
def test_an_address_may_send_only_so_many_bytes(server, gateway):
    message = json.dumps({"type": 1, "event": 9, "padding": "x" * 250_000})
    url = socket_url(server, gateway)
    with closing(Json(url, additional_headers=visitor())) as peer:
        with suppress(ConnectionClosed):
            for _ in range(150):
                peer.raw.send("42" + message if gateway == "turny" else message)
        farewell = peer.farewell()
    assert gateway == "turny" or "from this address" in farewell.reason


def test_socket_io_packets_that_carry_no_message_are_paid_for(server):
    headers = visitor()
    url, pongs = polling_url(server, headers), "\x1e".join("3" * 2000)
    statuses = (http.post(url, content=pongs, headers=headers).status_code for _ in range(100))
    assert any(status != 200 for status in statuses)


def test_each_open_poll_counts_as_a_connection(server):
    headers = visitor()
    url = urlsplit(polling_url(server, headers))
    with ExitStack() as stack:
        polls = [HTTPConnection(url.netloc) for _ in range(2 * CONNECTIONS)]
        for poll in polls:
            stack.enter_context(closing(poll))
            poll.request("GET", f"{url.path}?{url.query}", headers=headers)
        answered, _, _ = select([poll.sock for poll in polls], [], [], PATIENCE)
        assert answered[0].recv(12) == b"HTTP/1.1 429"


def test_a_lobby_cannot_hold_a_large_map(meet):
    member = meet(lambda server: Relay(server, additional_headers=visitor()))
    member.send(createLobby={"maxCap": 2, "mapInfo": [{}] * 15_000})
    assert member.next() == {"joinError": "A lobby's title and map can have up to 4 KB."}
