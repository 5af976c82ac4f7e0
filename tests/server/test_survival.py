"""Crashes, locks and full disks, on a real server."""

import sqlite3
import subprocess
import sys
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest
from websockets import ConnectionClosed

from tests.support.client import Client, start_match
from tests.support.probed import Probed
from tests.support.server import game_files


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("survival")
    # On a loaded machine, a hundred tables take longer to open than a first move may.
    constants = {"hall.table.room.FIRST_MOVE_SECONDS": 600}
    # One socket plays them all at once, and is sent 25 MB.
    constants["server.guards.buffers.MOST_BYTES"] = 64 << 20
    with Probed(folder, *game_files(folder), constants=constants) as server:
        yield server


def keep_sending(client, table, move):
    """What a client does on `unavailable`."""
    turn = client.state(table)["turn"]
    for _ in range(100):
        reply = client.request(
            "POST", f"/api/tables/{table}/moves", json={"turn": turn, "move": move}
        )
        if reply.status_code != 503:
            return reply.json()
        client.state(table, after=client.state(table)["version"], wait=0.1)
    raise AssertionError("play never resumed")


def test_kill_9_under_load_loses_nothing_that_anyone_saw(server, ada, ben):
    tables = [start_match([ada, ben], "tally", clock={"initial": 600}) for _ in range(100)]
    with_bot = start_match([ada], bots=["easy"])
    rated = [Client.registered(server), Client.registered(server)]
    finished = start_match(rated, rated=True)
    for player, cell in zip(rated, (0, 1), strict=True):
        player.move(finished, cell)
    with ada.socket(max_queue=None) as socket:
        for table in tables:
            socket.do("watch", table=table)
        for turn in range(40):
            for table in tables:
                socket.send("move", table=table, turn=turn, move=turn)
        socket.next("state", turn=5)
        ada.move(with_bot, 4)
        match = rated[0].do(finished, "resign")["match"]
        for turn in range(40, 60):
            for table in tables:
                socket.send("move", table=table, turn=turn, move=turn)
        socket.next("state", turn=41)
        server.kill()
        with suppress(ConnectionClosed):
            socket.next("nothing")
        seen = {message["table"]: message for message in socket.heard if "view" in message}
    server.start()
    for table, before in seen.items():
        state = ada.state(table)
        assert state["version"] >= before["version"]
        assert state["turn"] >= before["turn"]
        assert state["view"][0] == list(range(state["turn"]))
        last = state["turn"] - 1
        assert ada.do(table, "moves", turn=last, move=last)["view"] == state["view"]
    assert ada.until(with_bot, lambda state: state["moves"])["ply"] == 2
    path = f"/api/users/{rated[1].user['id']}"
    assert [played["id"] for played in ada.get(f"{path}/matches")["items"]] == [match]
    assert ada.get(path)["ratings"]["tictactoe"]["matches"] == 1


def test_a_locked_database_refuses_moves_and_play_resumes(server, ada, ben):
    table = start_match([ada, ben])
    with closing(sqlite3.connect(server.db)) as intruder:
        intruder.execute("BEGIN EXCLUSIVE")
        assert ada.refused("POST", f"/api/tables/{table}/moves", turn=0, move=4) == (
            503,
            "unavailable",
        )
        assert (ben.state(table)["ply"], ben.get("/api/health")["status"]) == (0, "unavailable")
    assert keep_sending(ada, table, 4)["ply"] == 1


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
def test_a_full_disk_refuses_moves_and_play_resumes(server, ada, ben):
    import resource

    table = start_match([ada, ben])
    limits = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (1, limits[1]))
    try:
        assert ada.refused("POST", f"/api/tables/{table}/moves", turn=0, move=4) == (
            503,
            "unavailable",
        )
        assert ada.refused("POST", "/api/guests") == (503, "unavailable")
        assert ben.state(table)["ply"] == 0
    finally:
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, limits)
    assert keep_sending(ada, table, 4)["ply"] == 1


def test_a_second_server_is_told_that_the_database_is_locked(server):
    command = server.command()
    command[command.index("--port") + 1] = "0"
    second = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert second.returncode == 1
    assert "another Turnhall server is using it" in second.stderr
    assert "Traceback" not in second.stderr


def test_stopping_releases_polls_and_sockets(server, ada, ben):
    table = start_match([ada, ben])
    version = ada.state(table)["version"]
    with ThreadPoolExecutor() as pool, ben.socket() as socket:
        poll = pool.submit(ada.state, table, after=version, wait=50)
        while ben.get("/api/health")["connections"] < 2:
            assert not poll.done()
        assert server.stop() == 0
        assert poll.result()["version"] == version
        with pytest.raises(ConnectionClosed) as closed:
            socket.next()
        assert closed.value.rcvd.code == 1012
    server.start()
    assert ada.move(table, 0)["ply"] == 1


def test_nothing_that_is_sent_tells_of_a_hidden_choice_or_the_seed(server, ada, ben, nobody):
    def recording(hidden):
        table = start_match([ada, ben], "rounds")
        heard, room = [], ada.get(f"/api/tables/{table}")
        with ada.socket() as hers, nobody.socket() as onlooker:
            for socket in hers, onlooker:
                socket.do("watch", table=table)
            ben.move(table, hidden)
            for socket in hers, onlooker:
                socket.ask("move", table=table, turn=0, move=7001, seat=1)
                socket.ask("takeback", table=table)
                socket.do("watch", table=table, after=0)
                heard += [message for message in socket.heard if message["type"] != "table"]
        match = f"/api/matches/{room['match']}"
        for path in (match, f"{match}/replay", f"{match}/commands", f"/api/tables/{table}/events"):
            heard += [client.request("GET", path).text for client in (ada, nobody)]
        heard += [ada.get(f"/api/users/{ben.user['id']}/matches"), ada.state(table)]
        with closing(sqlite3.connect(server.db)) as db:
            [[seed]] = db.execute("SELECT seed FROM matches WHERE room_id = ?", [table])
        pages = (f"/t/{table}", f"/m/{room['match']}", "/api/me/export", "/api/me")
        everything = str([heard, hers.heard, *(ada.request("GET", page).text for page in pages)])
        assert seed.hex() not in everything
        assert b64encode(seed).decode() not in everything
        return str(heard).replace(table, "TABLE").replace(room["match"], "MATCH")

    assert recording(7001) == recording(7002)
