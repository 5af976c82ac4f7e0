from playwright.sync_api import expect

from tests.games.tarnwood.positions import NORTH, stacked, turn


def button(board, name):
    return board.page.get_by_role("button", name=name, exact=True)


def square(board, x, y):
    return board.page.locator(f'[data-place="{x},{y}"]')


def test_a_turn_is_played_by_taps_with_five_on_a_phone(open_board):
    match = stacked("WW..", "L...", seats=5)
    board = open_board(match, size=(360, 520), dark=True)
    assert board.page.eval_on_selector(".drawn", "all => all.scrollHeight <= all.clientHeight")
    board.tap(square(board, 0, 1))
    board.tap(button(board, "wood north and west"))
    assert board.accessibility_faults() == []
    board.tap(square(board, 0, 1).get_by_label("Claim wood"))
    board.tap(button(board, "Confirm"))
    assert board.sent == [
        {"type": "lay", "x": 0, "y": 1, "turns": 3},
        {"type": "claim", "side": NORTH},
        "confirm",
    ]

    board.tap(square(board, 0, -1))
    board.tap(board.page.locator(".drawn-bar").get_by_role("button", name="Claim lake"))
    board.tap(button(board, "Confirm"))
    expect(board.page.locator(".drawn")).to_contain_text("+4 for a lake of 2 tiles")
    expect(square(board, 0, -1)).to_contain_text("+4")
    expect(button(board, "8 left")).to_be_in_viewport()
    assert board.accessibility_faults() == []


def test_a_ranger_stands_on_its_feature_however_the_tile_is_turned(open_board):
    match = stacked("L.P.")
    turn(match, 1, 0, 1, claim=1)
    board = open_board(match, seat=None)
    tile = square(board, 1, 0).bounding_box()
    ranger = square(board, 1, 0).locator(".drawn-spot").bounding_box()
    assert ranger["x"] > tile["x"] + tile["width"] / 2

    for x in range(2, 11):
        turn(match, 1 - x, 0, 1)
    board.show()
    expect(board.page.get_by_role("row", name="Unfinished")).to_contain_text("1")
