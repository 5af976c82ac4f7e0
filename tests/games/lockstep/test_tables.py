"""Lockstep on a real server, and its example in a real browser."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.chromium import accessibility_faults
from tests.support.client import Client, start_match
from tests.support.server import Server
from tests.web.site.person import Person

EXAMPLE = "/boards/lockstep/assets/index.html"
PRESS_WHATEVER_IS_ON = """() => {
    setInterval(() => [...document.querySelectorAll("button:enabled")].at(-1)?.click(), 20);
}"""
SLOW = {"timeout": 30_000}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("lockstep")) as server:
        yield server
        assert "Traceback" not in server.log


@pytest.fixture
def players(server):
    return [Client.guest(server) for _ in range(2)]


def events_in(socket):
    return [told["event"] for message in socket.heard for told in message.get("events", ())]


def test_the_manuals_moves_and_events(players):
    manual = (Path(__file__).parents[3] / "docs" / "lockstep.md").read_text(encoding="utf-8")
    script = re.findall(r"^(seat \d sends|everyone hears) +(.*)", manual, re.MULTILINE)
    table = start_match(players, "lockstep")
    for who, text in script:
        if who.startswith("seat"):
            players[int(who[5])].move(table, json.loads(text))
    heard = [json.loads(text) for who, text in script if who.startswith("everyone")]
    assert len(heard) > 1
    assert [told["event"] for told in players[0].state(table)["events"]] == heard


def test_a_late_client_catches_up_with_what_the_others_heard_after_a_restart_too(server, players):
    table = start_match(players, "lockstep")
    with players[0].socket(max_queue=None) as first, players[1].socket(max_queue=None) as second:
        for socket in first, second:
            socket.do("watch", table=table)
        for turn in range(300):
            report = {"type": "hash", "number": 0, "hash": "a"}
            move = {"type": "command", "data": {"type": "hash", "n": turn}} if turn % 6 else report
            for socket in first, second:
                socket.send("move", table=table, turn=turn, move=move)
        for socket in first, second:
            socket.next("state", ply=600)
        second.do("leave", table=table)
        match = first.next("state", ply=601)["match"]
    heard = events_in(first)
    assert heard == events_in(second)
    assert [event["number"] for event in heard] == list(range(1, 502))
    assert heard[-1] == {"type": "left", "number": 501, "seat": 1}

    server.restart()
    late, caught_up, cursor = Client(server), [], "0"
    while cursor:
        page = late.get(f"/api/matches/{match}/commands", cursor=cursor, limit=167)
        caught_up, cursor = caught_up + page["items"], page["next"]
    assert caught_up == heard
    assert players[0].move(table, {"type": "command", "data": {}})["view"]["commands"] == 502


def test_no_other_games_log_can_be_read_and_nothing_is_rated(server, players):
    match = players[0].state(start_match(players, "war"))["match"]
    assert players[0].refused("GET", f"/api/matches/{match}/commands") == (404, "not_found")
    rated = Client.registered(server).refused("POST", "/api/tables", game="lockstep", rated=True)
    assert rated == (400, "bad_request")


def test_the_example_stays_in_step_through_a_reload_and_a_restart(server, browser):
    with browser.new_context() as context:
        context.set_default_timeout(30_000)
        people = [Person(context.new_page(), server.url) for _ in range(2)]
        first, second = (person.page for person in people)
        people[0].open(EXAMPLE)
        first.get_by_role("link", name="Open the other seat").wait_for()
        table = first.url.partition("#")[2]
        second.goto(first.url)

        def wait_for_command(number):
            for page in first, second:
                expect(page.locator("#sync")).to_contain_text(f"Command {number}:", **SLOW)
            assert first.text_content("#sync") == second.text_content("#sync")

        # More illegal commands than a state carries, so that a reload must read the store.
        token = first.evaluate("sessionStorage.getItem('token')")
        wait_for_command(0)
        for page in first, second:
            page.goto("about:blank")
        with Client(server, {"token": token, "user": None}).socket() as socket:
            for turn in range(210):
                move = {"type": "command", "data": {"action": "toString"}}
                socket.send("move", table=table, turn=turn, move=move)
            socket.do("watch", table=table)
        Client(server).until(table, lambda state: state["ply"] == 210)
        for person in people:
            person.open(f"{EXAMPLE}#{table}")
        wait_for_command(210)
        server.restart()
        for page in first, second:
            page.evaluate(PRESS_WHATEVER_IS_ON)
        state = Client(server).until(table, lambda state: state["outcome"])
        assert state["view"]["desync"] is None
        wait_for_command(state["view"]["commands"])
        winner = (first, second)[state["outcome"]["places"].index(1)]
        assert winner.text_content("#status") == "You won."
        assert accessibility_faults(winner) == []
        assert people[0].errors + people[1].errors == []
