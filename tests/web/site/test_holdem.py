"""Hold'em on a real server."""

import re

from playwright.sync_api import expect

from tests.support.client import Client
from turnhall.games.holdem.cards import written

PHONE = 360, 640
SETTINGS = {"game": "holdem", "options": {"seconds": 600}, "ready": True, "countdown": 0}
CARD = r"\b\w[CDHS]\b|\w+[♣♦♥♠]"


def spellings(cards):
    """As they are in a view, and in an event."""
    return {*cards, *written(cards).split()}


def test_at_a_full_table_a_phone_shows_your_cards_and_buttons_and_bets_any_amount(
    arrive, shared_site
):
    ada, (host, *others) = arrive(size=PHONE), [Client.guest(shared_site) for _ in range(8)]
    ada.ask("guests")
    table = host.post("/api/tables", seats=9, **SETTINGS | {"ready": False})["id"]
    ada.ask(f"tables/{table}/join", seat=3, ready=True)
    ada.open(f"/t/{table}")
    for other in others:
        other.do(table, "join", ready=True)
    host.do(table, "ready")

    ada.is_told("Your turn")
    cards = ada.page.locator(".drawn-place[data-own] .drawn-face")
    expect(cards).to_have_count(2)
    expect(ada.page.locator(".drawn-back")).to_have_count(16)
    box = ada.page.get_by_role("spinbutton")
    buttons = map(ada.button, ("Fold", "Call 20", "Raise to", "All in"))
    for part in *cards.all(), *ada.page.locator(".drawn-panel").all(), *buttons, box:
        expect(part).to_be_in_viewport(ratio=0.99)
    assert ada.page.evaluate("[scrollY, document.documentElement.scrollWidth]") == [0, PHONE[0]]
    ada.page.evaluate("scrollTo(0, document.body.scrollHeight)")
    for part in ada.page.locator(".drawn-bar:popover-open"), ada.page.locator("#headline"):
        expect(part).to_be_in_viewport(ratio=0.99)
    box.fill("137")
    ada.press("Raise to")
    ada.sees("#moves", "raises to 137")


def test_a_hand_that_was_not_shown_is_in_no_replay_or_record_but_its_owners(shared_site):
    players = [Client.guest(shared_site) for _ in range(3)]
    table = players[0].post("/api/tables", seats=3, **SETTINGS | {"ready": False})["id"]
    for seat in 1, 2:
        players[seat].do(table, "join", seat=seat, ready=True)
    players[0].do(table, "ready")
    state = players[0].until(table, lambda state: state.get("moves"))
    holes = [player.state(table)["view"]["chairs"][n]["cards"] for n, player in enumerate(players)]
    # One hand is folded, so some are unshown even if the deal leaves nothing to muck.
    view = players[0].move(table, "fold")["view"]
    while turn := view["turn"]:
        view = players[turn["seat"]].move(table, "call" if turn["to_call"] else "check")["view"]
    unshown = [n for n, chair in enumerate(view["chairs"]) if chair["status"] != "playing"]
    for player in players:
        player.do(table, "leave")

    path, first_to_show = f"/api/matches/{state['match']}", players[1]
    record = first_to_show.get(path)
    assert (record["seed"], record["log"]) == (None, None)
    for query in {}, {"seat": 1}:
        frames = first_to_show.get(f"{path}/replay", **query)["items"]
        replay = str([frame for frame in frames if frame["view"]["hand"] == 1])
        assert spellings(holes[1]) <= {*re.findall(CARD, replay)}
        assert not any(spellings(holes[seat]) & {*re.findall(CARD, replay)} for seat in unshown)
    assert first_to_show.request("GET", f"{path}/replay?seat=0").status_code == 403
    assert repr(holes[0]) in str(players[0].get(f"{path}/replay", seat=0))
