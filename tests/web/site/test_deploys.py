"""An open table, while its game is changed, parked and mended."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.deploys import MIGRATED, RENAMED, drawing
from tests.web.site.proxy import Proxy
from tests.web.site.scenes import seat_two

CLOCK = {"initial": 600, "increment": 0}


def under_way(author, arrive, site=None, **settings):
    """Each has moved once, 6 lives are left, and it is Ada's turn."""
    ada, bo = arrive(site or author.server.url), arrive(author.server.url)
    table = seat_two(ada, bo, ("Ada", "Bo"), game="duel", **settings)
    ada.press("Hit 1")
    bo.press("Hit 2")
    ada.sees_moves(2)
    return ada, bo, table


@pytest.mark.parametrize("sockets", ["pass", "refuse"])
def test_an_open_page_takes_up_the_new_board_and_words(author, arrive, sockets):
    proxy = Proxy(author.server.port)
    proxy.sockets = sockets
    ada, bo, _ = under_way(author, arrive, proxy.url)
    ada.page.get_by_label("Message", exact=True).fill("half a thought")
    ada.page.evaluate("""() => {
      const board = document.getElementById("board");
      window.seen = new Set();
      new MutationObserver(() => seen.add(board.querySelector("p")?.textContent))
        .observe(board, { childList: true, subtree: true });
    }""")
    author.write_board("`${view.health} health`", "blue")
    author.deploy(**MIGRATED, title="Big Duel", summary="Take the last point.")

    ada.sees("#board .duel", "6 health")
    expect(ada.page.locator(".duel")).to_have_css("color", "rgb(0, 0, 255)")
    expect(ada.page).to_have_title(re.compile("^● Your turn · Big Duel"))
    ada.sees("h1", "Big Duel")
    ada.sees("#how-to-play", "Take the last point.")
    expect(ada.page.get_by_label("Message", exact=True)).to_have_value("half a thought")
    ada.press("Hit 3")
    bo.sees("#board", "3 health")
    ada.sees_moves(3)
    drawn = ada.page.evaluate("[...seen].filter(Boolean)")
    assert set(drawn) - {"6 lives"} == {"6 health", "3 health"}
    assert ada.loads == 1
    proxy.close()


def test_a_move_made_during_a_deploy_of_the_board_alone_is_played_once(author, arrive):
    ada, bo, table = under_way(author, arrive)
    author.server.kill()
    ada.sees("#offline", "Offline")
    ada.press("Hit 1")
    author.write_board("`${view.lives} hearts`")
    author.server.start()
    for person in ada, bo:
        person.sees("#board", "5 hearts")
        person.sees_moves(3)
    assert ada.get(f"tables/{table['id']}/state")["ply"] == 3


def test_a_new_board_that_fails_to_come_is_asked_for_again(author, arrive):
    ada, _, _ = under_way(author, arrive)
    ada.page.route(re.compile(r"/@.*words\.js"), lambda route: route.fulfill(status=503), times=1)
    author.write_board("`${view.lives} hearts`")
    author.deploy()
    ada.sees("#board", "6 hearts")
    assert ada.loads == 1
    old = ada.page.request.get(f"{ada.site}/boards/duel/@0123456789ab.1/board.js")
    assert old.status == 503


def test_a_parked_table_says_why_and_carries_on_once_it_is_mended(author, arrive):
    ada, bo, _ = under_way(author, arrive, clock=CLOCK)
    author.server.kill()
    ada.press("Hit 3")
    author.write_board("`${view.health} health`")
    author.deploy(**RENAMED)

    ada.is_told("This table is parked")
    ada.sees("#detail", "rules have changed")
    expect(ada.page.locator("#board")).to_have_text("6 lives")
    expect(ada.page.locator("#actions button")).to_have_text(["End the match unrated"])
    expect(ada.page.locator(".clock")).to_have_count(2)
    expect(ada.page.locator(".clock.running")).to_have_count(0)
    expect(ada.page).to_have_title(re.compile("^Duel"))
    # Today's board would say "undefined health".
    bo.page.reload()
    bo.sees("#board .generic", "cobalt")
    expect(bo.page.locator("#board :is(button, input):visible")).to_have_count(0)

    author.deploy(**MIGRATED)
    ada.is_told("Your turn")
    expect(ada.page.locator("#clock-0")).to_have_class(re.compile("running"))
    ada.press("Hit 1")
    bo.sees("#board .duel", "5 health")
    assert (ada.loads, bo.loads) == (1, 2)


def test_a_parked_table_keeps_its_python_drawing(author, arrive):
    (author.folder / "board.js").unlink()
    author.deploy(after=drawing("lives"))
    ada, _, _ = under_way(author, arrive)
    author.deploy(**RENAMED, after=drawing("health"))
    ada.is_told("This table is parked")
    ada.sees("#board", "Drawn with 6")
    expect(ada.page.locator("#board").get_by_role("button", disabled=False)).to_have_count(0)


def test_the_table_of_a_game_that_has_gone_is_listed_and_can_be_ended(author, arrive):
    ada, bo, table = under_way(author, arrive)
    ada.open()
    ada.sees("#due", "Duel")
    author.withdraw()
    ada.sees("#mine", "Parked")
    expect(ada.page.locator("#due-card")).to_be_hidden()
    ada.open()
    ada.page.locator("#mine a").click()
    ada.sees("#detail", "no longer served")
    ada.sees("#board .generic", "amber")
    ada.sees_moves(2)
    assert "cobalt" not in ada.page.content()

    ada.press("End the match unrated")
    ada.press("Keep waiting")
    assert ada.get(f"tables/{table['id']}")["status"] == "playing"
    ada.confirm("End the match unrated")
    for person in ada, bo:
        person.is_told("Match aborted")
        expect(person.page.locator("#actions > *")).to_have_text(["Replay", "New game"])
    ada.page.locator("#who .me").click()
    ada.sees("#history", "Aborted")
    ada.page.locator("#history a").click()
    ada.sees("#board", "amber")


def test_a_page_opened_while_the_game_was_gone_gets_its_board_when_it_is_back(author, arrive):
    ada, _, _ = under_way(author, arrive)
    author.withdraw()
    ada.page.reload()
    ada.sees("#board .generic", "amber")
    author.deploy()
    ada.sees("#board .duel", "6 lives")
    ada.sees("h1", "Duel")
    ada.sees("#how-to-play", "Take the last life.")
    assert ada.loads == 2


def test_a_parked_waiting_room_can_only_be_left(author, arrive):
    ada = arrive(author.server.url)
    ada.ask("guests")
    ada.open(f"/t/{ada.ask('tables', game='duel', ready=True)['id']}")
    ada.is_told("Waiting for 1 player")
    author.withdraw()
    ada.is_told("This table is parked")
    expect(ada.page.locator("#room button:visible")).to_have_text(["Leave"])
    ada.press("Leave")
    expect(ada.page).to_have_url(f"{ada.site}/")
    assert ada.get("me")["tables"] == []
