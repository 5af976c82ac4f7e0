"""Pages whose files, or first requests, are late or lost."""

import pytest
from playwright.sync_api import expect

from tests.web.site.person import PASSWORD
from tests.web.site.scenes import at_one_screen, play_out


def table_of(person, game):
    person.ask("guests")
    return at_one_screen(person, game)


def hold(person, pattern):
    """Gives a list of the requests that are kept waiting."""
    held = []
    person.page.route(pattern, lambda route: held.append(route))
    return held


@pytest.mark.parametrize(
    ("game", "file", "drawn"),
    [
        ("hex", "site/table/clocks.js", ".hex-side"),
        ("hex", "css/match.css", ".hex-side"),
        ("hex", "hex/geometry.js", ".hex-side"),
        ("hex", "hex/board.css", ".hex-side"),
        ("risk", "assets/map.json", ".risk-land"),
    ],
)
def test_a_page_that_lost_a_file_mends_itself(arrive, game, file, drawn):
    ada = arrive()
    table = table_of(ada, game)
    ada.page.route(f"**/{file}", lambda route: route.abort())
    ada.open(f"/t/{table['id']}")
    expect(ada.page.get_by_text("Offline. Reconnecting…")).to_be_visible()
    assert ada.loads == 1
    with ada.page.expect_event("domcontentloaded"):
        ada.page.unroute_all()
    expect(ada.page.locator(drawn).first).to_be_attached()
    expect(ada.page.get_by_text("Offline. Reconnecting…")).to_be_hidden()
    ada.errors[:] = [error for error in ada.errors if "failed in loading" not in error]


def test_a_file_that_is_never_any_use_reloads_the_page_only_a_few_times(arrive):
    ada = arrive()
    ada.page.route("**/forms.js", lambda route: route.fulfill(body="", content_type="text/plain"))
    ada.page.goto(f"{ada.site}/login", wait_until="commit")
    ada.page.wait_for_function("() => sessionStorage.getItem('turnhall.reloads') === '3'")
    ada.page.wait_for_load_state("networkidle")
    assert ada.page.evaluate("sessionStorage.getItem('turnhall.reloads')") == "3"
    ada.errors[:] = [error for error in ada.errors if "MIME type" not in error]


def test_a_board_is_fetched_while_the_room_fills(arrive):
    ada = arrive()
    ada.ask("guests")
    asked = []
    ada.on("request", lambda request: asked.append(request.url))
    ada.open(f"/t/{ada.ask('tables', game='risk', ready=True, countdown=0)['id']}")
    ada.is_told("Waiting for 1 player")
    early = set(asked)
    ada.press("Add a bot")
    ada.page.locator(".risk-land").first.wait_for()
    assert [url for url in set(asked) - early if "/api/" not in url and ".svg" not in url] == []


def test_a_form_sent_before_its_script_has_come_still_works(arrive):
    ada = arrive()
    held = hold(ada, "**/site/forms.js")
    ada.page.goto(f"{ada.site}/register", wait_until="commit")
    ada.page.get_by_label("Name").fill("Hasty")
    ada.page.get_by_label("Password").fill(PASSWORD)
    ada.press("Register")
    held[0].continue_()
    ada.sees("#who .me", "Hasty")


@pytest.mark.parametrize(("page", "asks"), [("", "replay*"), ("/review", "positions")])
def test_a_finished_match_opens_once_the_network_is_back(arrive, page, asks):
    ada = arrive()
    match = play_out(ada, table_of(ada, "tictactoe"), [0, 3, 1, 4, 2])["match"]
    ada.page.route(f"**/api/**/{asks}", lambda route: route.abort(), times=1)
    ada.open(f"/m/{match}{page}")
    ada.sees("#toast", "cannot be reached")
    ada.sees_moves(5)


def test_a_press_that_is_slow_to_be_answered_shows_a_bar(arrive):
    ada = arrive()
    ada.open()
    held = hold(ada, "**/api/tables/nowhere")
    bar = "() => getComputedStyle(document.body, '::after').content !== 'none'"
    assert not ada.page.evaluate(bar)
    ada.page.get_by_label("Join by code").fill("nowhere")
    with ada.page.expect_request("**/nowhere"):
        ada.press("Find")
    assert ada.page.evaluate(bar)
    held[0].continue_()
    ada.sees("#toast", "no such table")
    assert not ada.page.evaluate(bar)
