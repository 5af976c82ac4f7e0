"""What logging in costs, and what it leaves behind."""

import sqlite3
from contextlib import closing

import pytest

from tests.support.client import PASSWORD, Client
from tests.support.server import Server

PHONE = "Mozilla/5.0 (Android 14; Mobile; rv:128.0) Gecko/128.0 Firefox/128.0"


@pytest.fixture(scope="module")
def limited(tmp_path_factory):
    folder = tmp_path_factory.mktemp("limited")
    with Server(folder, "--trust-proxy", "127.0.0.1", rate_limits=True) as server:
        yield server


def status(server, address, name, password=PASSWORD, path="/api/logins"):
    body, headers = {"name": name, "password": password}, {"x-forwarded-for": address}
    return Client(server).request("POST", path, headers, json=body).status_code


def test_correct_logins_are_limited_by_address_but_a_classroom_gets_in(limited):
    for path in "/api/users", "/api/logins":
        assert {status(limited, "192.0.2.1", f"Pupil {n}", path=path) for n in range(40)} == {200}
    assert any(status(limited, "192.0.2.1", "Pupil 0") == 429 for _ in range(250))
    assert status(limited, "192.0.2.2", "Pupil 0") == 200


def test_guesses_from_many_addresses_are_slowed_and_the_owner_still_gets_in(limited):
    home, cafe = "192.0.2.3", "192.0.2.4"
    assert status(limited, home, "Target", path="/api/users") == 200
    few = [status(limited, f"198.51.100.{n % 16}", "Target", "guess") for n in range(80)]
    assert status(limited, cafe, "Target") == 200
    assert few.count(401) > 40
    assert any(status(limited, f"203.0.113.{n}", "Target", "guess") == 429 for n in range(100))
    assert status(limited, home, "Target") == status(limited, cafe, "Target") == 200


def test_logins_are_capped_and_the_least_recently_used_goes_first(server, nobody):
    first = Client.registered(server)
    program = Client(server, {"user": None, **first.post("/api/me/tokens")})
    body = {"name": first.user["name"], "password": PASSWORD}
    second, *others = (Client(server, nobody.post("/api/logins", **body)) for _ in range(49))
    first.get("/api/me")
    nobody.post("/api/logins", **body)
    assert second.refused("GET", "/api/me") == (401, "unauthorized")
    for kept in first, program, others[0]:
        assert len(kept.get("/api/me/tokens")) == 51


def test_a_session_shows_its_device_and_its_last_use_outlasts_a_restart(tmp_path):
    with Server(tmp_path) as server:
        desk = Client.registered(server)
        body = {"name": desk.user["name"], "password": PASSWORD}
        reply = Client(server).request("POST", "/api/logins", {"user-agent": PHONE}, json=body)
        with closing(sqlite3.connect(server.db)) as db, db:
            db.execute("UPDATE tokens SET created = created - 9000")
        idle = desk.get("/api/me/tokens")[1]
        assert (idle["device"], idle["used"]) == ("Firefox Mobile on Android", idle["created"])
        Client(server, reply.json()).get("/api/me")
        used = desk.get("/api/me/tokens")[1]
        assert used["used"] >= idle["created"] + 9000
        server.stop()
        server.start()
        assert desk.get("/api/me/tokens")[1] == used


@pytest.mark.parametrize("request_type", ["new_token", "change_password"])
@pytest.mark.parametrize(
    "change", ["DELETE FROM tokens WHERE user_id = ?", "UPDATE users SET banned = 1 WHERE id = ?"]
)
def test_a_socket_that_has_yet_to_hear_of_its_end_changes_nothing(server, request_type, change):
    ada = Client.registered(server)
    with ada.socket() as socket:
        with closing(sqlite3.connect(server.db)) as db, db:
            db.execute(change, [ada.user["id"]])
        reply = socket.ask(request_type, password=PASSWORD, new_password="a new one")
    assert reply.get("code") == "unauthorized"
