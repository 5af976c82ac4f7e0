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
    ada.ask("guests")
    table = ada.ask("tables", game=game, seats=2, bots=["easy"], ready=True, countdown=60)["id"]
    ada.open(f"/t/{table}")
    ada.page.locator(".board-frame > *").first.wait_for()
    ada.ask(f"tables/{table}/abort")
    expect(ada.button("Rematch")).to_be_in_viewport(ratio=0.9)
