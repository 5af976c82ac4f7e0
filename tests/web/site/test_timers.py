"""The rules' timers, deadlines, seat names and undo, on the table's page."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.chromium import accessibility_faults
from tests.web.site.parties import Program, move

PHONE = 360, 640


def begin(site, person, game, seats=2, **settings):
    """The person has seat 0 and the page open, a program has seat 1, and bots have the rest."""
    other = Program(site.url)
    person.ask("guests")
    settings |= {"seats": seats, "bots": ["random"] * (seats - 2), "ready": True, "countdown": 0}
    table = person.ask("tables", game=game, **settings)
    other.ask(f"tables/{table['id']}/join", ready=True)
    person.open(f"/t/{table['id']}")
    return table, other


def test_timers_and_deadlines_count_down_where_they_belong(arrive, party_site):
    ada = arrive(party_site.url, fake_clock=True)
    table, other = begin(party_site, ada, "vote")
    page = ada.page
    own = "#timers [data-own]", "#seats li:first-child .kit-countdown", "#board .kit-countdown"
    for part in own:
        ada.sees(part, re.compile(r"1:[123]\d"))
    ada.sees("#timers", re.compile(r"Your time .*Day (10:00|9:[45]\d)"))
    for part in "#seats", "#board":
        tag = page.locator(f"{part} .kit-seat-name")
        expect(tag).to_have_text("Mayor")
        expect(tag).to_have_css("background-color", "rgb(18, 52, 86)")
        expect(tag).to_have_css("color", "rgb(255, 255, 255)")

    ada.press("yes")
    expect(page.locator("#timers [data-own]")).to_have_count(0)
    theirs = page.locator("#seats li:last-child .kit-countdown")
    expect(theirs).to_have_text(re.compile(r"1:[123]\d"))
    page.clock.fast_forward(20_000)
    expect(theirs).to_have_text(re.compile(r"0:[45]\d|1:0\d"))

    move(other, table, "rest")
    ada.is_told("Day")
    expect(page.locator("#seats .kit-countdown")).to_have_count(0)


@pytest.mark.parametrize("seats", [9, 20])
def test_a_crowd_leaves_a_phone_to_the_board(arrive, party_site, seats):
    ada = arrive(party_site.url, size=PHONE)
    begin(party_site, ada, "vote", seats, clock={"initial": 600})
    page = ada.page
    for part in ada.button("yes"), *map(page.locator, ["#board", "#timers", "#own-clock"]):
        expect(part).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE[0]
    assert accessibility_faults(page) == []
    page.locator("#seats li").last.scroll_into_view_if_needed()
    expect(page.locator("#timers")).to_be_in_viewport(ratio=1)


def test_undo_takes_back_one_move_and_its_line(arrive, party_site):
    ada = arrive(party_site.url, size=PHONE)
    table, _ = begin(party_site, ada, "builder")
    ada.is_told("Your turn")
    expect(ada.button("Undo")).to_be_hidden()
    before = ada.page.locator("#board").bounding_box()
    for _ in range(3):
        move(ada, table, "brick")
    ada.sees_moves(3)
    expect(ada.button("Undo")).to_be_in_viewport(ratio=1)
    assert ada.page.locator("#board").bounding_box() == before

    ada.button("Undo").evaluate("button => { button.click(); button.click() }")
    ada.sees_moves(2)
    ada.press("brick")
    ada.sees_moves(3)
    assert ada.get(f"tables/{table['id']}/state")["view"]["mine"] == 3
    for left in 2, 1, 0:
        ada.page.keyboard.press("Control+z")
        ada.sees_moves(left)
    expect(ada.button("Undo")).to_be_hidden()
    expect(ada.page.locator("#toast")).to_be_empty()


def test_a_move_that_comes_too_late_is_no_error(arrive, party_site):
    ada = arrive(party_site.url)
    held = []
    ada.page.route("**/moves", lambda route: held.append(route))
    ada.without_sockets()
    table, _ = begin(party_site, ada, "vote")
    with ada.page.expect_request("**/moves"):
        ada.press("yes")
    move(ada, table, "rush")
    ada.sees("#timers", "Night")
    held[0].continue_()
    ada.sees("#toast .good", "The match moved on")


def test_an_excused_player_is_not_called_to_move(arrive, party_site):
    ada, bo = arrive(party_site.url), Program(party_site.url, "Unrested Bo")
    ada.ask("guests")
    table = ada.ask("tables", game="resting", ready=True, countdown=0)
    ada.open(f"/t/{table['id']}")
    ada.is_told("Waiting for 1 player")
    bo.ask(f"tables/{table['id']}/join", ready=True)
    ada.is_told("Your move")
    move(ada, table, 0)
    ada.is_told("Waiting for Unrested Bo")
    assert "Your turn" not in ada.page.title()
    assert not ada.get("me")["tables"][0]["your_turn"]
