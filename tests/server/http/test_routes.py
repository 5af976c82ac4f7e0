from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.server.conftest import OTHER_ORIGIN
from tests.support.client import Client, start_match


def test_a_whole_match_and_its_record_over_plain_http(ada, ben, nobody):
    table = ada.post("/api/tables", game="tictactoe", countdown=0, public=True)["id"]
    assert table in [item["id"] for item in nobody.get("/api/tables", game="TicTacToe")["items"]]
    ben.do(table.lower(), "join")
    ada.do(table, "ready")
    match = ben.do(table, "ready")["match"]
    assert nobody.refused("GET", f"/api/matches/{match}") == (404, "not_found")
    assert nobody.refused("GET", f"/api/matches/{match}/replay") == (404, "not_found")
    assert [(t["id"], t["your_turn"]) for t in ada.get("/api/me")["tables"]] == [(table, True)]
    for player, cell in zip((ada, ben) * 3, (0, 3, 1, 4, 2), strict=False):
        state = player.move(table, cell)
    assert state["outcome"]["places"] == [1, 2]
    record = nobody.get(f"/api/matches/{match}")
    assert [line["move"] for line in record["log"]] == [0, 3, 1, 4, 2]
    assert (record["game"], record["seats"], len(record["seed"])) == ("tictactoe", 2, 64)
    assert [item["id"] for item in nobody.get(f"/api/users/{ben.user['id']}/matches")["items"]] == [
        match
    ]
    first = nobody.get(f"/api/matches/{match}/replay", limit=4)
    rest = nobody.get(f"/api/matches/{match}/replay", cursor=first["next"])
    assert [frame["ply"] for frame in first["items"] + rest["items"]] == list(range(6))
    assert (rest["items"][-1]["view"], rest["next"]) == (state["view"], None)


def test_a_long_poll_returns_on_a_change_or_when_the_wait_ends(ada, ben):
    table = start_match([ada, ben])
    version = ben.state(table)["version"]
    assert ben.state(table, after=version, wait=0.05)["version"] == version
    tag, me = ben.get(f"/api/tables/{table}")["tag"], ben.get("/api/me")["tag"]
    with ThreadPoolExecutor() as pool:
        state = pool.submit(ben.state, table, after=version, wait=50)
        room = pool.submit(ben.get, f"/api/tables/{table}", after=tag, wait=50)
        mine = pool.submit(ben.get, "/api/me", after=me, wait=50)
        ada.move(table, 4)
        assert [event["event"]["move"] for event in state.result()["events"]] == [4]
        assert mine.result()["tables"][0]["your_turn"]
        ada.do(table, "chat", text="hello")
        assert room.result()["chat"][0]["text"] == "hello"


def test_a_bot_answers_from_its_worker(ada):
    table = start_match([ada], "connect4", bots=["easy"], seat=1)
    assert ada.until(table, lambda state: state["moves"])["ply"] == 1


def test_seeking_over_http(ada, ben):
    terms = {"game": "hex", "options": {"size": 4}}
    assert ada.post("/api/seeks", **terms)["players"] == 1
    ada.delete("/api/seeks")
    assert ada.get("/api/me")["status"] == "idle"
    ada.post("/api/seeks", **terms)
    me = ada.get("/api/me")
    assert me["status"] == "seeking"
    ben.post("/api/seeks", **terms)
    while me["seek"]:
        me = ada.get("/api/me", after=me["tag"], wait=20)
    assert {player.state(me["found"])["seat"] for player in (ada, ben)} == {0, 1}


def test_each_fault_has_its_code_and_changes_nothing(server, ada, ben, nobody):
    table = start_match([ada, ben], "faulty")
    moves, before, cy = f"/api/tables/{table}/moves", ada.state(table), Client.guest(server)
    assert nobody.refused("POST", moves, turn=0, move="pass") == (401, "unauthorized")
    assert cy.refused("POST", moves, turn=0, move="pass") == (403, "forbidden")
    assert cy.refused("POST", f"/api/tables/{table}/join") == (409, "table_full")
    assert ben.refused("POST", moves, turn=0, move="pass") == (409, "not_your_turn")
    assert ada.refused("POST", moves, turn=5, move="pass") == (409, "stale_turn")
    assert ada.refused("POST", moves, turn=0, move="fly") == (422, "illegal_move")
    assert ada.refused("POST", moves, turn=0, move="raise") == (500, "rules_error")
    assert ada.refused("POST", moves, turn="0", move="pass") == (400, "bad_request")
    assert ada.refused("POST", moves, turn=0) == (400, "bad_request")
    assert ada.refused("GET", moves) == (405, "bad_request")
    assert ada.refused("POST", "/api/tables", game="chess") == (404, "not_found")
    assert ada.state(table) == before
    assert "swordfish" in server.log


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/api/nothing", 404),
        ("/api/tables/NOPE/state", 404),
        ("/api/tables/%00%ff/state", 404),
        ("/api/tables/NOPE/state?wait=soon", 400),
        ("/api/tables/NOPE/state?wait=nan", 400),
        ("/api/tables?limit=0", 400),
        ("/api/tables?cursor=x", 400),
        ("/api/matches/ffffffffffffffff", 404),
        ("/api/users/'%20OR%201=1", 404),
        ("/api/leaderboards/chess", 404),
        ("/api/leaderboards/hex?cursor=" + "9" * 30, 400),
    ],
)
def test_a_bad_address_gets_an_error_body(nobody, path, status):
    assert nobody.refused("GET", path)[0] == status


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"{", 400, "truncated"),
        (b"[]", 400, "Expected `object`"),
        (b'{"game": 5}', 400, "$.game"),
        (b'{"game": "\xff"}', 400, "UTF-8"),
        (b'{"game": "\\ud800"}', 400, ""),
        (b'{"game": "hex", "clock": {"initial": 0.5}}', 400, ">= 1"),
        (b'{"game": "hex", "countdown": 1e999}', 400, "countdown"),
        (b'{"game": "hex", "options": {"size": 1' + b"0" * 5000 + b"}}", 400, ""),
        (b'{"game": "hex", "x": ' + b"[" * 100_000 + b"]" * 100_000 + b"}", 400, "nested up to 32"),
        (b'{"game": "' + b"x" * 300_000 + b'"}', 413, "256 KB"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_body_is_refused_with_the_cause(ada, body, status, cause):
    reply = ada.request("POST", "/api/tables", content=body)
    assert (reply.status_code, reply.json()["code"]) == (status, "bad_request")
    assert cause in reply.json()["message"]


def test_an_ordinary_body_works_like_a_clean_one(ada):
    body = '\ufeff{"game": " HEX ",\r\n "code": "[[[[[[[[[[[[[[[[[{{{{{{{{{{{{{{{", "new": [1]}\r\n'
    reply = ada.request(
        "POST", "/api/tables", {"content-type": "text/plain"}, content=body.encode()
    )
    assert reply.json()["game"] == "hex"
    assert ada.request("POST", f"/api/tables/{reply.json()['id']}/leave").status_code == 200


def test_no_id_works_as_a_token(ada, ben, nobody):
    table = start_match([ada, ben], "secrets")
    state = nobody.state(table)
    for guess in (ada.user["id"], table, state["match"], ada.token[:-1], ""):
        headers = {"authorization": f"Bearer {guess}".strip()}
        assert nobody.request("GET", f"/api/tables/{table}/state", headers).status_code == 401
    events = nobody.get(f"/api/tables/{table}/events")["events"]
    assert (state["view"], state["events"], events) == ({"mine": None}, [], [])


def test_a_closed_record_keeps_its_seed_log_and_views(ada, ben, nobody):
    table = start_match([ada, ben], "sealed")
    match = f"/api/matches/{ada.move(table, 1)['match']}"
    record = ada.get(match)
    assert (record["seed"], record["log"], record["outcome"]["places"]) == (None, None, [1, 2])
    assert ada.get(f"{match}/replay", seat=0)["items"][0]["view"]["mine"]
    assert ada.refused("GET", f"{match}/replay?seat=1") == (403, "forbidden")
    assert nobody.get(f"{match}/replay")["items"][0]["view"] == {"mine": None}


def test_the_cookie_is_for_the_sites_own_pages_alone(server, nobody):
    assert "set-cookie" not in nobody.request("POST", "/api/guests").headers
    cookie = nobody.request("POST", "/api/guests", {"origin": server.url}).headers["set-cookie"]
    assert {"httponly", "samesite=lax"} <= set(cookie.lower().split("; "))

    def create(**origin):
        headers = {"cookie": "a=b; " + cookie.split(";")[0], **origin}
        return nobody.request("POST", "/api/tables", headers, json={"game": "hex"})

    assert create(origin=server.url).status_code == 200
    assert create().status_code == 401
    assert create(origin="null").status_code == 403
    assert create(origin="http://127.0.0.1:1").status_code == 403
    allowed = create(origin=OTHER_ORIGIN)
    assert allowed.status_code == 401
    assert allowed.headers["access-control-allow-origin"] == OTHER_ORIGIN


def test_games_come_with_their_schemas(nobody):
    assert nobody.get("/api/health")["protocol"] == 1
    game = next(game for game in nobody.get("/api/games") if game["name"] == "hex")
    size = game["options"]["properties"]["size"]
    assert (size["minimum"], size["maximum"], size["default"]) == (3, 19, 11)
    assert game["moves"] == {"anyOf": [{"type": "integer"}, {"enum": ["swap"]}]}
    assert (game["seat_counts"], game["summary"]) == ([2], "Join your two sides of the board.")


def test_openapi_shares_fields_between_the_path_and_the_body(nobody):
    move = nobody.get("/api/openapi.json")["paths"]["/api/tables/{table}/moves"]["post"]
    assert [parameter["name"] for parameter in move["parameters"]] == ["table"]
    body = move["requestBody"]["content"]["application/json"]["schema"]
    assert body["required"] == ["turn", "move"]


def test_head_works_wherever_get_does(nobody):
    reply = nobody.request("HEAD", "/api/ready")
    assert (reply.status_code, reply.content) == (200, b"")
    assert nobody.request("HEAD", "/api/me").status_code == 401
    assert nobody.request("HEAD", "/api/guests").status_code == 405


def test_a_bot_can_fetch_risks_map(ada, nobody):
    view = ada.state(start_match([ada], "risk", bots=["random"]))["view"]
    assert len(nobody.get("/boards/risk/assets/map.json")["territories"]) == len(view["owners"])


def test_only_a_games_board_files_are_served(nobody):
    board = nobody.request("GET", "/boards/hex/board.js")
    assert board.headers["content-type"].startswith("text/javascript")
    again = nobody.request("GET", "/boards/hex/board.js", {"if-none-match": board.headers["etag"]})
    assert again.status_code == 304
    for path in (
        "/boards/hex/rules.py",
        "/boards/secrets/turnhall.db",
        "/boards/hex/assets/%2e%2e/rules.py",
        "/static/%2e%2e/app.py",
        "/static/%00",
    ):
        assert nobody.request("GET", path).status_code == 404, path


@pytest.mark.parametrize(
    ("path", "allowed"),
    [("/api/seeks", {"POST", "DELETE"}), ("/api/tables/X", {"GET", "HEAD"}), ("/live", {"GET"})],
)
def test_a_wrong_method_is_told_the_right_ones(nobody, path, allowed):
    reply = nobody.request("PUT", path)
    assert reply.status_code == 405
    assert set(reply.headers["allow"].split(", ")) - {"OPTIONS"} == allowed
