import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from websockets import ConnectionClosed

from tests.support import forks
from tests.support.client import PASSWORD, Client, new_name, start_match

NEW = {"provisional": True}


def log_in(server, user, password=PASSWORD):
    return Client(server, Client(server).post("/api/logins", name=user["name"], password=password))


def close_code(socket):
    with pytest.raises(ConnectionClosed) as closed:
        socket.next("nothing")
    return closed.value.rcvd.code


def operator(server, *words):
    command = [sys.executable, "-m", "turnhall", "users", *words, "--db", server.db]
    done = forks.run(command)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_name_is_taken_in_every_case_and_form(server, nobody):
    user = Client.registered(server, " Zo\u00eb  Q ").user
    assert user["name"] == "Zo\u00eb Q"
    twin = {"name": "ZOE\u0308 q", "password": PASSWORD}
    assert nobody.refused("POST", "/api/users", **twin) == (409, "name_taken")
    assert nobody.refused("POST", "/api/guests", **twin) == (409, "name_taken")
    assert nobody.post("/api/logins", **twin)["user"] == user
    assert nobody.refused("POST", "/api/guests", name="  ") == (400, "bad_request")
    assert nobody.refused("POST", "/api/users", name="Short", password="x") == (400, "bad_request")


def test_one_of_many_who_register_a_name_at_once_gets_it(nobody):
    body = {"name": new_name(), "password": PASSWORD}
    with ThreadPoolExecutor() as pool:
        replies = pool.map(lambda _: nobody.request("POST", "/api/users", json=body), range(6))
        assert sorted(reply.status_code for reply in replies) == [200] + [409] * 5


def test_a_guest_who_registers_keeps_their_history_seat_and_socket(ada, ben):
    table = start_match([ada, ben])
    match, name = ada.do(table, "resign")["match"], new_name()
    with ada.socket() as socket:
        socket.do("watch", table=table)
        user = ada.post("/api/users", name=name, password=PASSWORD)["user"]
        assert user == {"id": ada.user["id"], "name": name, "guest": False, "bot": False}
        assert socket.do("create", game="hex", rated=True)["result"]["rated"]
        assert socket.last("table")["players"][0]["user"] == user
    (played,) = ben.get(f"/api/users/{user['id']}/matches")["items"]
    assert (played["id"], played["players"][0]["user"]) == (match, user)


def test_neither_tokens_nor_passwords_are_stored_or_logged(server):
    client = Client.registered(server)
    stored = b"".join(file.read_bytes() for file in server.db.parent.glob("turnhall.db*"))
    assert client.user["name"].encode() in stored
    for secret in (client.token, PASSWORD):
        assert secret.encode() not in stored + server.log.encode()


def test_logging_out_ends_that_token_and_its_socket_alone(server, driver):
    first = Client.registered(server)
    second = log_in(server, first.user)
    with first.socket() as socket, second.socket() as other:
        socket.do("logout")
        assert close_code(socket) == 4401
        assert other.do("me")["result"]["id"] == first.user["id"]
    assert first.refused("GET", "/api/me") == (401, "unauthorized")


def test_changing_the_password_revokes_every_other_token(server, nobody):
    mine = Client.registered(server)
    stolen = log_in(server, mine.user)
    change = {"password": "wrong one", "new_password": "caf\u00e9 noir"}
    assert mine.refused("POST", "/api/me/password", **change) == (401, "unauthorized")
    mine.post("/api/me/password", **change | {"password": PASSWORD})
    assert stolen.refused("GET", "/api/me") == (401, "unauthorized")
    old = {"name": mine.user["name"], "password": PASSWORD}
    assert nobody.refused("POST", "/api/logins", **old) == (401, "unauthorized")
    assert log_in(server, mine.user, "cafe\u0301 noir").user == mine.get("/api/me")["user"]


def test_a_program_gets_its_own_token_and_the_account_a_label(server, ada):
    owner = Client.registered(server)
    issued = owner.post("/api/me/tokens", label="My engine")
    program = Client(server, {"token": issued["token"], "user": owner.user})
    assert program.get(f"/api/users/{owner.user['id']}")["bot"]
    listed = [(t["label"], t["program"], t["current"]) for t in owner.get("/api/me/tokens")]
    assert listed == [("Login", False, True), ("My engine", True, False)]
    assert program.refused("POST", "/api/me/tokens") == (403, "forbidden")
    assert ada.refused("DELETE", f"/api/me/tokens/{issued['id']}") == (404, "not_found")
    owner.delete(f"/api/me/tokens/{issued['id']}")
    assert program.refused("GET", "/api/me") == (401, "unauthorized")


def test_ratings_history_chart_and_leaderboard_agree(server, nobody):
    winner, loser = Client.registered(server), Client.registered(server)
    for _ in range(3):
        table = start_match([winner, loser], "pig", rated=True)
        for player in winner, loser:
            player.move(table, "hold")
        loser.do(table, "resign")
    loser.do(start_match([winner, loser], "hex"), "resign")
    path = f"/api/users/{winner.user['id']}"
    first = nobody.get(f"{path}/matches", game="pig", limit=2)
    rest = nobody.get(f"{path}/matches", game="pig", cursor=first["next"])
    seats = [match["players"][0] for match in reversed(first["items"] + rest["items"])]
    after = [seat["rating"] + seat["rating_change"] for seat in seats]
    assert [seat["rating"] for seat in seats] == [1000, *after[:2]]
    assert [point["rating"] for point in nobody.get(f"{path}/ratings/pig")] == after
    rating = {"rating": after[2], "matches": 3, "provisional": True}
    assert nobody.get(path)["ratings"] == {"pig": rating}
    top = nobody.get("/api/leaderboards/pig", limit=1)
    assert top["items"] == [{"rank": 1, "user": winner.user, **rating}]
    (second,) = nobody.get("/api/leaderboards/pig", cursor=top["next"])["items"]
    assert (second["rank"], second["user"]) == (2, loser.user)


def test_provisional_ratings_come_after_settled_ones(server, nobody):
    veteran, other, newcomer = (Client.registered(server) for _ in range(3))

    def beat(winner, loser):
        table = start_match([winner, loser], "connect4", rated=True)
        for player in winner, loser:
            player.move(table, 0)
        loser.do(table, "resign")

    while nobody.get(f"/api/users/{veteran.user['id']}")["ratings"].get("connect4", NEW)[
        "provisional"
    ]:
        beat(veteran, other)
        beat(other, veteran)
    beat(newcomer, other)
    ours = [player.user for player in (veteran, other, newcomer)]
    rows = [row for row in nobody.get("/api/leaderboards/connect4")["items"] if row["user"] in ours]
    assert max(rows, key=lambda row: row["rating"]) == rows[-1]
    assert rows[-1]["user"] == newcomer.user


def test_an_aborted_rated_match_is_still_called_rated(server):
    ada, ben = Client.registered(server), Client.registered(server)
    ada.do(start_match([ada, ben], rated=True), "abort")
    (match,) = ada.get(f"/api/users/{ada.user['id']}/matches")["items"]
    assert (match["rated"], match["players"][0]["rating_change"]) == (True, None)
    assert "Casual" not in ada.request("GET", f"/u/{ada.user['id']}").text


def test_export_then_delete(server, nobody):
    leaver, other = Client.registered(server), Client.registered(server)
    done = leaver.do(start_match([leaver, other], "secrets", rated=True), "resign")["match"]
    table = start_match([leaver, other], "secrets", rated=True)
    leaver.do(table, "chat", text="so long")
    export = leaver.get("/api/me/export")
    assert ([match["id"] for match in export["matches"]], export["chat"]) == ([done], ["so long"])
    assert leaver.token not in str(export)
    assert leaver.refused("POST", "/api/me/delete", password="no") == (401, "unauthorized")
    leaver.post("/api/me/delete", password=PASSWORD)
    assert other.until(table, lambda state: state["outcome"])["outcome"]["places"] == [2, 1]
    assert nobody.refused("GET", f"/api/users/{leaver.user['id']}") == (404, "not_found")
    left = [
        other.get(path)
        for path in (f"/api/tables/{table}", f"/api/matches/{done}", "/api/leaderboards/secrets")
    ]
    assert repr(leaver.user["name"]) not in str(left)
    assert (left[0]["chat"], len(left[2]["items"])) == ([], 1)
    assert Client.registered(server, leaver.user["name"]).user["id"] != leaver.user["id"]


def test_an_operator_resets_bans_and_unbans_while_the_server_runs(server, nobody):
    cheat, other = Client.registered(server), Client.registered(server)
    name = cheat.user["name"]
    password = operator(server, "reset-password", name.upper()).split()[-1]
    assert cheat.refused("GET", "/api/me") == (401, "unauthorized")
    cheat = log_in(server, cheat.user, password)
    table = start_match([cheat, other], "tally", rated=True)
    for player in cheat, other:
        player.move(table, 1)
    with cheat.socket() as socket:
        operator(server, "ban", name)
        assert close_code(socket) == 4401
    assert other.until(table, lambda state: state["outcome"])["outcome"]["reason"] == "abandoned"
    assert nobody.refused("POST", "/api/logins", name=name, password=password) == (403, "forbidden")
    assert len(nobody.get("/api/leaderboards/tally")["items"]) == 1
    operator(server, "unban", cheat.user["id"])
    assert len(log_in(server, cheat.user, password).get("/api/leaderboards/tally")["items"]) == 2


def test_a_deleted_user_leaves_no_name_or_chat_at_any_table(server, ada, ben):
    played, watched = start_match([ada, ben]), start_match([ada, Client.guest(server)])
    for table in (played, watched):
        ben.do(table, "chat", text="call me")
    ben.post("/api/me/delete")
    room = ada.get(f"/api/tables/{played}")
    assert (room["chat"], room["players"][1]["user"]["name"]) == ([], "Deleted player")
    assert Client(server).get(f"/api/tables/{watched}")["chat"] == []
    assert ada.state(played)["outcome"]["places"] == [1, 2]


def test_registering_in_a_browser_ends_the_login_that_its_cookie_held(server, ada, nobody):
    headers = {"cookie": f"turnhall={ada.token}", "origin": server.url}
    body = {"name": new_name(), "password": PASSWORD}
    with nobody.socket(headers) as other_tab:
        registered = Client(server, nobody.request("POST", "/api/users", headers, json=body).json())
        assert close_code(other_tab) == 4401
    assert registered.user["id"] == ada.user["id"]
    assert [token["current"] for token in registered.get("/api/me/tokens")] == [True]


def test_a_page_that_registers_with_a_bearer_token_keeps_it(server, ada):
    body = {"name": new_name(), "password": PASSWORD}
    assert ada.request("POST", "/api/users", {"origin": server.url}, json=body).is_success
    assert ada.get("/api/me")["name"] == body["name"]
