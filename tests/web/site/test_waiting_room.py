import json
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect
from websockets.sync.client import connect

from tests.hall.table.test_controls import Party
from tests.hall.table.test_teams import Sides
from tests.support.chromium import AXE, accessibility_faults
from tests.support.client import PATIENCE, Client
from tests.support.server import Server
from tests.support.timed_games import Cafe

PHONE = 360, 640


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder, files = tmp_path_factory.mktemp("waiting"), []
    for game in Party, Sides, Cafe:
        files.append(folder / f"{game.name}.py")
        files[-1].write_text(
            f"import sys\nsys.path.append({str(Path(__file__).parents[3])!r})\n"
            f"import {game.__module__} as games\n"
            f"class {game.__name__}(games.{game.__name__}): pass\n"
        )
    with Server(folder, *files) as server:
        yield server
        assert "Traceback" not in server.log


def host(arrive, site, name, **settings):
    person = arrive(site.url, size=PHONE)
    person.ask("guests", name=name)
    table = person.ask("tables", countdown=0, **settings)["id"]
    person.open(f"/t/{table}")
    return person, table


@pytest.fixture
def sit(site):
    """Seats a guest who has no page, and is at the table until they `hang_up`."""

    def sit(table, name, **fields):
        guest = Client.guest(site, name=name)
        guest.do(table, "join", **fields)
        address = f"ws://127.0.0.1:{site.port}/ws"
        opening = connect(address, additional_headers=guest.headers, max_queue=None)
        socket = sockets.enter_context(opening)
        socket.send(json.dumps({"type": "watch", "table": table}))
        socket.recv(PATIENCE)
        guest.hang_up = socket.close
        return guest

    with ExitStack() as sockets:
        yield sit


def test_a_host_starts_a_table_for_twenty_with_those_who_came(arrive, site, sit):
    ada = arrive(site.url, size=PHONE)
    ada.open()
    ada.choose("Party", "Friend")
    ada.press("Invite a friend")
    ada.is_told("2 more needed to start")
    table = ada.page.url.rpartition("/")[2]
    expect(ada.button("Start")).to_be_disabled()
    screen = ada.page.get_by_role("link", name="Shared screen")
    expect(screen).to_have_attribute("href", f"/t/{table}/screen")
    guests = [sit(table, f"{'W' * 20} {number}") for number in range(11)]
    ada.is_told("Start when you like")
    ada.sees("#roster", "8 free seats")
    expect(ada.button("Start with 12")).to_be_in_viewport(ratio=1)
    ada.press("Silver")
    assert ada.page.evaluate("document.documentElement.scrollWidth") == PHONE[0]
    assert not AXE.exists() or accessibility_faults(ada.page) == []

    guests[0].hang_up()
    assert ada.page.evaluate("scrollY") > 0
    ada.confirm("Start with 11")
    ada.is_told("Your turn")
    assert ada.page.evaluate("scrollY") == 0
    started = ada.get(f"tables/{table}")
    assert (started["seats"], started["players"][0]["colour"]) == (11, 19)

    ada.ask(f"tables/{table}/moves", turn=0, move=0)
    ada.press("Waiting room")
    ada.sees("#roster", "9 free seats")


def test_the_creator_moves_and_removes_players_and_changes_the_settings(arrive, site, sit):
    ada, table = host(arrive, site, "Strict host", game="party", seats=4)
    bo = arrive(site.url)
    bo.open(f"/t/{table}")
    bo.page.get_by_label("Your name").fill("Gatecrasher")
    bo.press("Join and play")
    bo.sees("#roster li:nth-child(2)", "Ready")
    expect(bo.page.locator("#setup, .manage").locator("visible=true")).to_have_count(0)

    ada.page.get_by_text("Change the settings").click()
    ada.page.get_by_label("Seats").select_option("6")
    ada.page.get_by_label("Music").check()
    sit(table, "Latecomer")
    ada.sees("#roster", "Latecomer")
    ada.choose("3+2")
    ada.press("Save the settings")
    bo.sees("#toast", "6 seats · 3+2 · Casual · Music on")
    bo.sees("#roster li:nth-child(2)", "Not ready")

    ada.press("Move or remove Gatecrasher")
    ada.page.get_by_label("Move to").select_option("Seat 1: swap with Strict host")
    ada.press("Move")
    bo.sees("#roster li:first-child", "Gatecrasher")
    ada.sees("#roster li:first-child", "Gatecrasher")
    ada.press("Move or remove Gatecrasher")
    ada.press("Remove and keep out")
    bo.sees("#toast", "You no longer have a seat")
    bo.press("Join and play")
    bo.sees("#toast", "You were removed")


def test_players_pick_teams(arrive, site):
    ada, table = host(arrive, site, "Captain", game="sides", seats=4, public=True)
    bo = arrive(site.url)
    bo.open(f"/t/{table}")
    bo.page.get_by_label("Your name").fill("Striker")
    bo.button("Sit here: Team 2").first.click()
    second = ada.page.get_by_role("list", name="Team 2")
    expect(second).to_contain_text("Striker")
    ada.press("Add a bot")
    ada.press("Swap: Team 2")
    expect(second).to_contain_text("Captain")
    expect(ada.page.get_by_role("list", name="Team 1")).to_contain_text("Medium bot")


def test_a_drop_in_table_says_how_many_more_it_needs(arrive, site, sit):
    ada, table = host(arrive, site, "Regular", game="cafe", seats=6)
    ada.is_told("1 more needed to start")
    sit(table, "Passer-by")
    ada.is_told("Waiting until 2 are ready")
    ada.press("Start with 2")
    ada.is_told("Your move")
