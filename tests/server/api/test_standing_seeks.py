"""Seeks by days that outlast their makers' visits. Each test has a clock of its own."""

from concurrent.futures import ThreadPoolExecutor

from tests.support.client import Client
from tests.support.server import Server


def stand(client, days, game="tictactoe", **terms):
    return client.post("/api/seeks/standing", game=game, clock={"days": days}, **terms)


def pairings(client):
    return [n["table"] for n in client.get("/api/me/inbox")["items"] if n["kind"] == "paired"]


def test_it_outlives_a_restart_and_its_maker_is_told_of_the_match(tmp_path):
    with Server(tmp_path, "--only", "tictactoe") as server:
        ada, ben = Client.guest(server), Client.guest(server)
        with ada.socket() as socket:
            socket.do("standing_seek", game="tictactoe", clock={"days": 3})
        server.restart()
        (table,) = ada.get("/api/me")["tables"]
        assert (table["status"], table["paired"]) == ("waiting", True)
        found = stand(ben, 3)
        assert (found["id"], found["status"]) == (table["id"], "countdown")
        assert (pairings(ada), pairings(ben)) == ([table["id"]], [])


def test_asking_twice_makes_one_and_leaving_cancels_it(ada, ben):
    table = stand(ada, 11)["id"]
    assert stand(ada, 11)["id"] == table
    assert stand(ada, 12)["id"] != table
    ada.do(table, "leave")
    assert stand(ben, 11)["status"] == "waiting"


def test_those_who_come_together_are_paired_off(server):
    players = [Client.guest(server) for _ in range(6)]
    with ThreadPoolExecutor(6) as threads:
        tables = list(threads.map(lambda player: stand(player, 13)["id"], players))
    assert sorted(map(tables.count, set(tables))) == [2, 2, 2]


def test_it_meets_an_ordinary_seek_whichever_comes_first(ada, ben):
    with ben.socket() as socket:
        table = stand(ada, 14)["id"]
        socket.send("seek", game="tictactoe", clock={"days": 14})
        assert socket.next("found")["table"] == table
        assert pairings(ada) == [table]
        socket.do("seek", game="tictactoe", clock={"days": 15})
        table = stand(ada, 15)["id"]
        assert socket.next("found")["table"] == table


def test_only_the_same_terms_meet_and_never_across_a_block(server):
    ada, ben, cy = (Client.registered(server) for _ in range(3))
    table = stand(ada, 16, "hex", options={"size": 5})["id"]
    assert stand(ben, 16, "hex")["status"] == "waiting"
    assert stand(cy, 16, "hex", options={"size": 5}, rated=True)["status"] == "waiting"
    assert stand(cy, 16, "hex", any_options=True)["id"] == table

    ada.post("/api/me/blocks", user=ben.user["id"])
    assert stand(ada, 17)["id"] != stand(ben, 17)["id"]
    ben.post("/api/seeks", game="tictactoe", clock={"days": 18})
    assert stand(ada, 18)["status"] == "waiting"
    ben.delete("/api/seeks")


def test_a_bigger_table_fills_by_degrees_and_whoever_sits_down_is_ready(server, ada, ben):
    table = stand(ada, 19, "secrets", seats=3)["id"]
    assert stand(ben, 19, "secrets", seats=3)["id"] == table
    assert pairings(ada) == []
    assert Client.guest(server).do(table, "join")["status"] == "countdown"
    assert pairings(ada) == pairings(ben) == [table]


def test_it_needs_days_and_a_rated_one_an_account(ada):
    path = "/api/seeks/standing"
    assert ada.refused("POST", path, game="hex", clock={"initial": 60}) == (400, "bad_request")
    assert ada.refused("POST", path, game="hex", clock={"days": 20}, rated=True)[1] == "forbidden"


def test_the_seats_go_by_lot_whichever_were_taken_while_it_waited(ada, ben):
    def seat_of_a_chooser():
        table = stand(ada, 21)
        ada.do(table["id"], "move_seat", seat=table["yours"][0], to=0)
        return stand(ben, 21)["yours"][0]

    first = seat_of_a_chooser()
    assert any(seat_of_a_chooser() != first for _ in range(40))
