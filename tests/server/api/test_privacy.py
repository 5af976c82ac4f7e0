"""What a stranger cannot list or guess."""

import sqlite3
import time
from contextlib import closing

import pytest

from tests.support.client import PASSWORD, Client, start_match
from tests.support.server import Server


def played(players, game="tictactoe", **settings):
    return players[0].do(start_match(players, game, **settings), "resign")["match"]


def listed(viewer, user, **query):
    """Every match, by pages of one."""
    path, ids, cursor = f"/api/users/{user.user['id']}/matches", [], ""
    while cursor is not None:
        page = viewer.get(path, limit=1, cursor=cursor, **query)
        assert page["items"], "an empty page tells of a hidden match"
        ids, cursor = ids + [match["id"] for match in page["items"]], page["next"]
    return ids


def test_a_private_unrated_match_is_listed_only_to_its_players(server, nobody, ben):
    ada, cy = Client.registered(server), Client.registered(server)
    with_ben = played([ada, ben])
    public = played([ada, ben], public=True)
    with_cy = played([ada, cy])
    rated = played([ada, cy], rated=True)
    assert listed(nobody, ada) == listed(Client.guest(server), ada) == [rated, public]
    assert listed(nobody, ada, game="tictactoe") == [rated, public]
    assert listed(ben, ada) == [rated, public, with_ben]
    assert listed(ada, ada) == [rated, with_cy, public, with_ben]
    profile = f"/u/{ada.user['id']}"
    assert with_ben not in nobody.request("GET", profile).text
    assert with_ben in ben.request("GET", profile).text
    with nobody.socket() as socket:
        assert len(socket.do("history", user=ada.user["id"])["result"]["items"]) == 2
    assert nobody.get(f"/api/matches/{with_ben}")["log"]


def test_one_match_id_says_nothing_of_the_next(ada, ben):
    ids = [played([ada, ben]) for _ in range(4)]
    assert len({match[:7] for match in ids}) == len({match[8:14] for match in ids}) == 4


def test_codes_cannot_be_found_by_guessing(tmp_path):
    with Server(tmp_path, rate_limits=True) as server:
        ada, thief = Client.guest(server), Client.guest(server)
        table = ada.post("/api/tables", game="hex")
        code = table["code"]
        assert thief.get(f"/api/tables/{code}")["id"] == table["id"]
        for guesser in thief, Client.guest(server):
            with guesser.socket() as socket:
                codes = [socket.ask("table", table=f"G{n:05}")["code"] for n in range(110)]
        assert codes[-1] == "rate_limited"
        with thief.socket() as socket:
            for request in "watch", "join", "table":
                assert socket.ask(request, table=code)["code"] == "rate_limited"
            assert socket.ask("create", game="hex", code=code)["code"] == "rate_limited"
        assert thief.request("GET", f"/t/{code}").status_code == 429
        assert ada.get(f"/api/tables/{code}")["id"] == thief.do(table["id"], "join")["id"]


@pytest.mark.parametrize("seats", [2, 3], ids=["ends at once", "goes on"])
def test_nothing_stays_of_an_account_deleted_in_a_rated_match(tmp_path, seats):
    def stored():
        return b"".join(file.read_bytes() for file in tmp_path.glob("turnhall.db*")).lower()

    with Server(tmp_path) as server:
        leaver = Client.registered(server, "Rumpelstiltskin")
        others = [Client.registered(server) for _ in range(seats - 1)]
        table = start_match([leaver, *others], "risk", seats=seats, rated=True)
        leaver.do(table, "chat", text="spin straw")
        assert b"rumpelstiltskin" in stored()
        leaver.post("/api/me/delete", password=PASSWORD)
        if seats == 3:
            others[0].do(table, "resign")
        assert others[0].state(table)["outcome"]
        with closing(sqlite3.connect(server.db)) as db:
            assert {user for (user,) in db.execute("SELECT user_id FROM results")} == {
                other.user["id"] for other in others
            }
        give_up_at = time.monotonic() + 15
        while b"rumpelstiltskin" in stored() or b"spin straw" in stored():
            assert time.monotonic() < give_up_at, "the name or the chat is still in the file"
            time.sleep(0.2)
