"""Rates and timeouts, on a site in this process, so that the timeouts can be short."""

import socket
from contextlib import ExitStack, closing, suppress

import pytest
from websockets import ConnectionClosed, InvalidStatus

from tests.gateways import matches
from tests.gateways.in_process import in_process
from tests.gateways.peers import Account, BeeHex, Cards, EngineIo, Relay, Tcp, http
from tests.support.client import PATIENCE
from turnhall.gateways import relay, web
from turnhall.gateways.beehex import auth, player
from turnhall.limits import limiter
from turnhall.protocol.limits import Rate

SILENCE = 1.5


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with ExitStack() as stack:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(relay, "SILENCE_SECONDS", SILENCE)
            server = stack.enter_context(in_process(tmp_path_factory.mktemp("limits")))
        yield server


@pytest.fixture
def meet(server):
    peers = []
    yield lambda kind, *args: peers.append(kind(server, *args)) or peers[-1]
    for peer in peers:
        peer.close()


def test_a_burst_of_a_hundred_is_allowed(meet):
    peer = meet(Relay)
    for _ in range(100):
        peer.send(heartbeat=True)
    assert [peer.next() for _ in range(100)] == [{"heartbeat": True}] * 100


@pytest.mark.parametrize("kind", [BeeHex, Cards, Relay])
def test_a_burst_of_thousands_is_closed(meet, kind):
    peer = meet(kind)
    with suppress(ConnectionClosed):
        for _ in range(3000):
            peer.send(type=1, event=5, heartbeat=True)
    assert peer.farewell().reason == "Too many messages."


def test_so_it_is_on_socket_io_and_on_tcp(meet):
    peer = meet(EngineIo)
    for _ in range(3000):
        peer.raw.send("42[]")
    while peer.raw.recv(PATIENCE) != "1":
        pass
    peer, refusals = meet(Tcp), 0
    peer.send(*[0, 0] * 3000)
    with suppress(ConnectionError):
        while peer.next():
            refusals += 1
    assert refusals < 1000


def test_an_address_may_connect_only_so_often(meet, server, monkeypatch):
    monkeypatch.setattr(web, "ANONYMOUS", Rate(1e-6, 2, "requests"))
    statuses = [http.get(server.gateways["relay"] + "/games").status_code for _ in range(3)]
    assert statuses == [200, 200, 429]
    with pytest.raises(InvalidStatus, match="429"):
        meet(Cards)


def test_an_address_may_hold_only_so_many_connections(meet, monkeypatch):
    meet(Relay)
    monkeypatch.setattr(limiter, "CONNECTIONS_PER_ADDRESS", 1)
    for kind in BeeHex, Cards, EngineIo, Relay:
        with pytest.raises(InvalidStatus, match="429"):
            meet(kind)
    with suppress(ConnectionError):
        assert meet(Tcp).next() == ()


class Mute(socket.socket):
    """Stops sending, pongs too, as a peer does whose network has gone."""

    is_mute = False

    def sendall(self, data):
        if not self.is_mute:
            super().sendall(data)


def test_a_silent_relay_client_is_dropped_but_not_one_that_answers_pings(meet, server):
    host, line = meet(Relay), Mute()
    line.connect(("127.0.0.1", int(server.gateways["relay"].rpartition(":")[2])))
    with closing(Relay(server, sock=line)) as silent:
        silent.send(joinLobby={"gameID": host.create(maxCap=3)})
        host.next()
        line.is_mute = True
        assert host.next() == {"playerLeftGame": silent.id}
    host.send(heartbeat=True)
    assert host.next() == {"heartbeat": True}


def test_an_idle_beehex_socket_is_closed_but_not_one_that_watches(meet, server, monkeypatch):
    game, players = matches.start_beehex(meet, [Account(server), Account(server)])
    spectator = meet(BeeHex)
    spectator.join(game)
    monkeypatch.setattr(player, "IDLE_SECONDS", 0.1)
    matches.place([*players, spectator], [(0, 0)])
    assert meet(BeeHex).farewell().reason == "The socket was idle."
    players[1].send(type=5)
    assert spectator.expect(5)["status"] == 1
    assert spectator.farewell().reason == "The socket was idle."


@pytest.mark.parametrize("method", ["OPTIONS", "DELETE"])
def test_a_beehex_request_that_reaches_no_route_is_counted_too(server, monkeypatch, method):
    monkeypatch.setattr(auth, "ANONYMOUS", Rate(1e-6, 1, method))
    url, page = server.gateways["beehex"].split()[0], {"origin": "http://127.0.0.1:1"}
    first, second = (http.request(method, url, headers=page) for _ in range(2))
    assert first.status_code != 429 == second.status_code
    assert second.headers["access-control-allow-origin"] == page["origin"]
