"""Every test here runs on both drivers."""

import json
import time
from contextlib import ExitStack
from itertools import takewhile

import pytest
from websockets import ConnectionClosed, InvalidStatus

from tests.server.conftest import OTHER_ORIGIN
from tests.support.client import PASSWORD, Client, new_name, start_match
from tests.support.frames import (
    MORE,
    TEXT,
    UPGRADE,
    frame,
    frames_from,
    plain_socket,
    raw_socket,
    vanish,
)
from turnhall.server.outbox import AT_ONCE

pytestmark = pytest.mark.usefixtures("driver")


def wait_for_connections(client, count):
    deadline = time.monotonic() + 30
    while client.get("/api/health")["connections"] != count:
        assert time.monotonic() < deadline


def test_a_whole_match_with_a_spectator(ada, ben, nobody):
    with ada.socket() as first, ben.socket() as second, nobody.socket() as onlooker:
        onlooker.do("watch_lobby")
        table = first.do("create", game="tictactoe", countdown=0, public=True)["table"]
        while table not in str(onlooker.next("lobby")):
            pass
        for socket in (first, second, onlooker):
            socket.do("watch", table=table)
            assert [message["type"] for message in socket.heard[-3:]] == ["table", "state", "ok"]
        second.do("join", table=table)
        first.do("ready", table=table)
        second.do("ready", table=table)
        for ply, cell in enumerate((0, 3, 1, 4, 2)):
            mover = (first, second)[ply % 2]
            mover.do("move", table=table, turn=ply // 2, move=cell)
            assert mover.heard[-2]["ply"] == ply + 1, "the state comes before the ok"
        over = onlooker.next("state", status="over")
        assert (over["seat"], over["outcome"]["places"]) == (None, [1, 2])
        assert onlooker.ask("ready", table=table)["code"] == "unauthorized"


def test_everyone_in_a_crowd_sees_every_move_in_order(ada, ben, nobody):
    table = start_match([ada, ben])
    with ExitStack() as stack:
        crowd = [stack.enter_context(nobody.socket()) for _ in range(AT_ONCE + 12)]
        players = [stack.enter_context(player.socket()) for player in (ada, ben)]
        for socket in crowd:
            socket.do("watch", table=table)
        for ply, cell in enumerate((0, 3, 1, 4, 2)):
            players[ply % 2].do("move", table=table, turn=ply // 2, move=cell)
        for socket in crowd:
            socket.next("state", status="over")
            assert [m["ply"] for m in socket.heard if m["type"] == "state"] == [0, 1, 2, 3, 4, 5]


def test_one_socket_watches_many_tables_until_it_unwatches(ada, ben):
    one, two = start_match([ada, ben]), start_match([ada, ben])
    with ben.socket() as socket:
        socket.do("watch", table=one)
        socket.do("watch", table=two.lower())
        socket.do("unwatch", table=one)
        ada.move(one, 0)
        ada.move(two, 0)
        assert socket.next("state")["table"] == two


def test_requests_keep_their_order_behind_one_that_waits(ada, ben, nobody):
    table = start_match([ada, ben], "tally")
    with nobody.socket({"origin": OTHER_ORIGIN}) as socket:
        socket.send("hello", token=ada.token)
        socket.send("watch", table=table)
        for turn in range(100):
            socket.send("move", table=table, turn=turn, move=turn, id=f"m{turn}")
        assert socket.next("ok", id="m99")
        assert [m["id"] for m in socket.heard if m["type"] == "ok"] == [f"m{n}" for n in range(100)]
        assert socket.last("state")["view"][0] == list(range(100))


def test_hello_changes_whose_view_a_socket_gets(ada, ben):
    table = start_match([ada, ben], "secrets")
    with ada.socket() as socket:
        socket.do("watch", table=table)
        assert socket.ask("hello", token="wrong")["code"] == "unauthorized"
        socket.do("hello", token=ben.token)
        assert socket.last("state")["view"] == ben.state(table)["view"]


def test_an_account_and_a_seek_on_the_socket_alone(nobody, ben):
    with nobody.socket() as socket, ben.socket() as other:
        session = socket.do("register", name=new_name(), password=PASSWORD)["result"]
        socket.do("hello", token=session["token"])
        socket.send("seek", game="hex", options={"size": 5})
        assert socket.next("seeking")["rating_range"] == [900, 1100]
        other.send("seek", game="hex", options={"size": 5})
        assert socket.next("found") == other.next("found")


def test_a_seek_goes_with_its_socket(ada):
    with ada.socket() as socket:
        socket.do("seek", game="hex", options={"size": 6})
        me = ada.get("/api/me")
    while me["status"] == "seeking":
        me, before = ada.get("/api/me", after=me["tag"], wait=20), me
        assert me["tag"] != before["tag"]


def test_the_upgrade_checks_the_token_and_the_origin(server, ada, nobody):
    cookie = {"cookie": f"turnhall={ada.token}"}
    for headers, status in (
        ({"authorization": "Bearer wrong"}, 401),
        (cookie | {"origin": "https://evil.example"}, 403),
    ):
        with pytest.raises(InvalidStatus) as refused:
            nobody.socket(headers)
        assert refused.value.response.status_code == status
    for origin, reply in ({"origin": server.url}, "ok"), ({"origin": OTHER_ORIGIN}, "error"):
        with nobody.socket(cookie | origin) as socket:
            assert socket.ask("me")["type"] == reply


def test_bad_messages_get_an_error_and_the_socket_lives(ada):
    deep = '{"type": "ping", "x": ' + "[" * 5000 + "]" * 5000 + "}"
    with ada.socket() as socket:
        for text in (
            "",
            "hello",
            "[]",
            "{}",
            '{"type": 1}',
            '{"type": "ping", "id": 1.5}',
            b"{}",
            deep,
        ):
            socket.raw.send(text)
            assert socket.next()["code"] == "bad_request"
        assert socket.ask("dance")["code"] == "bad_request"
        wrong = socket.ask("move", table="T", turn=True, move=1)
        assert (wrong["code"], wrong["table"]) == ("bad_request", "T")
        assert socket.ask("watch", table="NOPE")["code"] == "not_found"
        socket.raw.send(['{"type": ', '"ping"', "}"])
        socket.do("echo", probe=socket.next("pong")["probe"])
        assert socket.raw.ping().wait(30)


@pytest.mark.parametrize(
    "message", ["x" * 300_000, ["x" * 100_000] * 3], ids=["whole", "in pieces"]
)
def test_an_oversize_message_closes_that_socket_alone(ada, message):
    with ada.socket() as socket, ada.socket() as other:
        with pytest.raises(ConnectionClosed):  # noqa: PT012
            socket.raw.send(message)
            socket.next()
        assert other.do("health")


@pytest.mark.parametrize(
    "frames",
    [b"\x80\x80\0\0\0\0", b"\x01\x80\0\0\0\0\x81\x80\0\0\0\0", b"\xc1\x80\0\0\0\0", b"\x81\x00"],
    ids=["stray fragment", "interleaved", "reserved bit", "unmasked"],
)
def test_a_broken_frame_gets_a_close(server, frames):
    with raw_socket(server.port) as connection:
        connection.sendall(frames)
        close = connection.recv(4096)
    assert (close[0], close[2:4]) == (0x88, (1002).to_bytes(2, "big"))


@pytest.mark.parametrize(
    "headers",
    [
        b"Connection: keep-alive, Upgrade",
        b"Connection: Upgrade" + (b"\r\nCookie: other=" + b"x" * 7000) * 5,
    ],
    ids=["as Firefox asks", "large cookies"],
)
def test_any_sound_upgrade_is_accepted(server, headers):
    with plain_socket(server.port) as connection:
        connection.sendall(UPGRADE.replace(b"connection: Upgrade", headers))
        assert connection.recv(4096).startswith(b"HTTP/1.1 101")


@pytest.mark.parametrize("size", [60_000, 100_000], ids=["two bytes of length", "eight"])
def test_large_and_small_messages_reach_a_slow_reader_whole(server, ada, ben, size):
    table = start_match([ada, ben], "bulky", options={"size": size})
    with raw_socket(server.port) as connection:
        for number in range(60):
            for request in {"type": "watch", "table": table}, {"type": "ping", "id": number}:
                connection.sendall(frame(TEXT, json.dumps(request).encode()))
            ada.get("/api/health")
        heard = (json.loads(text) for kind, text in frames_from(connection) if kind == TEXT)
        kinds = [message["type"] for message in takewhile(lambda m: m.get("id") != 59, heard)]
    assert (kinds.count("state"), kinds.count("pong")) == (60, 60)


def test_a_watch_keeps_its_patches_after_a_hello(ada, nobody):
    table = ada.post("/api/tables", game="tally", seats=20)["id"]
    with nobody.socket() as socket:
        socket.do("watch", table=table, patches=True)
        socket.do("hello", token=ada.token)
        socket.do("chat", table=table, text="hello")
        assert socket.last("table_patch")["said"][0]["text"] == "hello"


def test_a_watch_that_adds_lines_still_does_after_a_hello(ada, nobody):
    table = ada.post("/api/tables", game="tally")["id"]
    with nobody.socket() as socket:
        socket.do("watch", table=table, lines=True)
        socket.do("hello", token=ada.token)
        socket.do("chat", table=table, text="hello")
        assert (socket.last("chat")["text"], socket.last("table")["chat"]) == ("hello", [])


def test_messages_keep_their_order_however_they_are_framed(server):
    pings = [json.dumps({"type": "ping", "id": number}).encode() for number in range(4)]
    frames = [
        frame(TEXT, pings[0]),
        frame(TEXT, pings[1][:5], is_last=False) + frame(MORE, pings[1][5:]),
        frame(TEXT, pings[2]),
        frame(TEXT, pings[3] + b" " * 2000),
    ]
    with raw_socket(server.port) as connection:
        connection.sendall(b"".join(frames))
        heard = (json.loads(text) for kind, text in frames_from(connection) if kind == TEXT)
        oks = (message["id"] for message in heard if message["type"] == "ok")
        assert [next(oks) for _ in pings] == [0, 1, 2, 3]


def test_a_spectator_who_stops_reading_is_dropped_and_the_players_go_on(server, ada, ben, nobody):
    table = start_match([ada, ben], "bulky")
    wait_for_connections(nobody, 0)
    with raw_socket(server.port, {"type": "watch", "table": table}), ada.socket() as socket:
        socket.do("watch", table=table)
        for turn in range(300):
            socket.do("move", table=table, turn=turn, move=0)
            socket.heard.clear()
        wait_for_connections(nobody, 1)


def test_sockets_that_vanish_leave_nothing_behind(server, ada, ben, nobody):
    table = start_match([ada, ben])
    for _ in range(200):
        vanish(raw_socket(server.port, {"type": "watch", "table": table}))
    wait_for_connections(nobody, 0)
    assert nobody.get(f"/api/tables/{table}")["spectators"] == 0


def test_a_realtime_match_ticks(ada):
    table = start_match([ada], "drift", seats=1)
    with ada.socket() as socket:
        socket.do("watch", table=table)
        socket.do("move", table=table, turn=0, move=1)
        assert socket.last("state")["view"]["spots"] == [1]
        assert socket.next("state", status="over")["outcome"]["places"] == [1]


def test_rules_that_loop_cost_one_move_and_nobodys_clock(server, ada, ben):
    looping = start_match([ada, ben], "faulty")
    cy = Client.guest(server)
    timed = start_match([cy, ben], "connect4", clock={"initial": 60})
    cy.move(timed, 0)
    ben.move(timed, 0)
    with cy.socket() as socket, ada.socket() as looper:
        looper.send("state", table=timed, id="before")
        looper.send("move", table=looping, turn=0, move="loop", id="loop")
        looper.send("state", table=timed, id="after")
        before = looper.next(id="before")["result"]["clocks"][0]
        assert looper.next(id="loop")["code"] == "rules_error"
        assert before - looper.next(id="after")["result"]["clocks"][0] < 1
        socket.do("move", table=timed, turn=1, move=0)
