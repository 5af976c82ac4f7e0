"""A guest who logs in or out, or goes away."""

import sqlite3
from contextlib import closing

from tests.support.client import PASSWORD, Client, new_name, start_match
from tests.support.server import Server, game_files


def log_in(guest, account, **more):
    session = guest.post("/api/logins", name=account.user["name"], password=PASSWORD, **more)
    return Client(guest, session)


def history(client):
    return client.get(f"/api/users/{client.user['id']}/matches")["items"]


def sitting(client, table):
    return [p and p["user"]["id"] for p in client.get(f"/api/tables/{table}")["players"]]


def test_a_guests_history_seats_and_chat_come_along(server, ben):
    ada, guest = Client.registered(server), Client.guest(server, name=new_name())
    finished = guest.do(start_match([guest, ben]), "resign")["match"]
    table = start_match([guest, ben])
    guest.move(table, 0)
    guest.do(table, "chat", text="one moment")
    ben.move(table, 1)
    log_in(guest, ada)
    assert ada.get(f"/api/tables/{table}")["chat"][0]["user"] == ada.user
    ada.move(table, 2)
    running = ben.do(table, "resign")["match"]
    assert [(m["id"], m["players"][0]["user"]) for m in history(ada)] == [
        (running, ada.user),
        (finished, ada.user),
    ]
    assert guest.refused("GET", "/api/me") == (401, "unauthorized")
    assert ben.get(f"/api/users/{guest.user['id']}")["id"] == ada.user["id"]
    assert Client.guest(server, name=guest.user["name"])


def test_a_guest_who_was_removed_from_a_table_stays_out_as_the_account(server, ben):
    ada, guest = Client.registered(server), Client.guest(server)
    table = ben.post("/api/tables", game="tictactoe")["id"]
    guest.do(table, "join")
    ben.do(table, "remove", seat=1)
    log_in(guest, ada)
    assert ada.refused("POST", f"/api/tables/{table}/join") == (403, "forbidden")
    assert ada.get("/api/me")["tables"] == []


def test_where_both_sit_no_match_is_lost_or_listed_twice(server, ada):
    account = Client.registered(server)
    finished = ada.do(start_match([ada, account]), "resign")["match"]
    running = start_match([ada, account])
    waiting = ada.post("/api/tables", game="hex")["id"]
    account.do(waiting, "join")
    log_in(ada, account)
    assert sitting(account, waiting) == [None, account.user["id"]]
    assert account.state(waiting)["status"] == "waiting"
    for cell in 0, 3, 1, 4, 2:
        state = account.move(running, cell)
    assert [match["id"] for match in history(account)] == [state["match"], finished]


def test_a_socket_that_logs_in_plays_on_as_the_account(server, driver, ada, ben):
    account, table = Client.registered(server), start_match([ada, ben])
    with ada.socket() as socket:
        socket.do("watch", table=table)
        token = socket.do("login", name=account.user["name"], password=PASSWORD)["result"]["token"]
        socket.do("hello", token=token)
        socket.do("move", table=table, turn=socket.last("state")["turn"], move=4)
        assert socket.last("table")["players"][0]["user"] == account.user


def test_a_seat_at_a_parked_table_comes_along(tmp_path):
    games = game_files(tmp_path)
    with Server(tmp_path, *games) as server:
        guest, ben, account = Client.guest(server), Client.guest(server), Client.registered(server)
        table = start_match([guest, ben], "tally")
        server.args = ["--no-rate-limits"]
        server.restart()
        log_in(guest, account)
        server.args += map(str, games)
        server.restart()
        assert account.move(table, 7)["view"] == [[7], []]
        assert [mine["id"] for mine in account.get("/api/me")["tables"]] == [table]


def test_a_guest_who_says_no_keeps_their_matches(server, ada, ben):
    table = start_match([ada, ben])
    account = log_in(ada, Client.registered(server), keep_matches=False)
    assert account.get("/api/me")["tables"] == []
    assert ada.move(table, 4)["ply"] == 1


def test_a_guest_who_logs_out_frees_their_name_and_seat(server, ben):
    guest = Client.guest(server, name=new_name())
    table = start_match([guest, ben])
    assert ben.refused("POST", "/api/guests", name=guest.user["name"]) == (409, "name_taken")
    guest.delete("/api/logins")
    Client.registered(server, guest.user["name"])
    assert ben.state(table)["outcome"]
    assert history(ben)[0]["players"][0]["user"]["name"].startswith("Guest ")


def test_a_guest_who_is_long_gone_loses_their_name_unless_they_have_a_seat(server, nobody):
    gone, seated = (Client.guest(server, name=new_name()) for _ in range(2))
    seated.post("/api/tables", game="hex", clock={"days": 3})
    with closing(sqlite3.connect(server.db)) as db, db:
        ids = gone.user["id"], seated.user["id"]
        db.execute("UPDATE tokens SET created = 1 WHERE user_id IN (?, ?)", ids)
    assert Client.guest(server, name=gone.user["name"])
    assert gone.get("/api/me")["name"].startswith("Guest ")
    assert nobody.refused("POST", "/api/guests", name=seated.user["name"]) == (409, "name_taken")
