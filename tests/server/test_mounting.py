"""The site inside FastAPI, Starlette and Django, each as docs/mounting.md writes it."""

import os
import re
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path
from queue import Queue
from types import SimpleNamespace
from uuid import uuid4

import pytest
import uvicorn
from msgspec.structs import replace
from websockets.exceptions import InvalidStatus

from tests.support.client import PATIENCE, Client, start_match
from tests.web.site.person import Person
from turnhall.cli.users import ban
from turnhall.server import HostUser

MANUAL = (Path(__file__).parents[2] / "docs" / "mounting.md").read_text(encoding="utf-8")
FASTAPI, STARLETTE, DJANGO = re.findall(r"^```python\n(.*?)^```", MANUAL, re.MULTILINE | re.DOTALL)

DJANGO_SETTINGS = """
SECRET_KEY = "for this test"
ALLOWED_HOSTS = ["127.0.0.1"]
ROOT_URLCONF = __name__
INSTALLED_APPS = [f"django.contrib.{app}" for app in ("auth", "contenttypes", "sessions")]
MIDDLEWARE = ["django.contrib.sessions.middleware.SessionMiddleware"]
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "django.db"}}

def enter(request, name):
    from django.contrib.auth import get_user_model, login
    from django.http import HttpResponse
    login(request, get_user_model().objects.create(username=name))
    return HttpResponse()

from django.urls import path
urlpatterns = [path("games-club/<name>", enter)]
"""
DJANGO_MAIN = """
import sys, uvicorn
from django.core.management import call_command
call_command("migrate", verbosity=0)
uvicorn.run(app, fd=int(sys.argv[1]), log_level="warning")
"""


@contextmanager
def hosting(example, folder, **hooks):
    """Run one of the manual's apps on uvicorn, with these hooks in place of its own."""
    names = {}
    exec(example.replace('"games.db"', repr(str(folder / "games.db"))), names)
    names["games"].config = replace(names["games"].config, rate_limits=False, **hooks)
    server = uvicorn.Server(uvicorn.Config(names["app"], log_config=None))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/games"
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield SimpleNamespace(url=url, db=folder / "games.db", **names)
        finally:
            server.should_exit = True
            thread.join(PATIENCE)
    assert not thread.is_alive()


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    with hosting(FASTAPI, tmp_path_factory.mktemp("host")) as host:
        yield host


def with_cookie(host, cookie):
    client = Client(host)
    client.headers = {"cookie": cookie}
    return client


def member(host, *login):
    host.sessions[key := uuid4().hex] = login
    return with_cookie(host, f"session={key}")


def finish(winner, loser):
    table = start_match([winner, loser])
    for player, cell in (winner, 0), (loser, 3), (winner, 1), (loser, 4), (winner, 2):
        state = player.move(table, cell)
    return state["match"]


def plays_on_a_socket(ada, ben):
    table = start_match([ada, ben])
    with ada.socket() as line:
        line.do("watch", table=table)
        line.do("move", table=table, turn=line.last("state")["turn"], move=4)
        ben.move(table, 0)
        assert line.next("state", ply=2)["view"]["cells"][:5] == [1, None, None, None, 0]
    return table


def test_a_member_plays_in_a_browser_that_never_leaves_the_prefix(host, browser):
    ben = member(host, "b", "Ben")
    host.sessions["cookie"] = ("auth0|a.b@c", "<i>Ann</i>")
    with browser.new_context() as context:
        context.add_cookies([{"name": "session", "value": "cookie", "url": host.url}])
        ann, asked = Person(context.new_page(), host.url), []
        ann.on("request", lambda request: asked.append(request.url))
        table = ann.ask("tables", game="tictactoe", countdown=0, ready=True)["id"]
        ben.do(table, "join", ready=True)
        ann.open(f"/t/{table}")
        ann.play(4)
        ben.until(table, lambda state: state["ply"] == 1)
        ben.move(table, 0)
        ann.sees_moves(2)
        ann.is_linked_by("socket")
        ann.page.locator("#who .me").click()
        ann.sees("h1", "<i>Ann</i>")
    assert ann.errors == []
    assert [url for url in asked if not url.startswith(f"{host.url}/")] == []


def test_members_and_guests_meet_and_the_hook_hears_who_won(host):
    ada, guest = member(host, 7, "Ada"), Client.guest(host)
    assert ada.get("/api/me")["user"] == {
        "id": "host:7",
        "name": "Ada",
        "guest": False,
        "bot": False,
    }
    table = plays_on_a_socket(ada, guest)
    match = guest.do(table, "resign") and ada.state(table)["match"]
    while match not in host.winners:
        assert ada.get("/api/users/host:7/matches")["items"][0]["id"] == match
    assert host.winners[match] == ["host:7"]


def test_the_hosts_user_comes_before_a_token_and_has_no_password(host):
    both = member(host, 8, "Cy")
    both.headers |= Client.guest(host).headers
    assert both.get("/api/me")["id"] == "host:8"
    account = both.request("GET", "/account").text
    assert [text in account for text in ("Export", "Log out", "assword")] == [True, False, False]
    for path in "/api/me/email", "/api/me/email/remove", "/api/me/oidc/unlink":
        assert both.refused("POST", path, email="cy@example.com") == (403, "forbidden")
    for password in "", "!":
        refusal = Client(host).refused("POST", "/api/logins", name="Cy", password=password)
        assert refusal == (401, "unauthorized")
    assert with_cookie(host, "session=stale").refused("GET", "/api/me") == (401, "unauthorized")


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        (["Dot", " DOT ", "dot"], ["Dot", "DOT 2", "dot 3"]),
        (["e" * 99, "e" * 33], ["e" * 32, "e" * 30 + " 2"]),
        (["\x1b\n", "Deleted player"], ["Player", "Player 2"]),
    ],
)
def test_any_name_is_made_to_fit_and_stays_as_it_is(host, given, shown):
    people = [member(host, uuid4(), name) for name in given]
    for _ in range(2):
        assert [person.get("/api/me")["name"] for person in people] == shown


def test_a_new_name_reaches_the_table_and_keeps_the_socket(host):
    table = start_match([member(host, 9, "Eve"), Client.guest(host)])
    with member(host, 9, "Eve").socket() as line:
        line.do("watch", table=table)
        assert member(host, 9, "Eva").get("/api/me")["name"] == "Eva"
        while "Eva" not in str(line.next("table")):
            pass
        line.do("move", table=table, turn=line.last("state")["turn"], move=4)


def test_a_member_can_be_banned(host):
    fay = member(host, 10, "Fay")
    fay.get("/api/me")
    ban("Fay", db=str(host.db))
    assert fay.refused("GET", "/api/me") == (403, "forbidden")


def test_a_page_on_another_origin_cannot_borrow_the_hosts_cookie(host):
    gus = member(host, 11, "Gus")
    gus.headers["origin"] = "https://elsewhere.example"
    assert gus.refused("POST", "/api/tables", game="hex") == (403, "forbidden")
    with pytest.raises(InvalidStatus, match="403"):
        gus.socket()


@pytest.mark.parametrize(
    ("login", "logged"),
    [
        ((None, "Anonymous"), "id is a number"),
        (("a/b", "Slash"), "not 'a/b'"),
        (("", "Empty"), "not ''"),
        ((12, None), "name is a str"),
        (("too few",), "Missing required argument"),
    ],
)
def test_a_mistake_in_identify_is_logged_and_admits_nobody(host, caplog, login, logged):
    visitor = member(host, *login)
    assert visitor.refused("GET", "/api/me") == (500, "server_error")
    with pytest.raises(InvalidStatus, match="500") as refused:
        visitor.socket()
    assert b"server_error" in refused.value.response.body
    assert logged in caplog.text


def test_a_match_waits_for_a_failing_hook_across_a_restart_and_is_then_let_go(tmp_path, caplog):
    heard = Queue()

    def failing_at_first(record):
        heard.put(record.id)
        if record.players[0].user.name == "Ada":
            raise OSError("the host's database is down")

    with hosting(FASTAPI, tmp_path, on_finish=failing_at_first) as host:
        ada, ben = member(host, 1, "Ada"), member(host, 2, "Ben")
        stuck = finish(ada, ben)
        assert heard.get(timeout=PATIENCE) == stuck
        behind = finish(ben, ada)
        while heard.get(timeout=PATIENCE) != behind:
            pass
        # It is struck off before the next is looked at.
        last = finish(ada, ben)
        while heard.get(timeout=PATIENCE) != last:
            pass
    assert f"on_finish failed for match {stuck}" in caplog.text

    records = Queue()
    with hosting(FASTAPI, tmp_path, on_finish=records.put) as host:
        ada, ben = member(host, 1, "Ada"), member(host, 2, "Ben")
        waited = [records.get(timeout=PATIENCE) for _ in range(2)]
        assert {record.id for record in waited} == {stuck, last}
        assert [line.move for line in waited[0].log] == [0, 3, 1, 4, 2]
        assert finish(ben, ada) == records.get(timeout=PATIENCE).id
        assert len(ada.get("/api/users/host:1/matches")["items"]) == 4


def test_starlette_with_an_async_identify(tmp_path):
    async def identify(scope):
        return HostUser(1, "Ada") if (b"cookie", b"ada") in scope["headers"] else None

    with hosting(STARLETTE, tmp_path, identify=identify) as host:
        plays_on_a_socket(with_cookie(host, "ada"), Client.guest(host))
        assert 'href="/games/assets/' in Client(host).request("GET", "/").text


@pytest.mark.skipif(os.name == "nt", reason="Hands a socket to another process.")
def test_django_with_its_own_logins(tmp_path):
    (tmp_path / "mysite").mkdir()
    (tmp_path / "mysite" / "settings.py").write_text(DJANGO_SETTINGS)
    (tmp_path / "asgi.py").write_text(DJANGO + DJANGO_MAIN)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        host = SimpleNamespace(url=f"http://127.0.0.1:{listener.getsockname()[1]}/games")
        command = [sys.executable, "asgi.py", str(listener.fileno())]
        process = subprocess.Popen(command, cwd=tmp_path, pass_fds=[listener.fileno()])
    try:
        cookie = Client(host).request("GET", "-club/Ada").headers["set-cookie"].partition(";")[0]
        ada = with_cookie(host, cookie)
        assert ada.get("/api/me")["id"] == "host:1"
        plays_on_a_socket(ada, Client.guest(host))
        page = ada.request("GET", "/").text
        assert re.search('href="/games/u/host:1">(<svg.*?</svg>)?<bdi>Ada', page)
    finally:
        process.terminate()
        process.wait(PATIENCE)
