"""The boards on the home page and on Watch."""

from playwright.sync_api import expect

from tests.support.client import Client, start_match
from tests.web.site.scenes import at_one_screen, play_out

PHONE = 360, 640


def test_a_phones_first_screen_has_everything_and_names_nobody_who_is_not_there(arrive, author):
    ada = arrive(author.server.url, size=PHONE)
    ada.open("/?game=hex")
    expect(ada.page.locator("#feature-caption")).to_have_text("Demonstration")
    ada.sees("#here", "The bots are in")
    for part in "#feature .hex", "#pools", "#quick-start", "#code", "#lobby-title", "#sections":
        expect(ada.page.locator(part)).to_be_in_viewport(ratio=0.99)
    field, bar = (ada.page.locator(part).bounding_box() for part in ("#code", "#sections"))
    assert field["y"] + field["height"] <= bar["y"]

    ada.choose("Duel")
    ada.sees("#feature .small-board", "lives")
    ben, cy = Client.guest(author.server, name="Ben"), Client.guest(author.server, name="Cy")
    table = start_match([ben, cy], "connect4", public=True)
    ben.move(table, 3)
    ada.open("/?game=connect4")
    expect(ada.page.locator("#feature-caption")).to_have_text("Live Ben, Cy")
    ada.page.locator("#feature-board").click()
    ada.page.wait_for_url(f"**/t/{table}")


def test_watch_shows_a_board_that_follows_its_match(arrive, shared_site):
    ben, cy = Client.guest(shared_site, name="Watched Ben"), Client.guest(shared_site)
    table = start_match([ben, cy], "tictactoe", public=True)
    ada = arrive()
    ada.open("/live?game=TicTacToe")
    cell = ada.page.locator("#live li", has_text="Watched Ben").locator('[data-cell="4"]')
    empty = cell.get_attribute("aria-label")
    ben.move(table, 4)
    expect(cell).not_to_have_attribute("aria-label", empty)
    assert ada.get(f"tables/{table}")["spectators"] == 0
    ben.do(table, "resign")
    expect(cell).to_have_count(0)


def test_a_turn_has_a_board_which_is_fetched_only_when_it_is_in_sight(arrive):
    ada = arrive(size=PHONE)
    ada.ask("guests")
    tables = [at_one_screen(ada, "tictactoe", clock={"days": days}) for days in (1, 2, 3)]
    play_out(ada, tables[0], [4])
    asked = []
    ada.on("request", lambda request: asked.append(request.url))
    ada.open()
    first, last = ada.page.locator("#due li").first, ada.page.locator("#due li").last
    expect(first.locator("[data-cell]")).to_have_count(9)
    assert not any(tables[2]["id"] in url for url in asked)
    last.scroll_into_view_if_needed()
    expect(last.locator("[data-cell]")).to_have_count(9)
    last.click()
    ada.page.wait_for_url(f"**/t/{tables[2]['id']}")
