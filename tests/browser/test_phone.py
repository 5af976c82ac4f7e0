"""What must fit on a small phone."""

import pytest
from playwright.sync_api import expect

PHONE = 360, 640
GAMES = "tictactoe", "connect4", "hex", "risk", "war", "fifteen", "trails"
BROKEN_WORDS = """(labels) => labels.flatMap(({ firstChild: text }) =>
  [...text.data.matchAll(/\\S+/g)].flatMap(({ 0: word, index }) => {
    const range = new Range();
    range.setStart(text, index);
    range.setEnd(text, index + word.length);
    return range.getClientRects().length > 1 ? [word] : [];
  }))"""


def against_a_bot(person, game, countdown):
    person.ask("guests")
    table = person.ask("tables", game=game, seats=2, bots=["easy"], ready=True, countdown=countdown)
    person.open(f"/t/{table['id']}")
    person.page.locator(".board-frame > *").first.wait_for()
    return table["id"]


def test_no_label_breaks_inside_a_word(arrive):
    ada = arrive(size=PHONE)
    ada.open()
    ada.choose("Marchlands")
    ada.page.locator("#more summary").click()
    ada.sees("#more", "Territories")
    assert ada.page.eval_on_selector_all(".row > :first-child", BROKEN_WORDS) == []


@pytest.mark.parametrize("game", GAMES)
def test_the_rematch_button_needs_no_scrolling(arrive, game):
    ada = arrive(size=PHONE)
    ada.ask(f"tables/{against_a_bot(ada, game, 60)}/abort")
    expect(ada.button("Rematch")).to_be_in_viewport(ratio=0.9)


def test_the_arena_does_not_move_as_the_ride_starts(arrive):
    ada = arrive(size=PHONE)
    against_a_bot(ada, "trails", 60)
    ada.sees("#detail", "Steer")
    before = ada.page.locator("#stage").bounding_box()
    # In play, the board's prompt is the headline.
    ada.page.evaluate("headline.textContent = detail.textContent; detail.textContent = ''")
    assert ada.page.locator("#stage").bounding_box() == before
