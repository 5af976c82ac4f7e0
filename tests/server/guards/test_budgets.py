"""What one client can cost the server, on real sockets."""

import json
import socket
import sqlite3
from contextlib import ExitStack, closing, suppress

import msgspec
import pytest
from websockets import ConnectionClosed

from tests.support.client import Client, start_match
from tests.support.server import Server, game_files
from turnhall import load_game
from turnhall.records.record import Record
from turnhall.records.verifying import verify
from turnhall.rules.rulebook import rulebook

BIG = {"type": "command", "data": {"fill": "x" * 65_000}}
# Each drawing takes a millisecond, and leaves a mark in a file.
COUNTED = """
import time
from pathlib import Path

from turnhall import OpenGame
from turnhall.board import text


class Counted(OpenGame[int]):
    def moves(self, seat):
        return [0]

    def play(self, seat, move, ref):
        pass

    @staticmethod
    def draw_board(view, seat, moves):
        with Path(__file__).with_name("marks").open("a") as marks:
            marks.write(".")
        until = time.thread_time() + 0.001
        while time.thread_time() < until:
            pass
        return text("")
"""


@pytest.fixture(scope="module")
def limited(tmp_path_factory):
    folder = tmp_path_factory.mktemp("limited")
    (folder / "counted.py").write_text(COUNTED)
    with Server(folder, folder / "counted.py", rate_limits=True) as server:
        yield server


def play(client, game, moves):
    """The table and the newest state, after these moves at one screen."""
    table = client.post("/api/tables", game=game, one_screen=True, ready=True, countdown=0)["id"]
    for turn, move in enumerate(moves):
        state = client.do(table, "moves", turn=turn, move=move)
    return table, state


def finish(client, game, moves):
    table, state = play(client, game, moves)
    client.do(table, "leave")
    return state["match"]


def ask_and_read_nothing(client, path):
    link = socket.socket()
    link.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    link.connect(("127.0.0.1", int(client.url.rpartition(":")[2])))
    token = f"authorization: Bearer {client.token}\r\n" if client.token else ""
    link.sendall(f"GET {path} HTTP/1.1\r\nhost: here\r\n{token}\r\n".encode())
    return link


def test_a_replay_stops_when_its_client_goes(limited):
    ada = Client.guest(limited)
    match, marks = finish(ada, "counted", [0] * 150), limited.db.with_name("marks")
    path, before = f"/api/matches/{match}/replay", marks.stat().st_size
    for _ in range(30):
        ask_and_read_nothing(ada, path).close()
    assert [frame["ply"] for frame in ada.get(path, cursor="150")["items"]] == [150, 151]
    assert 2 <= marks.stat().st_size - before < 100 * 5


def test_one_client_has_only_so_many_long_requests_and_others_are_not_refused(limited):
    ada = Client.guest(limited)
    path = f"/api/matches/{finish(ada, 'counted', [0] * 150)}"
    with ExitStack() as stack:
        page = f"{path}/replay"
        links = [stack.enter_context(ask_and_read_nothing(ada, page)) for _ in range(150)]
        while not any(_has_reply(link) == b"HTTP/1.1 429" for link in links):
            assert not all(map(_has_reply, links))
            start_match([Client.guest(limited), Client.guest(limited)])


def _has_reply(link):
    with suppress(BlockingIOError):
        return link.recv(12, socket.MSG_PEEK | socket.MSG_DONTWAIT)


@pytest.mark.parametrize("transport", ["http", "socket"])
def test_a_user_has_a_budget_of_stored_bytes(limited, transport):
    ada = Client.guest(limited)
    table, _ = play(ada, "lockstep", [BIG])
    with ada.socket() as line:

        def send(turn, move):
            if transport == "socket":
                return line.ask("move", table=table, turn=turn, move=move).get("code")
            path, body = f"/api/tables/{table}/moves", {"turn": turn, "move": move}
            return ada.request("POST", path, json=body).json().get("code")

        refused, code = next((n, code) for n in range(1, 150) if (code := send(n, BIG)))
        assert (refused >= 60, code) == (True, "rate_limited")
        assert send(refused, {"type": "finish"}) is None


def test_a_socket_that_has_to_wait_its_turn_keeps_its_order(limited):
    ada = Client.guest(limited)
    table, _ = play(ada, "counted", [0])
    with ada.socket(max_queue=None) as line:
        for turn in range(1, 120):
            line.send("move", table=table, turn=turn, move=0, id=turn)
            if turn % 40 == 0:
                line.send("me", id=-turn)
        line.next(id=119)
    assert {message["type"] for message in line.heard} == {"ok"}
    assert (len(line.heard), ada.state(table)["ply"]) == (121, 120)


def test_a_large_record_is_sent_in_parts_and_its_page_never_reads_it(server, ada):
    match = finish(ada, "lockstep", [BIG] * 40)
    record = msgspec.convert(ada.get(f"/api/matches/{match}"), Record)
    assert verify(record, rulebook(load_game("lockstep"))) == []
    assert ada.get("/api/me/export")["records"] == [ada.get(f"/api/matches/{match}")]
    with ada.socket() as line:
        assert f"GET /api/matches/{match}" in line.ask("record", match=match)["message"]
    frames, cursor = [], ""
    while cursor is not None:
        page = ada.get(f"/api/matches/{match}/replay", cursor=cursor)
        assert len(json.dumps(page)) < 1_200_000
        frames, cursor = frames + page["items"], page["next"]
    assert [frame["ply"] for frame in frames] == list(range(len(record.log) + 1))


def test_a_matchs_page_does_not_read_its_log(server, ada):
    match = finish(ada, "tictactoe", [0, 1])
    with closing(sqlite3.connect(server.db)) as db, db:
        db.execute("UPDATE runs SET data = x'00' WHERE match_id = ?", [int(match, 16)])
    assert ada.request("GET", f"/m/{match}").status_code == 200
    assert f"Match {match} is damaged" not in server.log
    ada.get(f"/api/matches/{match}")
    assert f"Match {match} is damaged" in server.log


def test_only_the_newest_finished_tables_are_listed(server, ada):
    waiting = ada.post("/api/tables", game="hex")["id"]
    finished = [play(ada, "tictactoe", [0])[0] for _ in range(55)]
    for table in finished:
        ada.do(table, "resign")
    assert {table["id"] for table in ada.get("/api/me")["tables"]} == {waiting, *finished[5:]}


@pytest.fixture(scope="module", params=["picows", "asgi"])
def own(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("buffers")
    with Server(folder, *game_files(folder), "--socket-driver", request.param) as server:
        yield server


def connections(server):
    return Client(server).get("/api/health")["connections"]


def test_unsent_bytes_have_a_total_cap_that_spares_those_who_read(own):
    ada = Client.guest(own)
    table, _ = play(ada, "bulky", [0])
    with ExitStack() as stack:
        reader = stack.enter_context(ada.socket())
        reader.do("watch", table=table)
        before = connections(own)
        for _ in range(60):
            link = socket.create_connection(("127.0.0.1", own.port))
            link.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            stack.callback(link.close)
            hoarder = ada.socket(sock=link, max_queue=1, close_timeout=0)
            hoarder.send("watch", table=table)
        for turn in range(1, 14):
            reader.do("move", table=table, turn=turn, move=0)
        assert connections(own) < before + 45


def test_half_sent_messages_count_against_that_cap(own):
    with ExitStack() as stack:
        lines = [stack.enter_context(Client(own).socket(close_timeout=0)) for _ in range(130)]
        for line in lines:
            with suppress(OSError):
                line.raw.socket.sendall(
                    b"\x81\xff" + (250_000).to_bytes(8) + bytes(4) + b" " * 249_000
                )
        assert sum(map(_is_dropped, lines)) >= 20


def test_the_socket_whose_growing_message_passes_the_cap_can_be_the_one_dropped(own):
    def start_message(size):
        line = stack.enter_context(Client(own).socket(close_timeout=0))
        with suppress(OSError):
            line.raw.socket.sendall(b"\x81\xff" + (250_000).to_bytes(8) + bytes(4) + b" " * size)
        return line

    with ExitStack() as stack:
        for _ in range(8):
            for _ in range(50):
                start_message(40_000)
            for _ in range(20):
                _is_dropped(start_message(249_000))
        assert Client(own).get("/api/health")["status"] == "ok"


def _is_dropped(line):
    try:
        line.raw.socket.sendall(b" " * 1000)
        line.next("error")
    except (ConnectionClosed, OSError):
        return True
    return False


def test_unread_replies_over_http_count_too(own):
    ada = Client.guest(own)
    settings = {"options": {"size": 1_000_000}, "one_screen": True, "ready": True, "countdown": 0}
    table = ada.post("/api/tables", game="bulky", **settings)["id"]
    with ExitStack() as stack:
        path = f"/api/tables/{table}/state"
        links = [stack.enter_context(ask_and_read_nothing(ada, path)) for _ in range(40)]
        for link in links:
            with suppress(OSError):
                link.recv(1, socket.MSG_PEEK)
        assert sum(_reply_size(link) < 1_000_000 for link in links) >= 10


def _reply_size(link):
    size = 0
    link.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 20)
    with suppress(OSError):
        while size < 1_000_000 and (some := link.recv(1 << 20)):
            size += len(some)
    return size
