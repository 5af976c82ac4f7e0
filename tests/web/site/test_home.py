import sqlite3
import time
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.support.programs import until
from tests.support.server import Server, game_files


def test_one_click_reaches_a_first_move(arrive):
    ada = arrive()
    ada.open()
    expect(ada.button("Play the bot")).to_be_in_viewport()
    ada.press("Play the bot")
    ada.is_told("Your turn")
    expect(ada.page).to_have_title("● Your turn · Hex · Turnhall")
    ada.play(60)
    ada.sees_moves(2)

    ada.press("Take back")
    ada.sees_moves(0)
    ada.follow("Play")
    ada.sees("#due", "Hex · Easy bot")


@pytest.mark.parametrize("reloads", [True, False])
def test_a_guest_who_was_pruned_just_plays_as_a_new_one(arrive, own_server, reloads):
    ada = arrive(own_server.url, fake_clock=True)
    old = ada.ask("guests")["user"]
    ada.open()
    ada.sees("#who .me", old["name"])
    own_server.stop()
    with closing(sqlite3.connect(own_server.db)) as db, db:
        db.executescript("UPDATE users SET created = 1; UPDATE tokens SET created = 1, used = 1")
    ada.page.context.set_offline(True)
    own_server.start()
    until(lambda: "Unused guests deleted: 1." in own_server.log)
    ada.page.context.set_offline(False)
    ada.page.clock.set_system_time(time.time() + 31 * 86_400)
    if reloads:
        ada.open()
    ada.press("Play the bot")
    ada.is_told("Your turn")
    assert ada.get("me")["id"] != old["id"]


def test_a_whole_game_by_keyboard(arrive):
    ada = arrive()
    ada.open()
    keys = ada.page.keyboard

    def tab_to(selector):
        for _ in range(30):
            keys.press("Tab")
            if ada.page.locator(f":is({selector}):focus").count():
                return
        raise AssertionError(f"Tab never reached {selector}")

    def arrow_to(name):
        for _ in range(30):
            if ada.page.get_by_role("radio", name=name, exact=True).is_checked():
                return
            keys.press("ArrowRight")
        raise AssertionError(f"The arrows never reached {name}")

    tab_to("#games input")
    arrow_to("Tic-tac-toe")
    tab_to("#modes input")
    arrow_to("One screen")
    keys.press("Enter")
    ada.is_told("Red to move")
    ada.page.locator("[data-cell]").first.wait_for()
    tab_to("[data-cell]")
    for key in "Up", "Up", "Left", "Left":
        keys.press(f"Arrow{key}")
    for played, steps in enumerate([[], ["Down"], ["Up", "Right"], ["Down"], ["Up", "Right"]]):
        for step in steps:
            keys.press(f"Arrow{step}")
        keys.press("Enter")
        ada.sees_moves(played + 1)
    ada.sees("#announcer", "Red wins.")
    tab_to("[data-key=again]")
    keys.press("Enter")
    ada.sees_moves(0)


def test_choices_are_remembered_and_reach_the_table(arrive):
    ada = arrive()
    ada.open()
    ada.choose("Hex", "Friend", "3 days", "Public", "By lot")
    ada.page.get_by_label("Board size").fill("7")
    ada.page.get_by_label("Swap rule").uncheck()
    ada.page.reload()
    ada.press("Invite a friend")
    ada.sees("#settings", "3 days a move · Casual · Board size 7 · Swap rule off")
    ada.press("Leave")
    expect(ada.page.get_by_role("radio", name="Quick")).to_be_checked()
    ada.choose("Friend")
    expect(ada.page.get_by_label("Board size")).to_have_value("7")


def test_stale_choices_fall_back_to_the_usual_ones(arrive):
    ada = arrive()
    stale = '{"game": "gone", "mode": "solo", "level": 7, "option.hex.size": 99}'
    ada.open("/login")
    ada.page.evaluate("plan => localStorage.setItem('turnhall.plan', plan)", stale)
    ada.open()
    ada.choose("Bot")
    expect(ada.page.get_by_label("Board size")).to_have_value("11")
    expect(ada.page.get_by_role("radio", name="Easy")).to_be_checked()


def test_joining_from_the_lobby_and_by_code(arrive):
    host, ada = arrive(), arrive()
    ada.open()
    ada.is_linked_by("socket")
    host.ask("guests", name="Lobby host")
    host.ask("tables", game="connect4", public=True, ready=True, countdown=0)
    name = ada.page.get_by_label("Your name")
    join = ada.page.locator("#lobby li", has_text="Lobby host").get_by_role("button")
    name.fill("lobby HOST")
    join.click()
    ada.sees("#toast", "That name is taken")
    expect(name).to_be_focused()
    name.clear()
    join.click()
    ada.is_told("Waiting for Lobby host")

    host.ask("tables", game="connect4", code="Tea Time")
    ada.open()
    code = ada.page.get_by_label("Join by code")
    code.fill("coffee")
    code.press("Enter")
    ada.sees("#toast", "no such table")
    code.fill(" tea TIME ")
    code.press("Enter")
    ada.sees("#roster", "Lobby host")
    expect(ada.button("Join and play")).to_be_visible()


def test_the_theme_follows_the_system_until_it_is_switched(arrive):
    ada = arrive(theme="dark")
    dark, light = "rgb(23, 22, 20)", "rgb(241, 238, 232)"
    ada.open("/login")
    body = ada.page.locator("body")
    expect(body).to_have_css("background-color", dark)
    ada.press("Dark theme")
    expect(body).to_have_css("background-color", light)
    assert 'data-theme="light"' in ada.open("/login").text()
    ada.press("Dark theme")
    assert "data-theme" not in ada.open("/login").text()


def test_a_search_names_only_the_options_that_were_changed(arrive):
    ada = arrive()
    ada.open("/?seek=hex")
    ada.page.get_by_label("Board size").fill("7")
    ada.page.locator("#go").click()
    ada.sees("#seek-news", "searching")
    assert ada.get("me")["seek"]["options"] == {"size": 7}


def test_a_game_that_is_only_relayed_is_not_offered(arrive):
    ada = arrive()
    assert "lockstep" in [game["name"] for game in ada.get("games")]
    for path in "/", "/leaderboards", "/analysis":
        assert "lockstep" not in ada.open(path).text().lower()


@pytest.mark.parametrize(
    ("game", "offered"),
    [
        ("Hex", ["Bot level", "Who starts", "One screen"]),
        ("War", ["Who starts", "One screen"]),
        ("Fifteen", ["Bot level"]),
        ("Trails", ["Bot level"]),
        ("Village", ["Bot level"]),
    ],
)
def test_only_choices_that_matter_are_offered(arrive, game, offered):
    ada = arrive()
    ada.open()
    ada.choose(game, "Bot")
    form = ada.page.locator("#choices").inner_text()
    assert [row for row in ("Bot level", "Who starts", "One screen") if row in form] == offered


def test_hex_offers_its_whole_ladder(arrive):
    ada = arrive()
    ada.open()
    ada.choose("Hex", "Bot", "Beginner")
    expect(ada.page.locator(".row-level .choice")).to_have_count(8)
    ada.press("Play the bot")
    ada.page.wait_for_url("**/t/*")
    ada.sees("body", "Beginner bot")

    ada.open(f"/t/{ada.ask('tables', game='hex')['id']}")
    expect(ada.page.get_by_label("Bot level").locator("option")).to_have_text(
        ["Beginner", "Easy", "Casual", "Medium", "Skilled", "Advanced", "Tough", "Strong"]
    )


def test_a_race_against_a_bot_waits_for_the_page(arrive):
    ada = arrive()
    ada.open()
    ada.choose("Fifteen", "Bot")
    ada.press("Play the bot")
    ada.page.wait_for_url("**/t/*")
    assert ada.get("tables/" + ada.page.url.rpartition("/")[2])["countdown"] == 5


def test_a_waiting_room_offers_no_level_where_bots_have_no_choice(arrive):
    ada = arrive()
    ada.ask("guests")
    ada.open(f"/t/{ada.ask('tables', game='war')['id']}")
    expect(ada.button("Add a bot")).to_be_visible()
    expect(ada.page.get_by_label("Bot level")).to_be_hidden()


def test_pages_offer_no_bot_that_a_game_lacks(arrive, tmp_path):
    games = game_files(tmp_path, Human="tests.rules.games", BlindDice="tests.rules.games")
    with Server(tmp_path, *games[-2:]) as server:
        ada = arrive(server.url)
        ada.open()
        ada.choose("Human", "Friend")
        ada.choose("3")
        assert "Bot" not in ada.page.locator("#new-game").inner_text()
        ada.press("Invite a friend")
        expect(ada.page.locator("#invite")).to_be_visible()
        expect(ada.button("Add a bot")).to_be_hidden()

        ada.open()
        ada.choose("BlindDice", "Bot")
        assert "Bot level" not in ada.page.locator("#choices").inner_text()
        ada.press("Play the bot")
        ada.is_told("Your turn")
        table = ada.get("tables/" + ada.page.url.rpartition("/")[2])
        assert table["players"][1]["bot"] == "random"
        ada.page.goto("about:blank")


def test_a_code_may_be_any_form_of_the_tables_link(arrive, shared_site):
    ada = arrive()
    ada.ask("guests")
    table = ada.ask("tables", game="connect4", code="high-tea à 5")["id"]
    host = shared_site.url.removeprefix("http://")
    for typed in (
        f"{host}/t/{table}",
        f"Join me at <http://{host}/t/{table.lower()}/?from=chat>!",
        f"{host}/t/high-tea%20%C3%A0%205.",
    ):
        ada.open()
        ada.page.get_by_label("Join by code").fill(typed)
        ada.press("Find")
        expect(ada.page).to_have_url(f"{shared_site.url}/t/{table}")


@pytest.mark.parametrize(
    ("typed", "message"),
    [("   ", "Type your friend"), (".", "no such table"), ("example.com/m/1", "not a link to a")],
)
def test_what_is_not_a_code_gets_a_clear_message(arrive, typed, message):
    ada = arrive()
    ada.open()
    ada.page.get_by_label("Join by code").fill(typed)
    ada.press("Find")
    ada.sees("#toast", message)


def test_a_player_is_challenged_by_name_and_declines_or_accepts(arrive):
    ada, bo = arrive(), arrive()
    ada.ask("guests", name="Bold <b>Ada")
    bo.ask("guests", name="Sought Bo")
    ada.open("/?invite=Nobody+at+all&game=tictactoe")
    ada.press("Challenge Nobody at all")
    ada.sees("#toast", "no user called Nobody at all")
    ada.page.get_by_label("Against").fill(" sought bo ")
    ada.press("Challenge sought bo")
    ada.page.wait_for_url("**/t/*")
    bo.open()
    invitations = bo.page.locator("#invitations")
    expect(invitations).to_contain_text("Bold <b>Ada invites you to play Tic-tac-toe.")
    invitations.get_by_role("button", name="Decline").click()
    expect(invitations).to_be_hidden()

    ada.open("/?invite=Sought+Bo")
    ada.press("Challenge Sought Bo")
    invitations.get_by_role("button", name="Accept").click()
    ada.is_told("Your turn")
    assert bo.page.url == ada.page.url


def test_an_accept_that_crosses_a_change_of_settings_does_not_agree_to_it(arrive):
    ada, bo = arrive(), arrive()
    ada.ask("guests")
    bo.ask("guests", name="Baited Bo")
    table = ada.ask("tables", game="hex", invite=["Baited Bo"], ready=True)["id"]
    bo.open()
    accept = bo.page.locator("#invitations").get_by_role("button", name="Accept").element_handle()
    ada.ask(f"tables/{table}/configure", options={"size": 3})
    accept.evaluate("button => button.click()")
    bo.page.wait_for_url("**/t/*")
    shown = ada.get(f"tables/{table}")
    assert (shown["status"], shown["players"][1]["ready"]) == ("choosing", False)
