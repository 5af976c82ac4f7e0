"""Matches that players come to and go from: finding one, and what is kept of it."""

import json
import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.support import kettle
from tests.support.client import PASSWORD, Client, start_match
from tests.support.programs import until
from tests.support.server import Server
from turnhall.cli.users import ban


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("kettle"), kettle.__file__) as server:
        yield server
        assert "Traceback" not in server.log


@pytest.fixture
def cy(server):
    return Client.guest(server)


def cup(player, table):
    return player.state(table)["view"]["cup"]


def cups(reader, match, **seat):
    """What a replay shows at each ply, read in short pages."""
    frames, page = [], {"next": "0"}
    while page["next"]:
        page = reader.get(f"/api/matches/{match}/replay", cursor=page["next"], limit=2, **seat)
        frames += page["items"]
    for frame in frames:
        told = [e["event"]["cup"] for e in frame["events"] if "cup" in e["event"]]
        assert told in ([], [frame["view"]["cup"]])
        assert frame.get("spectating", False) == bool(seat and not frame["view"]["cup"])
    return [frame["view"]["cup"] for frame in frames]


def history(reader, player):
    return [m["id"] for m in reader.get(f"/api/users/{player.user['id']}/matches")["items"]]


def sitters(record):
    return [(s["user"]["name"], s["seat"], s["joined"], s["vacated"]) for s in record["stays"]]


def test_each_occupant_of_a_chair_replays_only_their_own_stays(ada, ben, cy, nobody):
    table = start_match([ada, ben], "kettle")
    first = cup(ben, table)
    ben.do(table, "leave")
    cy.do(table, "join", seat=1)
    cys = cup(cy, table)
    cy.do(table, "leave")
    ben.do(table, "join", seat=1)
    second = cup(ben, table)
    match = ada.move(table, 0)["match"]
    assert cups(ben, match, seat=1) == [None, None, first, None, None, None, second, second]
    assert cups(cy, match, seat=1) == [None, None, None, None, cys, None, None, None]
    assert cups(nobody, match) == [None] * 8
    for reader, seat in (ada, 1), (cy, 0), (cy, 2), (nobody, 1):
        path = f"/api/matches/{match}/replay?seat={seat}"
        assert reader.refused("GET", path) == (403, "forbidden")

    record, names = nobody.get(f"/api/matches/{match}"), [p.user["name"] for p in (ada, ben, cy)]
    a, b, c = names
    assert sitters(record) == [(a, 0, 1, None), (b, 1, 2, 3), (c, 1, 4, 5), (b, 1, 6, None)]
    assert [p["user"] and p["user"]["name"] for p in record["players"]] == [a, b, None]
    assert [history(p, p) for p in (ada, ben, cy)] == [[match]] * 3
    assert (history(cy, ada), history(nobody, ada)) == ([match], [])
    assert cy.get("/api/me/export")["records"] == [record]
    for player, verdict in (ada, "Won"), (ben, "Lost"), (cy, "Played"):
        page = player.request("GET", f"/u/{player.user['id']}").text
        assert re.findall(r'verdict \w*">(\w+)', page) == [verdict]
        assert set(re.findall(r"<bdi>([^<]+)", page)) | {player.user["name"]} == set(names)


def test_no_request_gives_a_newcomer_the_last_occupants_whisper(ada, ben, cy):
    table = start_match([ada, ben], "kettle")
    secret, version = str(cup(ben, table)), ben.do(table, "leave") and cy.state(table)["version"]
    with ThreadPoolExecutor() as threads, cy.socket() as socket:
        poll = threads.submit(cy.state, table, after=version, wait=20)
        cy.do(table, "join", seat=1)
        socket.do("watch", table=table, after=0)
        events = cy.get(f"/api/tables/{table}/events")
        past = cy.get(f"/api/tables/{table}/past")
        for heard in poll.result(), cy.state(table, after=0), socket.heard, events, past:
            assert str(cup(cy, table)) in json.dumps(heard)
            assert secret not in json.dumps(heard)


def test_a_running_table_with_a_free_chair_is_found_in_every_way(server, ada, ben, cy, nobody):
    def shelves():
        lists = {s: nobody.get("/api/tables", status=s)["items"] for s in ("waiting", "playing")}
        return [shelf for shelf, items in lists.items() if table in [t["id"] for t in items]]

    assert {g["name"]: g["fewest_players"] for g in nobody.get("/api/games")}.items() >= {
        ("kettle", 2),
        ("hex", None),
    }
    table = start_match([ada, ben], "kettle", public=True, code="Tea time")
    with ada.socket() as company:
        company.do("watch", table=table)
        assert shelves() == ["waiting", "playing"]
        assert "Join a game of Kettle" in nobody.request("GET", f"/t/{table}").text
        assert cy.post("/api/quick_join", game="kettle")["id"] == table
        assert shelves() == ["playing"]
        cy.do(table, "leave")
        assert cy.do("teatime", "join")["yours"] == [2]
        cy.do(table, "leave")

        cy.post("/api/seeks", game="kettle", clock={"initial": 60})
        assert cy.get("/api/me")["found"] is None
        with cy.socket() as seeker:
            seeker.do("seek", game="kettle")
            assert seeker.last("found")["table"] == table
        assert (cy.state(table)["seat"], cy.get("/api/me")["seek"]) == (2, None)
    ada.move(table, 0)
    assert shelves() == []


def test_a_guest_who_logs_in_takes_their_stays_along(server, ada, ben, cy):
    table, account = start_match([ada, ben], "kettle"), Client.registered(server)
    first = cup(ben, table)
    ben.do(table, "leave")
    ben.do(table, "join", seat=2)
    ben.post("/api/logins", name=account.user["name"], password=PASSWORD)
    until(lambda: account.state(table)["seat"] == 2)
    match = account.move(table, 0)["match"]
    assert history(account, account) == [match]
    assert first in cups(account, match, seat=1)


@pytest.mark.parametrize("how", ["deleted", "banned"])
def test_the_chair_of_someone_who_is_expelled_is_free(server, ada, ben, cy, how):
    table = start_match([ada, ben], "kettle")
    if how == "deleted":
        ben.post("/api/me/delete")
    else:
        ban(ben.user["name"], db=str(server.db))
    ada.until(table, lambda state: state["empty"] == [1, 2])
    cy.do(table, "join")
    match = ada.move(table, 0)["match"]
    name = "Deleted player" if how == "deleted" else ben.user["name"]
    assert sitters(ada.get(f"/api/matches/{match}"))[1] == (name, 1, 2, 3)
    with closing(sqlite3.connect(server.db)) as db:
        listed = db.execute("SELECT count(*) FROM results WHERE user_id = ?", [ben.user["id"]])
        assert listed.fetchone() == (how == "banned",)


def test_it_survives_a_kill_with_all_who_have_been_there(server, ada, ben, cy):
    table = start_match([ada, ben], "kettle")
    ben.do(table, "leave")
    server.restart()
    assert cy.do(table, "join")["yours"] == [1]
    ada.do(table, "leave")
    match = cy.do(table, "leave")["match"]
    assert cy.state(table)["outcome"]["reason"] == "everyone left"
    assert [history(p, p) for p in (ada, ben, cy)] == [[match]] * 3
