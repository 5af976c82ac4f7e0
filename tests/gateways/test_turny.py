import pytest

from tests.gateways.matches import fill_turny, start_turny, win_turny
from tests.gateways.peers import Turny, eventually
from tests.support.client import Client

TRANSPORTS = [["websocket"], ["polling"], ["polling", "websocket"]]
each_transport = pytest.mark.parametrize("transports", TRANSPORTS, ids="+".join)


def sit(meet, node, host, transports=("websocket",), game="tictactoe", **auth):
    """A client at a table of the site's, which has no countdown to wait for."""
    room = host.post("/api/tables", game=game, countdown=0, ready=True, seat=1, seats=2)["id"]
    client = meet(Turny, node, transports, **auth)
    client.emit("client:join-private-room", room)
    assert client.expect("room:joined") == room
    client.expect("game:ready")
    start_turny([client], countdown=())
    return room, client


@each_transport
def test_a_match_and_its_rematch(meet, node, ada, server, transports):
    room = ada.post("/api/tables", game="tictactoe", countdown=0)["id"]
    clients = [meet(Turny, node, transports, token=ada.token), meet(Turny, node, transports)]
    clients[1].emit("client:join-private-room", room.lower())
    assert clients[1].expect("room:joined") == room
    clients[0].emit("client:join-private-room", room)
    clients[0].until("room:joined")
    for client in clients:
        assert client.transport == transports[-1]
        client.expect("game:ready")
    assert start_turny(clients, countdown=()) == clients
    win_turny(clients)
    assert start_turny(clients, countdown=()) == clients[::-1]


@each_transport
def test_a_burst_of_turns_is_played_in_order(meet, node, ada, transports):
    room, client = sit(meet, node, ada, transports, "tally")
    client.emit_all([["client:turn", n] for n in range(100)])
    assert [client.expect("game:update-state")["ply"] for _ in range(100)] == list(range(1, 101))
    assert ada.state(room)["view"][0] == list(range(100))


def test_a_refused_turn_gets_our_code(meet, node, ada):
    _, client = sit(meet, node, ada)
    refused = [
        (["client:turn", 9], "illegal_move"),
        (["client:turn", "4"], "illegal_move"),
        (["client:turn"], "bad_request"),
        (["client:dance"], "bad_request"),
        (["client:create-public-room"], "forbidden"),
    ]
    for event, code in refused:
        client.emit(*event)
        assert client.expect("game:error")["code"] == code
    client.emit_all([["client:turn", 4], ["client:turn", 5]])
    assert client.expect("game:update-state")["ply"] == 1
    assert client.expect("game:error")["code"] == "not_your_turn"


def test_a_bad_handshake_is_refused(meet, node, accounts):
    cases = [({"token": token}, "unauthorized") for token in ("wrong", accounts[0].token)]
    cases += [({"game": "chess"}, "not_found"), ({"seats": 3}, "bad_request")]
    cases += [({"bots": 2}, "bad_request"), ({"token": 5}, "bad_request")]
    for auth, code in cases:
        assert meet(Turny, node, **auth).refusal["code"] == code


def test_the_oldest_public_room_of_that_game_and_size_is_found(meet, node, ada):
    seeker = meet(Turny, node, game="fifteen", seats=2)
    seeker.emit("client:find-public-room")
    seeker.expect("room:not-found")
    hosts = [meet(Turny, node, game="Fifteen", seats=seats) for seats in (3, 2, 2)]
    rooms = []
    for host in hosts:
        host.emit("client:create-public-room")
        rooms.append(host.expect("room:created"))
    seeker.emit("client:find-public-room")
    assert seeker.expect("room:found") == rooms[1]
    hosts[0].emit("client:join-private-room", rooms[1])
    hosts[0].expect("room:not-found")
    assert [table["id"] for table in ada.get("/api/tables")["items"]] == [rooms[2], rooms[0]]
    ada.do(rooms[2], "join")
    hosts[2].expect("game:ready")
    ada.do(rooms[2], "leave")
    hosts[2].expect("game:failed")


def test_not_ready_leaves_and_the_room_reopens(meet, node, ada):
    room, (host, other) = fill_turny(meet, node)
    host.emit("client:ready")
    eventually(lambda: ada.get(f"/api/tables/{room}")["players"][0]["ready"])
    other.emit("client:not-ready")
    host.expect("game:failed")
    eventually(lambda: not ada.get(f"/api/tables/{room}")["players"][0]["ready"])
    other.emit("client:join-private-room", room)
    host.expect("game:ready")
    for client in host, other:
        client.emit("client:ready")
    assert host.until("game:will-start-in") == 3
    other.emit("client:not-ready")
    host.until("game:failed")
    eventually(lambda: ada.state(room)["status"] == "waiting")


def test_a_guest_forfeits_by_disconnecting_and_a_token_keeps_its_seat(meet, node, ada, server):
    room, guest = sit(meet, node, ada)
    guest.close()
    assert ada.until(room, lambda state: state["outcome"])["outcome"]["places"] == [2, 1]

    token = Client.guest(server).token
    room, client = sit(meet, node, ada, token=token)
    client.emit("client:turn", 4)
    client.expect("game:update-state")
    client.close()
    eventually(lambda: not ada.get(f"/api/tables/{room}")["players"][0]["present"])
    ada.move(room, 0)
    client = meet(Turny, node, token=token)
    assert client.until("game:update-state")["ply"] == 2
    client.emit("client:turn", 8)
    assert client.expect("game:update-state")["ply"] == 3


def test_players_come_and_go_while_the_match_runs(meet, node, ada):
    room = ada.post("/api/tables", game="kettle", countdown=0, ready=True)["id"]
    first, late = meet(Turny, node), meet(Turny, node)
    first.emit("client:join-private-room", room)
    first.until("game:ready")
    start_turny([first], countdown=())
    late.emit("client:join-private-room", room)
    assert late.expect("room:joined") == room
    assert late.expect("game:initial-state")["seat"] == 2
    first.emit("client:not-ready")
    ada.until(room, lambda state: state.get("empty") == [1])
    late.emit("client:turn", 0)
    assert ada.until(room, lambda state: state["outcome"])["outcome"]["places"][2] == 1


def test_bots_fill_seats(meet, node, ada):
    client = meet(Turny, node, game="trails", seats=3, bots=2)
    client.emit("client:create-private-room")
    table = ada.get(f"/api/tables/{client.expect('room:created')}")
    assert [player["bot"] for player in table["players"]] == [None, "medium", "medium"]
    client.expect("game:ready")


def test_a_realtime_game_ticks_and_takes_two_turns_at_once(meet, node, ada):
    room, client = sit(meet, node, ada, game="trails")
    client.emit_all([["client:turn", "up"], ["client:turn", "left"]])
    headings = []
    while "left" not in headings:
        headings.append(client.expect("game:update-state")["view"]["riders"][0]["heading"])
    assert headings[-2:] == ["up", "left"]
    ada.do(room, "resign")
    assert client.until("game:over")["reason"] == "resigned"
