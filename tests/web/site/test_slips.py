"""No slip of a finger ends a match or plays a move."""

import pytest
from playwright.sync_api import expect

from tests.web.site.person import take_turns
from tests.web.site.scenes import at_one_screen, play_out, seat_two

SCREENS = {"upright": (360, 740), "on its side": (740, 360), "desk": (1280, 800)}


def centre(locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def state_after_a_chat(person, table):
    """A socket's requests are carried out in order, so whatever was sent has been done."""
    lines = person.page.locator("#chat-lines li")
    said = lines.count()
    person.page.keyboard.press("Escape")
    person.page.get_by_label("Message", exact=True).fill("still here")
    person.press("Send")
    expect(lines).to_have_count(said + 1)
    return person.get(f"tables/{table['id']}/state")


@pytest.mark.parametrize("size", SCREENS.values(), ids=SCREENS)
def test_no_number_of_taps_on_resign_resigns(arrive, size):
    ada, bo = arrive(size=size), arrive()
    table = seat_two(ada, bo, game="connect4")
    take_turns(ada, bo, [0, 1])
    ada.sees_moves(2)
    spot = centre(ada.button("Resign"))
    ada.page.mouse.dblclick(*spot)
    for _ in range(4):
        ada.page.mouse.click(*spot, delay=150)
    assert state_after_a_chat(ada, table)["outcome"] is None
    ada.button("Resign").press("Enter")
    ada.page.keyboard.press("Enter")
    assert state_after_a_chat(ada, table)["outcome"] is None

    ada.press("Resign")
    expect(ada.button("Yes, resign")).to_be_in_viewport(ratio=1)
    question, (_, y) = ada.page.locator("#question").bounding_box(), centre(ada.button("Resign"))
    assert not question["y"] - 20 < y < question["y"] + question["height"] + 20
    ada.press("Yes, resign")
    ada.sees("#detail", "You resigned.")


@pytest.mark.parametrize(("label", "moves"), [("Abort", []), ("Draw", [0, 1])])
def test_one_tap_does_not_end_a_match_at_one_screen(arrive, label, moves):
    ada = arrive()
    ada.ask("guests")
    table = at_one_screen(ada, "connect4")
    play_out(ada, table, moves)
    ada.open(f"/t/{table['id']}")
    ada.press(label)
    ada.page.keyboard.press("Escape")
    ada.play(2)
    ada.sees_moves(len(moves) + 1)


def test_a_double_tap_on_a_question_plays_no_move_on_the_board_behind_it(arrive):
    ada = arrive(size=SCREENS["upright"])
    ada.ask("guests")
    ada.open(f"/t/{at_one_screen(ada, 'connect4')['id']}")
    ada.play(0)
    ada.sees_moves(1)
    ada.press("Draw")
    ada.button("Keep playing").dblclick()
    ada.confirm("Draw")
    ada.is_told("Draw")
    ada.sees_moves(1)


def test_a_double_tap_counts_once_except_on_what_is_meant_to_repeat(arrive):
    ada = arrive(size=SCREENS["upright"])
    ada.ask("guests")
    table = at_one_screen(ada, "connect4")
    play_out(ada, table, [0, 1, 2])
    ada.open(f"/t/{table['id']}")
    ada.sees_moves(3)
    ada.double_tap(ada.button("Menu"))
    expect(ada.page.get_by_role("link", name="Watch")).to_be_visible()
    ada.page.keyboard.press("Escape")
    ada.double_tap(ada.button("Previous step"))
    ada.sees("#looking-place", "1 of 3")


def test_a_double_tap_on_cancel_presses_nothing_on_the_form_behind_it(arrive):
    ada = arrive(size=(360, 640))
    ada.open("/?game=hex")
    ada.press("3+2 Blitz")
    ada.sees("#seek-news", "searching")
    ada.page.evaluate(
        "window.pressed = []; document.onclick = ({ target }) => { pressed.push(target.id) }; 0"
    )
    ada.double_tap(ada.button("Cancel"))
    assert ada.page.evaluate("pressed") == ["cancel"]


def test_a_draw_is_not_accepted_by_one_tap_or_once_it_is_withdrawn(arrive):
    ada, bo = arrive(), arrive()
    table = seat_two(ada, bo, game="connect4")
    take_turns(ada, bo, [0, 1])
    bo.sees_moves(2)
    bo.ask(f"tables/{table['id']}/draw")
    ada.press("Accept")
    assert state_after_a_chat(ada, table)["outcome"] is None
    ada.press("Accept")
    expect(ada.button("Yes, draw")).to_be_visible()
    bo.ask(f"tables/{table['id']}/draw", accept=False)
    expect(ada.button("Yes, draw")).to_be_hidden()


def test_a_button_that_has_just_appeared_takes_no_tap(arrive):
    ada, bo = arrive(), arrive()
    table = seat_two(ada, bo, game="connect4")
    take_turns(ada, bo, [0, 1])
    ada.sees_moves(2)
    ada.page.evaluate("""() => {
      new MutationObserver(() => {
        const button = document.querySelector("#offers button");
        const { x, y, width, height } = button.getBoundingClientRect();
        window.takesTaps ??= document.elementFromPoint(x + width / 2, y + height / 2) === button;
      }).observe(document.getElementById("offers"), { childList: true });
    }""")
    bo.ask(f"tables/{table['id']}/takeback")
    ada.sees("#offers", "asks to take back")
    assert ada.page.evaluate("takesTaps") is False


def test_resign_is_a_fingers_width_from_a_boards_own_buttons(arrive):
    ada = arrive(size=SCREENS["upright"])
    ada.ask("guests")
    table = ada.ask("tables", game="risk", seats=3, bots=["easy"] * 2, ready=True, countdown=0)
    ada.open(f"/t/{table['id']}")
    ada.page.locator("#board button:visible").first.wait_for()
    board, buttons = (ada.page.locator(part).bounding_box() for part in ("#board", "#actions"))
    assert buttons["y"] - board["y"] - board["height"] >= 40


def test_leaving_the_room_as_the_match_begins_does_not_lose_it(arrive):
    ada, bo = arrive(), arrive()
    for person in ada, bo:
        person.ask("guests")
    table = ada.ask("tables", game="connect4", ready=True, countdown=0)["id"]
    ada.open(f"/t/{table}")
    ada.is_linked_by("socket")
    # Keeps the button as it was just before the news came.
    leave = ada.button("Leave").element_handle()
    bo.ask(f"tables/{table}/join", ready=True)
    ada.is_told("Your turn")
    leave.evaluate("button => button.click()")
    ada.sees("#toast", "already started")
    assert bo.get(f"tables/{table}/state")["outcome"] is None


def test_a_claim_asks_first_and_its_banner_goes_with_the_seat(arrive):
    ada, bo = arrive(), arrive()
    table = seat_two(ada, bo, ("Kit", "Lou"), game="fifteen", seats=3, bots=["random"])
    ada.is_told("Your move")
    # A real absence takes minutes.
    ada.page.evaluate("""() => {
      const { parse } = JSON;
      JSON.parse = (text) => parse(text, (key, value) => key === "claimable" || value);
    }""")
    # This has `table` sent again.
    ada.ask(f"tables/{table['id']}/mute")
    ada.press("Make them forfeit")
    bo.ask(f"tables/{table['id']}/resign")
    expect(ada.page.locator("#offers")).to_be_empty()
    ada.sees("#question", "Lou will lose.")
    expect(ada.page.locator("#question")).to_be_hidden()
