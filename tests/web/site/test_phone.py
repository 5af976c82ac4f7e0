"""What must fit on a small phone."""

import pytest
from playwright.sync_api import expect

from tests.web.site.person import PASSWORD, take_turns
from tests.web.site.scenes import at_one_screen, seat_two

PHONE = 360, 640
GAMES = "tictactoe", "connect4", "hex", "risk", "war", "fifteen", "trails"
BROKEN_WORDS = """(labels) => labels.flatMap(({ firstChild: text }) =>
  [...text.data.matchAll(/\\S+/g)].flatMap(({ 0: word, index }) => {
    const range = new Range();
    range.setStart(text, index);
    range.setEnd(text, index + word.length);
    return range.getClientRects().length > 1 ? [word] : [];
  }))"""
CUT = """(parts) => parts
  .filter((box) => box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight + 2)
  .map((part) => part.textContent)"""

# The lines of a table's foot that are cut short, or reach outside it.
SPILLS = """foot => [...foot.querySelectorAll(".words > *")].filter(line => {
  const [own, room] = [line, foot].map(each => each.getBoundingClientRect());
  const isCut = line.scrollHeight > line.clientHeight + 4;
  return own.height > 0 && (isCut || own.top < room.top || own.bottom > room.bottom);
}).map(line => line.textContent)"""


def test_no_label_breaks_inside_a_word(arrive):
    ada = arrive(size=PHONE)
    ada.open()
    ada.choose("Marchlands", "Bot")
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
    for part in "#own-clock" if size == PHONE else "#clock-0", "#clock-1", "#chat-text":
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


def test_your_clock_is_large_and_by_your_thumb_until_a_keyboard_covers_it(arrive):
    ada, bo = arrive(size=PHONE), arrive()
    seat_two(ada, bo, game="connect4", clock={"initial": 300})
    ada.sees("#own-clock", "5:00")
    clock, board = (ada.page.locator(part).bounding_box() for part in ("#own-clock", "#board"))
    assert clock["height"] > 44
    assert max(board["y"] + board["height"], PHONE[1] - 80) < clock["y"] < PHONE[1] - 44
    expect(ada.page.locator("#clock-0")).to_be_hidden()
    ada.page.evaluate("""() => {
      Object.defineProperty(visualViewport, "height", { value: 340 });
      visualViewport.dispatchEvent(new Event("resize"));
    }""")
    expect(ada.page.locator("#clock-0")).to_be_in_viewport(ratio=1)


def test_the_foot_holds_its_words_beside_a_clock_of_days(arrive):
    ada, bo = arrive(size=PHONE), arrive()
    table = seat_two(ada, bo, ("Slow Ada", "Slow Bo Friend"), game="hex", clock={"days": 1})
    foot = ada.page.locator(".status")
    ada.play(0)
    ada.is_told("Waiting for Slow Bo Friend")
    assert foot.evaluate(SPILLS) == []
    ada.press("Previous step")
    bo.ask(
        f"tables/{table['id']}/moves", turn=bo.get(f"tables/{table['id']}/state")["turn"], move=1
    )
    ada.sees("#looking", "The match has moved on.")
    assert (
        ada.page.locator("#looking").bounding_box()["height"] < 1.3 * foot.bounding_box()["height"]
    )


def test_a_challenge_shows_its_slow_clocks_without_scrolling(arrive):
    ada = arrive(size=PHONE)
    ada.open("/?invite=Somebody")
    slow = ada.page.locator(".row-clock label", has_text="3 days")
    expect(slow).to_be_in_viewport(ratio=1)
    assert not overlap(slow, ada.button("Challenge Somebody"))


def test_a_waiting_room_offers_notifications_without_scrolling(arrive):
    ada = arrive(size=PHONE)
    ada.ask("guests")
    ada.open(f"/t/{ada.ask('tables', game='hex', clock={'days': 1})['id']}")
    expect(ada.button("Leave")).to_be_visible()
    # These browsers have no service worker, so the page leaves the offer's place empty.
    offer = ada.page.locator("#call-back")
    offer.evaluate("place => place.append('The offer')")
    expect(offer).to_be_in_viewport(ratio=1)


def overlap(first, second):
    a, b = first.bounding_box(), second.bounding_box()
    return all(
        a[at] < b[at] + b[size] and b[at] < a[at] + a[size]
        for at, size in (("x", "width"), ("y", "height"))
    )


@pytest.mark.parametrize("size", [PHONE, PHONE[::-1]], ids=["upright", "on its side"])
def test_no_notice_covers_the_clocks(arrive, proxy, size):
    ada, bo = arrive(proxy.url, size=size), arrive()
    table = seat_two(ada, bo, game="hex", clock={"initial": 300})
    ada.cell(0).wait_for()
    bo.ask(f"tables/{table['id']}/chat", text="Good luck, and may the better player win. " * 7)
    seats = ada.page.locator("#seats")
    assert not overlap(ada.page.locator("#toast p"), seats)
    assert size != PHONE or not overlap(*map(ada.page.locator, ("#toast p", "#own-clock")))
    proxy.close()
    ada.page.locator("#chat-form").scroll_into_view_if_needed()
    assert not overlap(ada.page.locator("#offline p"), seats)


def test_a_ratings_change_is_shown_whole(arrive):
    ada, bo = arrive(size=PHONE), arrive()
    for person, name in (ada, "Whole Ada"), (bo, "Whole Bo"):
        person.ask("users", name=name, password=PASSWORD)
    settings = {"rated": True, "ready": True, "countdown": 0, "clock": {"initial": 7200}}
    table = ada.ask("tables", game="tictactoe", **settings)["id"]
    bo.ask(f"tables/{table}/join", ready=True)
    for person in ada, bo:
        person.open(f"/t/{table}")
    take_turns(ada, bo, [0, 3, 1, 4, 2])
    expect(ada.page.locator(".rating b")).to_have_count(2)
    assert ada.page.eval_on_selector_all("#seats small", CUT) == []


@pytest.mark.parametrize(
    ("game", "seats", "names"),
    [("risk", 6, ".risk-player bdi"), ("fifteen", 4, ".fifteen-name span")],
)
def test_every_name_at_a_full_table_can_be_read(arrive, game, seats, names):
    ada = arrive(size=PHONE)
    ada.ask("guests")
    settings = {"bots": ["medium"] * (seats - 1), "clock": {"initial": 600}, "countdown": 60}
    ada.open(f"/t/{ada.ask('tables', game=game, seats=seats, ready=True, **settings)['id']}")
    expect(ada.page.locator(names)).to_have_count(seats)
    assert ada.page.eval_on_selector_all(f"{names}, .who > :first-child", CUT) == []


def test_a_guest_can_reach_both_log_in_and_their_profile(arrive):
    ada = arrive(size=PHONE)
    ada.ask("guests", name="A guest with a long name")
    ada.open()
    for name in "Log in", "A guest with a long name":
        expect(ada.page.get_by_role("link", name=name, exact=True)).to_be_in_viewport(ratio=1)
    assert ada.page.evaluate("document.documentElement.scrollWidth") == PHONE[0]
    ada.page.locator(".login").evaluate("link => { link.textContent = 'Connexion' }")
    name = ada.page.locator(".brand span")
    expect(name).to_be_in_viewport(ratio=0.99)
    assert name.evaluate_all(CUT) == []
    name.evaluate("name => { name.textContent = 'The Thursday Games Club' }")
    expect(name).not_to_be_in_viewport()


def test_a_deadlines_label_is_whole(arrive):
    ada = arrive(size=PHONE)
    ada.ask("guests")
    table = ada.ask("tables", game="holdem", seats=2, bots=["easy"], ready=True, countdown=0)
    ada.open(f"/t/{table['id']}")
    label = ada.page.locator("#timers [data-own] bdi")
    expect(label).to_have_text("Your time")
    assert label.evaluate_all(CUT) == []


@pytest.mark.parametrize("size", [PHONE, PHONE[::-1]], ids=["upright", "on its side"])
@pytest.mark.parametrize(("game", "seats"), [("hex", 2), ("risk", 6)])
def test_a_replays_buttons_need_no_scrolling(arrive, size, game, seats):
    ada = arrive(size=size)
    ada.ask("guests")
    table = at_one_screen(ada, game, seats=seats)
    ada.ask(f"tables/{table['id']}/abort")
    ada.open(f"/m/{table['match']}")
    expect(ada.page.locator("#seats li")).to_have_count(seats)
    expect(ada.button("Previous")).to_be_in_viewport(ratio=1)


def test_trails_has_its_pad_beside_the_arena_on_a_phone_on_its_side(arrive):
    ada = arrive(size=(740, 360))
    ada.ask("guests")
    table = ada.ask("tables", game="trails", seats=2, bots=["easy"], ready=True, countdown=60)
    ada.open(f"/t/{table['id']}")
    for key in map(ada.button, ("up", "down", "left", "right")):
        expect(key).to_be_in_viewport(ratio=1)
        box, arena = key.bounding_box(), ada.page.locator(".trails-floor").bounding_box()
        assert min(box["width"], box["height"]) >= 44
        assert box["x"] + box["width"] <= arena["x"]
