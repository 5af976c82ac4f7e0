import time

import pytest
from websockets import InvalidStatus

from tests.gateways.conftest import FRIENDLY_ORIGIN
from tests.gateways.peers import Account, BeeHex, http
from tests.support.client import PASSWORD, Client

PAGE = "http://127.0.0.1:5173"


@pytest.fixture(scope="module")
def account(gateways):
    return Account(gateways, "Zoë; Path=/x")


def test_registering_sets_cookies_that_scripts_can_read(account):
    user = account.reply.json()["user"]
    assert user == user | {"id": account.id, "username": account.name, "mmr": 1000}
    assert abs(user["registration_date"] / 1000 - time.time()) < 3600
    assert account.cookies["userId"] == account.id
    assert account.cookies["username"] == "Zo%C3%AB%3B%20Path%3D%2Fx"
    assert "httponly" not in account.reply.headers["set-cookie"].lower()
    by_cookie = http.post(f"{account.rest}/me", headers={"cookie": f"token={account.token}"})
    assert by_cookie.json() == account.get(f"/get_user/{account.id}").json() == user


def test_the_token_opens_the_gateway_alone(account, server):
    for token in account.token, f"BeeHex login{account.token}":
        site = Client(server, {"token": token, "user": None})
        assert site.refused("GET", "/api/me") == (401, "unauthorized")
    login = Client(server).post("/api/logins", name=account.name, password=PASSWORD)
    assert login["user"]["id"] == account.id


def test_the_relays_pages_can_neither_read_nor_use_a_browsers_login(server, account, browser):
    post = """([url, body]) => fetch(url, {
        method: "POST", body: JSON.stringify(body), credentials: "include"
    }).then((reply) => reply.status)"""
    me, credentials = f"{account.rest}/me", {"username": account.name, "password": PASSWORD}
    with browser.new_context() as context:
        client, relay = context.new_page(), context.new_page()
        # Any other port of the host can stand for the client's.
        client.goto(server.gateways["turny"])
        relay.goto(server.gateways["relay"])
        assert client.evaluate(post, [f"{account.rest}/login", credentials]) == 200
        assert client.evaluate(post, [me, {}]) == 200
        assert relay.evaluate(post, [me, {}]) == 401
        readable = {"cookie": relay.evaluate("document.cookie"), "origin": client.url.rstrip("/")}
        assert "token=" in readable["cookie"]
        assert http.post(me, headers=readable).status_code == 401
        # This is all that the client does to log out.
        client.evaluate("document.cookie = 'token=; max-age=0'")
        assert client.evaluate(post, [me, {}]) == 401


def test_each_error_has_its_status_and_a_message_and_may_be_read_by_the_page(account):
    taken = {"username": account.name.upper(), "password": PASSWORD}
    cases = [
        (400, "POST", "/register", taken),
        (400, "POST", "/register", taken | {"username": " "}),
        (400, "POST", "/login", {"username": 7}),
        (401, "POST", "/login", taken | {"password": "not that one"}),
        (401, "POST", "/me", None),
        (401, "POST", "/edit_password", {}),
        (404, "GET", "/get_user/nobody", None),
        (404, "POST", "/get_game/0000000000000000", None),
        (404, "GET", "/get_games_by_user/nobody", None),
        (400, "GET", "/get_all_users?first=-1", None),
        (404, "GET", "/elsewhere", None),
        (405, "GET", "/login", None),
        (413, "POST", "/login", {"username": "x" * 300_000}),
    ]
    for status, method, path, body in cases:
        reply = http.request(method, account.rest + path, json=body, headers={"origin": PAGE})
        assert (reply.status_code, list(reply.json())) == (status, ["message"]), path
        assert reply.headers["access-control-allow-origin"] == PAGE


@pytest.mark.parametrize("origin", [PAGE, FRIENDLY_ORIGIN])
def test_a_page_on_the_same_host_or_a_named_origin_is_let_in(account, meet, origin):
    reply = http.options(f"{account.rest}/me", headers={"origin": origin})
    assert reply.is_success
    assert reply.headers["access-control-allow-origin"] == origin
    assert reply.headers["access-control-allow-credentials"] == "true"
    assert reply.headers["access-control-allow-headers"] == "authorization, content-type"
    meet(BeeHex, account, origin=origin)


@pytest.mark.parametrize("origin", ["http://127.0.0.1.example", "null", "http://["])
def test_any_other_page_is_not(account, meet, origin):
    headers = {"origin": origin, "authorization": account.token}
    reply = http.post(f"{account.rest}/me", headers=headers)
    assert reply.status_code == 403
    assert "access-control-allow-origin" not in reply.headers
    with pytest.raises(InvalidStatus, match="403"):
        meet(BeeHex, account, origin=origin)


def test_a_new_password_ends_every_other_login(meet, server):
    account = Account(server)
    socket = meet(BeeHex, account)
    account.token = account.post("/login", username=account.name, password=PASSWORD).cookies[
        "token"
    ]
    change = {"current_password": PASSWORD, "new_password": "another good one"}
    assert account.post("/edit_password", **change | {"current_password": "x"}).status_code == 401
    assert list(account.post("/edit_password", **change).json()) == ["message"]
    assert socket.farewell().code == 4401
    assert account.post("/me").status_code == 200
    with pytest.raises(InvalidStatus, match="401"):
        meet(BeeHex, account)


def test_users_are_listed_by_rating_in_pages(account, accounts, ada):
    everyone = account.get("/get_all_users", first=0, limit=1000).json()
    rows = everyone["rows"]
    assert everyone["total"] == len(rows)
    assert [row["mmr"] for row in rows] == sorted((row["mmr"] for row in rows), reverse=True)
    assert account.reply.json()["user"] in rows
    assert ada.user["id"] not in [row["id"] for row in rows]
    assert account.get("/get_all_users", first=1, limit=2).json() == everyone | {"rows": rows[1:3]}
