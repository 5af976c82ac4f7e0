from playwright.sync_api import expect

from tests.games.village.tables import day, dealt, night, skip_to
from turnhall.games.village.view import Accuse, Vote

TWENTY = "VWSHVVWVVVWVVVVWVVVV"
NAMES = [f"Medium bot {seat}" for seat in range(20)]


def button(board, name):
    return board.page.get_by_role("button", name=name, exact=True)


def house(board, seat):
    return board.page.locator(".drawn-tiles > *").nth(seat)


def test_a_round_is_played_by_taps_with_twenty_on_a_phone(open_board):
    match = skip_to(dealt(TWENTY), "midnight")
    table = {"names": NAMES, "colours": range(20)}
    board = open_board(match, seat=1, size=(360, 600), **table)
    board.tap(house(board, 4))
    skip_to(night(match, 4, but={3: 0}), "day")
    match.play(2, Accuse(6))
    for seat in range(7, 20):
        match.play(seat, Vote(seat - 1))
    board.show()
    assert board.describe(match.events(None)[0])["text"] == "votes against Medium bot 18"
    assert board.page.eval_on_selector(".drawn", "all => all.scrollHeight <= all.clientHeight")
    assert house(board, 19).bounding_box()["height"] >= 36
    number = house(board, 19).locator(".drawn-title").get_by_text("19", exact=True)
    expect(number).to_be_in_viewport(ratio=0.9)
    assert board.accessibility_faults() == []
    board.click(button(board, "My role"))
    for line in board.page.get_by_text("You are a wolf."), button(board, "Hide"):
        expect(line).to_be_in_viewport(ratio=0.9)
    board.click(button(board, "Hide"))

    for target in house(board, 5), house(board, 5), button(board, "Accuse as seer"):
        board.click(target)
    board.click(house(board, 2))
    board.click(button(board, "Ready"))
    assert board.sent == [
        {"type": "visit", "target": 4},
        {"type": "vote", "target": 5},
        "abstain",
        {"type": "accuse", "target": 2},
        "ready",
    ]


def test_a_role_shows_only_under_its_flap_which_shuts_without_a_move(open_board):
    match = skip_to(dealt("WSVVV"), "midnight")
    board = open_board(match, seat=0, size=(360, 514))
    role, box = board.page.get_by_text("You are a wolf."), house(board, 2).bounding_box()
    assert not role.is_visible()
    board.tap(button(board, "My role"))
    board.play(match.moves(1)[0], seat=1)
    assert role.is_visible()
    assert board.accessibility_faults() == []
    board.touch(box["x"] + 20, box["y"] + 20)
    assert (role.is_visible(), board.sent) == (False, [])

    button(board, "My role").focus()
    board.press("Enter")
    assert role.is_visible()
    board.press("Enter")
    assert not role.is_visible()


def test_every_role_is_told_where_the_wolves_chat_is_if_there_is_one():
    for has_chat in True, False:
        match = dealt("WSVVV", {"wolves_chat": has_chat})
        drawings = [repr(match.game.draw_board(match.view(seat), seat, [])) for seat in range(5)]
        assert ["Private" in drawing for drawing in drawings] == [has_chat] * 5


def test_your_card_takes_one_more_tap_and_the_end_shows_every_role(open_board):
    match = skip_to(dealt("WSVVV"), "midnight")
    board = open_board(match, seat=1, size=(360, 514))
    board.tap(button(board, "My role"))
    assert board.page.locator(".drawn-picture").count() == 0
    board.tap(button(board, "Show my card"))
    look = board.page.get_by_role("dialog", name="Closer look")
    expect(look).to_contain_text("Seer")
    expect(look.locator(".drawn-picture")).to_be_in_viewport(ratio=0.99)
    board.tap(button(board, "Close"))
    assert (look.is_visible(), board.sent) == (False, [])

    day(night(match, 4), {1: 0, 2: 0})
    board.show()
    lines = [house(board, seat).locator(".drawn-line").all_inner_texts() for seat in (0, 1, 4)]
    assert [[line.strip() for line in each] for each in lines] == [
        ["wolf", "Banished, day 1"],
        ["seer", "Alive"],
        ["villager", "Eaten, night 1"],
    ]
