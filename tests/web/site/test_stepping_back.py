"""Looking back through a match while it runs."""

import re

from playwright.sync_api import expect

from tests.support.client import Client, start_match


def begin(person, site, game="tictactoe"):
    """Gives the table, and its two players as programs. The person is the first."""
    players = Client(site, person.ask("guests")), Client.guest(site)
    return start_match(players, game), *players


def marks(person):
    return person.page.get_by_role("gridcell", name=re.compile(r"\((red|blue)\)"))


def test_buttons_keys_and_the_list_step_back_and_no_move_is_made_from_there(arrive, shared_site):
    ada = arrive()
    table, me, bo = begin(ada, shared_site)
    for player, cell in (me, 0), (bo, 4):
        player.move(table, cell)
    ada.open(f"/t/{table}")
    ada.play(1)
    ada.sees_moves(3)
    for key, count in ("ArrowLeft", 2), ("Home", 0), ("ArrowRight", 1), ("End", 3):
        ada.page.keyboard.press(key)
        expect(marks(ada)).to_have_count(count)
    ada.press("Previous step")
    expect(marks(ada)).to_have_count(2)
    ada.page.locator("#moves button").first.click()
    expect(marks(ada)).to_have_count(1)
    ada.sees("#moves [aria-current] .number", "1")

    bo.move(table, 2)
    ada.sees("#looking", "Step 1 of 4 The match has moved on. Your turn.")
    expect(marks(ada)).to_have_count(1)
    ada.cell(8).click(force=True)
    ada.press("Back to the match")
    ada.play(6)
    ada.sees_moves(5)
    expect(ada.cell(8)).to_have_accessible_name(re.compile("empty"))


def test_a_move_that_was_taken_back_is_not_in_the_past(arrive, shared_site):
    ada = arrive()
    table, me, bo = begin(ada, shared_site)
    for player, cell in (me, 0), (bo, 4):
        player.move(table, cell)
    ada.open(f"/t/{table}")
    ada.sees_moves(2)
    ada.press("Previous step")
    expect(marks(ada)).to_have_count(1)
    for player in me, bo:
        player.do(table, "takeback")
    expect(ada.page.locator("#looking")).to_be_hidden()
    for player, cell in (me, 8), (bo, 4):
        player.move(table, cell)
    ada.sees_moves(2)
    ada.press("Previous step")
    expect(marks(ada)).to_have_count(1)
    expect(ada.cell(8)).to_have_accessible_name(re.compile("red"))
