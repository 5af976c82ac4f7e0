"""What one address can cost through the gateways. Each test comes from addresses of its own."""

import itertools
import json
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection
from select import select
from urllib.parse import urlsplit

import pytest
from httpx import ReadTimeout
from websockets import ConnectionClosed

from tests.gateways.in_process import in_process
from tests.gateways.matches import CASUAL
from tests.gateways.peers import Account, BeeHex, Json, Relay, http
from tests.support.client import PASSWORD, PATIENCE, Client, start_match
from tests.support.probed import Probed
from turnhall.limits.limiter import Rate

CONNECTIONS = 4
ENGINE_IO = "/socket.io/?EIO=4&transport="

_addresses = (f"192.0.2.{number}" for number in itertools.count(1))


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("budgets")
    constants = {"limits.limiter.CONNECTIONS_PER_ADDRESS": CONNECTIONS}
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


@pytest.fixture(scope="module")
def inside(tmp_path_factory):
    with in_process(tmp_path_factory.mktemp("inside"), proxies=["127.0.0.1"]) as server:
        yield server


@pytest.fixture
def indebted(inside):
    """Gives the header of a visitor who has used this many seconds of CPU."""

    def indebted(seconds):
        headers = visitor()
        inside.site.limits.budget_of(None, headers["x-forwarded-for"]).charge(seconds)
        return headers

    return indebted


PATHS = [("beehex", "/get_all_users"), ("relay", "/games"), ("turny", f"{ENGINE_IO}polling")]


@pytest.mark.parametrize(("gateway", "path"), PATHS)
def test_a_request_waits_while_its_address_is_in_debt(inside, indebted, gateway, path):
    url, headers = inside.gateways[gateway].split()[0] + path, indebted(1)
    with pytest.raises(ReadTimeout):
        http.get(url, headers=headers, timeout=0.2)
    assert http.get(url, headers=visitor()).status_code == 200


def test_a_beehex_login_does_not_wait_behind_a_neighbours_browsing(inside, indebted):
    headers = indebted(100)
    url = inside.gateways["beehex"].split()[0] + "/login"
    assert http.post(url, json={}, headers=headers).status_code == 400


@pytest.mark.parametrize("gateway", ["beehex", "cards", "relay"])
def test_a_socket_that_goes_on_sending_when_deep_in_debt_is_closed(inside, gateway):
    headers = visitor()
    with closing(Json(socket_url(inside, gateway), additional_headers=headers)) as peer:
        budget = inside.site.limits.budget_of(None, headers["x-forwarded-for"])
        budget.charge(100)
        peer.send(type=1, event=9)
        assert peer.farewell().reason == "Too many messages."


def test_what_waits_in_a_gateway_counts_toward_the_cap_on_buffers(inside, monkeypatch):
    monkeypatch.setattr("turnhall.server.guards.buffers.MOST_BYTES", 400_000)
    headers = visitor()
    with closing(Relay(inside, additional_headers=headers)) as peer:
        inside.site.limits.budget_of(None, headers["x-forwarded-for"]).charge(0.5)
        with suppress(ConnectionClosed):
            for _ in range(12):
                peer.send(padding="x" * 60_000)
        assert peer.farewell().reason == "Too many messages."


def test_a_room_code_is_no_way_to_guess_a_tables_code(inside, monkeypatch):
    host, guest = Client.guest(inside), Client.guest(inside)
    code = host.get(f"/api/tables/{start_match([host, guest])}")["code"]
    monkeypatch.setattr("turnhall.server.api.codes.WRONG_CODES", Rate(1e-9, 0, "wrong codes"))
    with closing(BeeHex(inside, Account(inside))) as peer:
        peer.send(type=3, room_id=code, game_parameters=CASUAL)
        assert "wrong codes" in peer.expect(0)["message"]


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
