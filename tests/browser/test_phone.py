"""What must fit on a small phone."""

import pytest
from playwright.sync_api import expect

from tests.browser.scenes import seat_two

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


@pytest.mark.parametrize("size", [PHONE, PHONE[::-1]], ids=["upright", "on its side"])
def test_the_clocks_stay_in_sight_of_the_chat(arrive, size):
    ada, bo = arrive(size=size), arrive()
    seat_two(ada, bo, game="connect4", clock={"initial": 300})
    ada.page.get_by_label("Message", exact=True).fill("hello")
    ada.page.locator("#chat-form").evaluate("form => form.scrollIntoView({ block: 'center' })")
    for part in "#clock-0", "#clock-1", "#chat-text":
        expect(ada.page.locator(part)).to_be_in_viewport(ratio=1)


def test_the_clocks_follow_a_page_that_the_keyboard_has_slid_up(arrive):
    ada, bo = arrive(size=PHONE), arrive()
    seat_two(ada, bo, game="connect4", clock={"initial": 300})
    ada.page.get_by_label("Message", exact=True).focus()
    ada.page.evaluate("""() => {
      Object.defineProperty(visualViewport, "offsetTop", { value: 250 });
      visualViewport.dispatchEvent(new Event("scroll"));
    }""")
    assert ada.page.locator("#seats").bounding_box()["y"] == 250
