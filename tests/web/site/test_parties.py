"""A party: the table on a television, and phones that join by its code."""

import re
from io import BytesIO

import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from tests.support.chromium import accessibility_faults
from tests.web.site.parties import Program, move, party_server

TELEVISION, PHONE = (1280, 720), (360, 640)
SPY = {
    "body": "navigator.wakeLock.request = async (kind) => { window.locked = kind }",
    "content_type": "text/javascript",
}
# What scrolls or is cut off, but for old events and long names.
OVERFLOWING = """() => [...document.querySelectorAll("html, main, #side, #board *")]
  .filter((box) => !box.closest("#board") || /auto|scroll/.test(getComputedStyle(box).overflow))
  .filter((box) => box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1)
  .map((box) => box.id || box.className || box.tagName)"""


def scan(television):
    """What a phone's camera reads on the screen."""
    expect(television.page.locator("#qr")).to_be_visible()
    expect(television.page.locator("#qr")).not_to_have_js_property("naturalWidth", 0)
    (found,) = zxingcpp.read_barcodes(Image.open(BytesIO(television.page.screenshot())))
    return found.text


def join(phone, link, name, button):
    phone.page.goto(link)
    phone.page.get_by_role("textbox", name="Your name").fill(name)
    phone.press(button)


def test_a_party_is_set_up_on_the_television_and_played_on_phones(arrive, party_site):
    television = arrive(party_site.url, size=TELEVISION, theme="dark")
    ada, late = (arrive(party_site.url, size=PHONE) for _ in range(2))
    television.open()
    television.choose("Vote", "Friend", "Shared screen")
    television.page.get_by_label("Players").get_by_role("radio", name="4", exact=True).check()
    television.press("Open the shared screen")
    link = scan(television)
    table = television.get(f"tables/{link.rpartition('/')[2]}")
    at = f"tables/{table['id']}"
    assert link == f"{party_site.url}/j/{table['id']}"
    assert table["players"] == [None] * 4
    television.sees("#code", table["code"])
    television.sees("#address", f"{party_site.url.removeprefix('http://')}/j/{table['code']}")
    television.sees("#unreachable", "Phones cannot reach this address")
    assert television.page.locator("header, nav, footer").count() == 0
    assert accessibility_faults(television.page) == []

    join(ada, link, "Party Ada", "Join and play")
    expect(television.page.locator("#roster li").get_by_role("img", name="Ready")).to_have_count(1)
    television.sees("#roster", "Party Ada")
    ada.ask(f"{at}/configure", countdown=0)
    ada.ask(f"{at}/add_bot", level="random")
    ada.ask(f"{at}/start")
    television.is_told("Party Ada to move")
    television.sees("#timers", re.compile(r"Day (10:00|9:\d\d)"))
    television.sees("#invitation", "Join the next match")

    join(late, f"{party_site.url}/j/{table['code'].lower()}", "Party Late", "Join the next")
    late.sees("#late", "You will join the next match")
    late.sees("#board", "The village")
    ada.press("end")
    television.is_told("Party Ada wins")
    television.sees("#moves", "says end")
    late.is_told("Party Ada wins")
    # With only a bot for company, Rematch would begin at once.
    late.press("Join now")
    television.sees("#roster", "Party Late")
    ada.ask(f"{at}/start")
    television.sees("#seats", "Party Late")
    assert television.loads == 2


def test_a_latecomer_is_seated_when_a_rematch_is_asked_for(arrive, party_site):
    late = arrive(party_site.url)
    host, friend = Program(party_site.url), Program(party_site.url)
    table = host.ask("tables", game="vote", seats=3, countdown=0)
    at = f"tables/{table['id']}"
    friend.ask(f"{at}/join")
    host.ask(f"{at}/start")
    join(late, f"{party_site.url}/j/{table['id']}", "Next Late", "Join the next")
    late.sees("#late", "You will join the next match")
    move(host, table, "end")
    late.sees("#headline", "wins")
    assert host.get(at)["status"] == "over"
    host.ask(f"{at}/ready")
    expect(late.button("Not ready")).to_be_visible()


@pytest.mark.parametrize("link", ["socket", "polling"])
def test_the_screen_of_a_players_browser_is_a_spectators(arrive, party_site, link):
    ada, other = arrive(party_site.url, size=TELEVISION), Program(party_site.url)
    if link == "polling":
        ada.without_sockets()
    ada.ask("guests")
    table = ada.ask("tables", game="vote", seats=2, ready=True, countdown=0)
    other.ask(f"tables/{table['id']}/join", ready=True)
    ada.open("/screen")
    ada.page.get_by_role("textbox").fill(table["code"])
    ada.press("Show")
    ada.is_linked_by(link)
    ada.sees("#board", "The village")
    expect(ada.page.locator("#invitation")).to_be_hidden()
    assert "password" not in ada.page.content()
    assert ada.get(f"tables/{table['id']}/state")["view"]["word"] == "password-0"


def test_every_game_fills_a_television_with_no_scrolling(arrive, party_site):
    television, host = arrive(party_site.url, size=TELEVISION), Program(party_site.url)
    games = {g["name"]: max(g["seat_counts"]) for g in host.get("games") if g["refereed"]}
    assert games["village"] == 20
    for game in games.keys() - {"bar", "builder", "fuse", "vote"}:
        seats = games[game]
        bots = ["random"] * (seats - 1)
        table = host.ask("tables", game=game, seats=seats, bots=bots, ready=True, countdown=60)
        television.open(f"/t/{table['id']}/screen")
        television.page.locator(".board-frame > *").first.wait_for()
        last = television.page.locator("#seats li:visible, .drawn-panel").last
        expect(last).to_be_in_viewport(ratio=1)
        television.page.wait_for_function(f"() => ({OVERFLOWING})().length === 0")
        board = television.page.locator("#board").bounding_box()
        assert board["height"] > 0.9 * TELEVISION[1] or board["width"] > 0.65 * TELEVISION[0], game
        host.ask(f"tables/{table['id']}/leave")


def test_the_screen_stays_awake_and_carries_on_after_a_kill(arrive, tmp_path):
    with party_server(tmp_path) as server:
        television, host = arrive(server.url, size=TELEVISION), Program(server.url)
        television.page.route("**/site/early.js", lambda route: route.fulfill(**SPY))
        table = host.ask("tables", game="vote", bots=["random"], ready=True, countdown=0)
        television.open(f"/t/{table['id']}/screen")
        television.sees("#timers", re.compile(r"\d:\d\d"))
        assert television.page.evaluate("locked") == "screen"
        server.kill()
        expect(television.page.locator("#timers")).not_to_contain_text(re.compile(r"\d"))
        server.start()
        television.sees("#timers", re.compile(r"\d:\d\d"))
        move(host, table, "end")
        television.sees("#headline", "wins")
        host.ask(f"tables/{table['id']}/ready")
        expect(television.page.locator("#moves li", has_text="says end")).to_have_count(0)
        assert television.loads == 1


def test_people_come_and_go_at_a_running_table(arrive, party_site):
    television = arrive(party_site.url, size=TELEVISION)
    bo = arrive(party_site.url, size=PHONE)
    ada, early = Program(party_site.url, "Bar Ada"), Program(party_site.url, "Bar Early")
    table = ada.ask("tables", game="bar", seats=3, ready=True, countdown=0)
    at = f"tables/{table['id']}"
    early.ask(f"{at}/join", ready=True)
    early.ask(f"{at}/leave")
    television.open(f"/t/{table['id']}/screen")
    television.is_told("Waiting for 1 more player")

    join(bo, scan(television), "Bar Bo", "Sit down")
    bo.is_told("Your move")
    expect(bo.page.locator("#actions button")).to_have_text(["Add a bot", "Leave the table"])
    expect(bo.page.locator('.drawn-panel[data-standing="empty"]')).to_have_text("Free seat")
    move(ada, table, "bar")
    bo.sees("#late", "You are no longer at the table.")
    bo.press("Sit down")
    bo.confirm("Leave the table")
    expect(bo.button("Sit down")).to_be_visible()

    told = ["Bar Ada comes in", "Bar Early comes in", "Bar Early goes out"]
    told += ["Bar Bo comes in", "Bar Bo goes out"] * 2
    expect(television.page.locator("#moves .text")).to_have_text(told)
    television.page.reload()
    expect(television.page.locator("#moves .text")).to_have_text(told)
    for _ in range(2):
        Program(party_site.url).ask(f"{at}/join")
    expect(television.page.locator("#invitation")).to_be_hidden()
    expect(bo.button("Sit down")).to_be_hidden()


def test_a_replay_has_seat_names_and_steps_through_timers(arrive, party_site):
    ada, other = arrive(party_site.url), Program(party_site.url)
    ada.ask("guests")
    table = ada.ask("tables", game="vote", seats=2, ready=True, countdown=0)
    other.ask(f"tables/{table['id']}/join", ready=True)
    rushed = move(ada, table, "rush")
    other.get(f"tables/{table['id']}/state?after={rushed['version']}&wait=4")
    ada.open(f"/m/{move(other, table, 'end')['match']}?ply=1")
    ada.sees("#seats .kit-seat-name", "Mayor")
    ada.press("Next")
    ada.sees("#moves [aria-current]", "Night falls")
    expect(ada.page.locator(".kit-countdown")).to_have_count(0)
