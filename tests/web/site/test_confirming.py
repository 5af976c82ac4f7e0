"""Moves that wait for their player to confirm them."""

from playwright.sync_api import expect

from tests.web.site.parties import move
from tests.web.site.scenes import at_one_screen
from tests.web.site.test_timers import begin


def test_a_move_is_shown_and_is_sent_only_once_it_is_confirmed(arrive):
    ada = arrive(size=(360, 640))
    ada.ask("guests")
    table = at_one_screen(ada, "tictactoe")["id"]
    ada.open(f"/t/{table}")
    ada.page.get_by_label("Confirm my moves").check()
    ada.page.reload()
    ada.play(0)
    expect(ada.cell(0)).to_have_attribute("aria-busy", "true")
    ada.page.keyboard.press("Escape")
    ada.play(1)
    ada.cell(8).click(force=True)
    expect(ada.cell(8)).to_have_attribute("aria-busy", "true")
    assert ada.get(f"tables/{table}/state")["ply"] == 0
    ada.press("Play it")
    ada.sees_moves(1)
    assert [told["event"]["move"] for told in ada.get(f"tables/{table}/events")["events"]] == [8]

    ada.play(4)
    ada.ask(f"tables/{table}/resign")
    expect(ada.button("Play it")).to_be_hidden()


def test_a_turn_of_many_moves_on_an_authors_board_need_not_ask_of_each(arrive, party_site):
    ada = arrive(party_site.url)
    table, _ = begin(party_site, ada, "builder")
    ada.page.get_by_label("Confirm my moves").check()
    ada.press("brick")
    ada.sees("#confirm", "brick")
    move(ada, table, "brick")
    expect(ada.button("Play it")).to_be_hidden()
    ada.press("brick")
    ada.press("All this turn")
    ada.sees_moves(2)
    ada.press("brick")
    ada.sees_moves(3)


def test_marchlands_asks_once_for_a_tap_and_never_for_a_choice_that_back_undoes(arrive):
    def phase():
        return ada.get(f"tables/{table}/state")["view"]["phase"]["type"]

    ada = arrive()
    ada.ask("guests")
    table = ada.ask("tables", game="risk", seats=2, bots=["easy"], ready=True, countdown=0)["id"]
    ada.open(f"/t/{table}")
    ada.page.get_by_label("Confirm my moves").check()
    offered = ada.page.locator(".risk-land[data-role=offered]").first
    offered.press("Enter")
    ada.press("Cancel the move")
    assert phase() == "reinforcing"
    offered.press("Enter")
    ada.press("Play it")
    ada.sees("#moves", "places 1 army")
    ada.page.get_by_role("button", name="Place all").click()
    ada.press("Play it")
    ada.sees(".risk-say", "to attack from")
    # The territory that got the armies is chosen already, if it has an enemy beside it.
    if "whom" not in ada.page.locator(".risk-say").inner_text():
        offered.press("Enter")
    offered.press("Enter")
    ada.press("Back")
    ada.press("End attacks")
    expect(ada.button("Play it")).to_be_visible()
    assert phase() == "attacking"


def test_a_race_never_asks(arrive):
    ada = arrive()
    ada.ask("guests")
    ada.open("/login")
    ada.page.evaluate("localStorage.setItem('turnhall.confirming', 'true')")
    table = ada.ask("tables", game="fifteen", seats=1, ready=True, countdown=0)["id"]
    ada.open(f"/t/{table}")
    ada.page.locator(".board-frame > *").first.wait_for()
    expect(ada.page.get_by_label("Confirm my moves")).to_be_hidden()
    before = ada.get(f"tables/{table}/state")["version"]
    ada.page.locator("#board [aria-disabled=false]").first.click()
    assert ada.get(f"tables/{table}/state?after={before}&wait=15")["ply"] == 1
