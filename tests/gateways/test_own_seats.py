"""A gateway acts only for the seats that were taken through it."""

import pytest

from tests.gateways.matches import CASUAL
from tests.gateways.peers import BeeHex, Turny
from tests.support.client import Client, start_match
from turnhall.gateways.seats import NO_OFFERS

HEX = {"game": "hex", "options": {"size": 5, "swap": False}}


@pytest.mark.parametrize("disguise", [{}, {"without": NO_OFFERS, "gateway": "beehex"}])
def test_a_beehex_token_can_only_watch_a_match_made_on_the_site(meet, server, accounts, disguise):
    players = [account.on_site(server) for account in accounts]
    table = start_match(players, **HEX, rated=True, **disguise)
    socket = meet(BeeHex, accounts[0])
    socket.join(players[0].state(table)["match"])
    for message in {"type": 4, "x": 0, "y": 0}, {"type": 5}:
        socket.send(**message)
        assert "only watch" in socket.expect(0)["message"]
    assert players[0].move(table, 3)["status"] == "playing"
    assert socket.expect(4)["x"] == 3
    socket.send(type=0, game_parameters=CASUAL)
    socket.expect(1)


def test_it_cannot_take_over_a_seat_by_the_tables_code(meet, server, accounts):
    site = accounts[0].on_site(server)
    table = site.post("/api/tables", **HEX, code="my own table")["id"]
    socket = meet(BeeHex, accounts[0])
    socket.send(type=3, room_id="my own table", game_parameters=CASUAL)
    socket.send(type=1)
    socket.send(type=5)
    assert "somewhere else" in socket.expect(0)["message"]
    socket.expect(0)
    assert site.get(f"/api/tables/{table}")["yours"] == [0]


def test_it_cannot_cancel_a_seek_made_on_the_site(meet, server, accounts):
    site, socket = accounts[0].on_site(server), meet(BeeHex, accounts[0])
    with site.socket() as seeker:
        seeker.do("seek", game="connect4")
        socket.send(type=1)
        socket.send(type=5)
        socket.expect(0)
        assert site.get("/api/me")["status"] == "seeking"


def test_a_turny_client_is_not_put_into_its_users_match_on_the_site(meet, node, server):
    site, opponent = Client.guest(server), meet(Turny, node)
    opponent.emit("client:create-private-room")
    site.do(opponent.expect("room:created"), "join")
    client = meet(Turny, node, token=site.token)
    client.emit("client:ready")
    assert client.expect("game:error")["message"] == "You are not in a room."
