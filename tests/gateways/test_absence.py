"""No client is left waiting for an opponent who has gone."""

import pytest

from tests.gateways import matches
from tests.gateways.in_process import in_process
from tests.gateways.peers import CHOOSE, LEFT, WAITING, BeeHex, Cards, Relay, Tcp, Turny, eventually
from tests.support.client import Client
from turnhall.gateways.connect4 import player as connect4

CLAIM_SECONDS = 121


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with in_process(tmp_path_factory.mktemp("absence")) as server:
        yield server


def wait_out(server, table, seat, seconds=CLAIM_SECONDS):
    """Let time pass, from when the server has seen that a seat's player has gone."""

    def has_gone():
        server.skip(1)
        return not Client(server).get(f"/api/tables/{table}")["players"][seat]["present"]

    eventually(has_gone)
    server.skip(seconds)


def start_beehex(meet, server, accounts, moves):
    game, players = matches.start_beehex(meet, accounts)
    matches.place(players, matches.ACROSS[:moves])
    [table] = accounts[0].on_site(server).get("/api/me")["tables"]
    return game, table["id"], players


def test_beehex_claims_and_its_user_can_search_again(meet, server, accounts):
    _, table, (first, second) = start_beehex(meet, server, accounts, 3)
    second.close()
    wait_out(server, table, 1)
    assert first.expect(5)["status"] == 1
    first.send(type=0, game_parameters=matches.CASUAL)
    first.expect(1)


def test_a_beehex_search_claims_a_game_that_both_have_left(meet, server, accounts):
    game, table, players = start_beehex(meet, server, accounts, 3)
    for seat, player in enumerate(players):
        player.close()
        wait_out(server, table, seat)
    socket = meet(BeeHex, accounts[0])
    socket.send(type=0, game_parameters=matches.CASUAL)
    socket.expect(1)
    assert accounts[0].post(f"/get_game/{game}").json()["status"] == 1


def test_or_leads_back_to_it_if_it_is_the_searchers_turn(meet, server, accounts):
    game, table, players = start_beehex(meet, server, accounts, 2)
    for seat, player in enumerate(players):
        player.close()
        wait_out(server, table, seat)
    socket = meet(BeeHex, accounts[0])
    socket.send(type=0, game_parameters=matches.CASUAL)
    socket.expect(0)
    assert socket.expect(2)["game_id"] == game


def test_cards_claims(meet, server, ada):
    player = meet(Cards, "Ada")
    [table] = ada.get("/api/tables", game="war")["items"]
    ada.do(table["id"], "join")
    player.next()
    player.play()
    player.next()
    wait_out(server, table["id"], 1)
    assert player.next()["endgame"] == player.record["id"]


def test_the_relay_claims(meet, server, ada):
    host = meet(Relay)
    ada.do(table := host.create(), "join")
    wait_out(server, table, 1)
    assert [host.next() for _ in range(3)][-1] == {"playerLeftGame": host.id + 1}


def test_turny_claims(meet, server, node, ada):
    room = ada.post("/api/tables", game="tictactoe", countdown=0, ready=True)["id"]
    client = meet(Turny, node)
    with ada.socket() as site:
        site.do("watch", table=room)
        client.emit("client:join-private-room", room)
        client.until("game:ready")
        client.emit("client:ready")
        client.until("game:started")
    wait_out(server, room, 0)
    assert client.until("game:over")["places"] == [2, 1]


def test_connect4_gives_up_on_one_who_goes_before_the_start(meet, server, ada, monkeypatch):
    monkeypatch.setattr(connect4, "AWAY_SECONDS", 0, raising=False)
    player = meet(Tcp)
    player.hears(WAITING)
    [table] = ada.get("/api/tables", game="connect4")["items"]
    ada.do(table["id"], "join")
    server.skip(CLAIM_SECONDS)
    player.hears(CHOOSE, LEFT, WAITING)
    ada.do(table["id"], "leave")
