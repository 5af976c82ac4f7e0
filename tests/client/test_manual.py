"""The manual's examples run, and what it says that the clients have is there."""

import json
import os
import shlex
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.client.people import PATIENCE, examples, opponent
from tests.support.pages import DOCS, assert_like, blocks, first_column, page, rows, session
from tests.support.programs import lacking
from turnhall import client
from turnhall.cli import app
from turnhall.cli.play import play
from turnhall.client import AsyncClient, Client, Table
from turnhall.client.address import read_address
from turnhall.server.http.openapi import document


@pytest.mark.parametrize("number", range(2))
def test_the_python_examples_play(hall, capsys, number):
    example = examples(DOCS / "clients.md", "python", hall)[number]
    with opponent(hall) as table:
        exec(example, {})
    assert capsys.readouterr().out == f"{table.state.outcome}\n"
    assert len([line for line in example.splitlines() if line]) <= 10


def test_the_bot_on_a_bare_socket_plays(hall, capsys, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (example,) = examples(DOCS / "protocol.md", "python", hall)
    with ThreadPoolExecutor() as pool, Client(hall.url) as rival:
        rival.guest()
        playing = pool.submit(exec, example, {})
        table = rival.seek("tictactoe", seconds=PATIENCE, without=["countdown"])
        places = table.play_with("random").places
        playing.result(PATIENCE)
    assert capsys.readouterr().out == f"Place {places[1 - table.state.seat]}\n"


def test_the_curl_session_gets_the_replies_shown(hall):
    if not (shutil.which("curl") and shutil.which("sh")):
        lacking("No curl, or no sh.")
    env = os.environ | {"no_proxy": "127.0.0.1"}
    steps = session(*examples(DOCS / "protocol.md", "console", hall))
    assert steps
    for command, shown in steps:
        reply = json.loads(subprocess.check_output(["sh", "-c", command], env=env))
        assert_like(reply, json.loads(shown.replace(", …}", "}")))
        env |= {name.upper(): reply[name] for name in ("token", "id") if name in reply}


def test_the_terminals_commands_start_it():
    for command, _ in session(*blocks(page("terminal.md"), "console")):
        function, given, _ = app.parse_args(shlex.split(command)[1:], exit_on_error=False)
        assert function is play
        assert all(read_address(address) for address in given.args)


@pytest.mark.parametrize("kind", [Client, Table])
def test_the_members_listed_are_those_of_the_class(kind):
    section = page("clients.md").split(f"### {kind.__name__}\n")[1].split("###")[0]
    assert first_column(rows(section, "member")) == public(kind)


async def test_the_async_classes_have_the_same_members(hall):
    async with AsyncClient(hall.url) as ada:
        await ada.guest()
        table = await ada.create("tictactoe")
    assert (public(ada), public(table)) == (public(Client), public(Table))


def public(thing):
    return {name for name in dir(thing) if not name.startswith("_")}


@pytest.mark.parametrize(
    ("struct", "schema"),
    [
        *((name, name) for name in ("ChatLine", "Clock", "Event", "GameInfo", "Me", "Player")),
        *((name, name) for name in ("Profile", "Seeking", "Standing", "State", "User")),
        ("Listing", "MyTable"),
        ("Player", "MatchPlayer"),
        ("Rating", "GameRating"),
        ("Room", "Table"),
        ("Summary", "Match"),
    ],
)
def test_replies_have_the_protocols_fields(struct, schema):
    sent = document()["components"]["schemas"][schema]["properties"].keys()
    # These serve the transport, or the site's own pages.
    unread = {"type", "tag", "table", "board"}
    assert sent - unread <= set(getattr(client, struct).__struct_fields__)
