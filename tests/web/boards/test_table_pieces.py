"""The bar of actions, the score sheet, tips and closer looks, as a player uses them."""

import pytest
from playwright.sync_api import expect

from tests.board.drawn_games import showing
from tests.web.boards.harness import FINGERTIP, PHONE, cell
from turnhall.board import (
    action_bar,
    button,
    card,
    column,
    grid,
    hand,
    panel,
    pile,
    ring,
    row,
    score_sheet,
    text,
    token,
)

SHEET = {"Roads": range(20), "Monasteries": range(1000, 1020), "Fields": [None, *[-2] * 19]}
NAMES = [f"Medium bot {seat}" for seat in range(20)]
EXPLAINED = row(
    card("Skip", move=0, tip="The next <b>player</b> misses a turn", closer=True),
    token(0, move=1, tip="A farmer"),
    pile(3, card("Wild", closer=text("Any colour"))),
    grid([token(1, tip="A knight")], 1, moves=[0]),
)


def sheet_of(seats):
    return score_sheet({name: scores[:seats] for name, scores in SHEET.items()})


def hold(board, target, shown, then=None):
    """Keep a finger on something until `shown` appears, and perhaps move it on before lifting."""
    box = target.bounding_box()
    finger = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2} | FINGERTIP
    board._devtools.send(
        "Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [finger]}
    )
    expect(shown).to_be_visible()
    if then:
        moved = finger | dict(zip("xy", then, strict=True))
        board._devtools.send(
            "Input.dispatchTouchEvent", {"type": "touchMove", "touchPoints": [moved]}
        )
    board._devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    board.page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
    board.settle()


def test_a_bar_stays_on_a_phones_screen_as_the_board_or_the_page_scrolls(open_board):
    tall = column(action_bar(button("Pass", move=0)), [text("line", n) for n in range(60)])
    board = open_board(showing(tall), size=PHONE)
    passing = board.page.get_by_role("button", name="Pass")
    expect(passing).to_be_in_viewport(ratio=0.99)
    assert passing.bounding_box()["height"] >= 44
    scroll = "by => { document.querySelector('#board').style.translate = by }"
    try:
        for by in "0 300px", "0 -900px":
            board.page.evaluate(scroll, by)
            expect(board.page.locator(".drawn-bar:popover-open")).to_be_in_viewport(ratio=0.99)
            board.touch(*board.centre(passing))
        assert board.sent == [0, 0]
        board.show(frozen=True)
        expect(passing).not_to_be_in_viewport()
    finally:
        board.page.evaluate(scroll, "")


@pytest.mark.parametrize("seats", [2, 6, 9])
def test_a_score_sheet_fits_a_phone_and_marks_the_winner_by_the_outcome(open_board, seats):
    board = open_board(showing(sheet_of(seats), seats), size=PHONE, names=NAMES, dark=seats == 6)
    star = board.page.get_by_role("img", name="Winner")
    assert star.count() == 0
    board.play(1, seat=0)
    assert "Medium bot 1" in star.locator("..").text_content()
    assert board.page.locator("td[data-won][data-total]").all_inner_texts() == ["1,000"]
    fits = "all => all.scrollWidth <= all.clientWidth && all.scrollHeight <= all.clientHeight"
    assert board.page.eval_on_selector(".drawn", fits)
    assert seats != 6 or board.accessibility_faults() == []


@pytest.mark.parametrize(("name", "is_beside"), [("Mountains", True), ("Longest road", False)])
def test_on_a_phone_a_short_category_is_beside_four_scores(open_board, name, is_beside):
    sheet = score_sheet({name: range(1000, 1004)})
    board = open_board(showing(sheet, 4), size=PHONE, names=NAMES)
    category = board.page.get_by_role("rowheader", name=name).bounding_box()
    assert (category["width"] > 0) == is_beside
    assert board.page.eval_on_selector(".drawn", "all => all.scrollWidth <= all.clientWidth")


def test_a_long_row_of_cards_stays_in_its_seat_round_a_table(open_board):
    seats = [panel(hand(map(card, range(20))), seat=seat) for seat in range(5)]
    board = open_board(showing(ring(seats), 5), size=PHONE)
    spills = """panels => panels.map(panel => [...panel.querySelectorAll('.drawn-card')].some(
        card => card.getBoundingClientRect().right > panel.getBoundingClientRect().right))"""
    assert board.page.eval_on_selector_all(".drawn-panel", spills) == [False] * 5


def test_a_pile_that_takes_cards_is_not_greyed_and_its_outline_shows_on_the_cloth(open_board):
    table = ring([panel(seat=0), panel(seat=1)], middle=pile(2, card("K"), ends=[0]))
    board = open_board(showing(column(table, card(7, starts=[0]), card(8, move=5))))
    discards, unplayable = board.page.locator(".drawn-pile"), board.page.get_by_label("8")
    expect(discards).to_have_css("filter", "none")
    expect(unplayable).not_to_have_css("filter", "none")
    board.click(board.page.get_by_role("button", name="7"))
    expect(discards).to_have_css("outline-color", "rgb(168, 240, 216)")


def test_a_tip_shows_on_hover_and_on_focus_and_goes_with_its_piece(open_board):
    board = open_board(showing(EXPLAINED))
    tip, skip = board.page.locator(".drawn-tip"), board.page.get_by_role("button", name="Skip")
    board.page.hover(cell(0))
    expect(tip).to_have_text("A knight")
    board.page.mouse.move(0, 0)
    expect(tip).to_be_hidden()
    board.press("Tab", "Tab")
    expect(tip).to_contain_text("The next <b>player</b> misses a turn")
    expect(skip).to_have_accessible_description(
        "The next <b>player</b> misses a turn Press Z for a closer look."
    )
    assert board.accessibility_faults() == []
    board.press("Escape")
    expect(tip).to_be_hidden()
    board.press("Tab")
    expect(tip).to_have_text("A farmer")
    board.match = showing(text("Nothing"))
    board.show()
    expect(tip).to_be_hidden()


def test_a_long_press_makes_no_move_and_a_tap_still_does(open_board):
    board = open_board(showing(EXPLAINED), size=PHONE)
    page = board.page
    look, skip = page.get_by_role("dialog"), page.get_by_role("button", name="Skip")
    hold(board, page.get_by_role("button", name="Ada"), page.locator(".drawn-tip"))
    expect(page.locator(".drawn-tip")).to_be_in_viewport(ratio=0.99)
    hold(board, skip, look)
    box = skip.bounding_box()
    assert look.get_by_role("img", name="Skip").bounding_box()["width"] > 2 * box["width"]
    board.touch(box["x"] + 20, box["y"] + 20)
    assert (look.is_visible(), board.sent) == (False, [])
    board.tap(skip)
    assert board.sent == [0]


def test_a_closer_look_opens_by_mouse_and_keyboard_and_follows_the_board(open_board):
    board = open_board(showing(EXPLAINED))
    look, skip = board.page.get_by_role("dialog"), board.page.get_by_role("button", name="Skip")
    board.click(skip, button="right")
    expect(look).to_contain_text("misses a turn")
    assert board.accessibility_faults() == []
    board.press("Escape")
    expect(skip).to_be_focused()
    board.press("z")
    expect(look).to_be_visible()
    board.press("Enter")
    board.click(".drawn-pile")
    board.show()
    expect(look).to_contain_text("Any colour")
    board.match = showing(text("Nothing"))
    board.show()
    assert (look.is_visible(), board.sent) == (False, [])


def test_a_drag_can_follow_a_tip_but_not_a_closer_look(open_board):
    cards = card(7, starts=[0], closer=True), card(8, starts=[0], tip="Eight")
    board = open_board(showing(row(cards, pile(0, ends=[0]))), size=PHONE)
    page, end = board.page, board.centre(".drawn-pile")
    hold(board, page.get_by_role("button", name="7"), page.get_by_role("dialog"), end)
    board.press("Escape")
    assert board.sent == []
    hold(board, page.get_by_role("button", name="8"), page.locator(".drawn-tip"), end)
    assert (board.sent, page.locator(".drawn-tip").is_visible()) == ([0], False)
