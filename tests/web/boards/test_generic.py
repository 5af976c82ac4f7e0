from tests.web.boards.games import Auction, Words
from tests.web.boards.harness import PHONE

MARKUP = "<img src=x onerror=alert(1)>"


def buttons(board):
    return board.page.get_by_role("group", name="Legal moves").get_by_role("button")


def type_move(board, text):
    board.page.get_by_role("textbox").fill(text)
    board.press("Enter")


def test_hundreds_of_moves_are_paged_and_can_be_searched(open_board):
    board = open_board(Auction, size=PHONE)
    assert board.page.get_by_role("status").inner_text() == "60 of 301 moves shown"
    board.click(board.page.get_by_role("button", name="Show more"))
    assert board.page.get_by_role("status").inner_text() == "120 of 301 moves shown"
    assert board.page.locator(":focus").inner_text() == "bid: lot 0, coins 60"

    board.page.get_by_role("textbox").fill(" COINS  77 ")
    assert buttons(board).all_inner_texts() == [f"bid: lot {lot}, coins 77" for lot in range(3)]
    board.click(buttons(board).nth(1))
    type_move(board, '{"type": "bid", "lot": 2, "coins": 5}')
    type_move(board, " Pass ")

    assert board.sent == [
        {"type": "bid", "lot": 1, "coins": 77},
        {"type": "bid", "lot": 2, "coins": 5},
        {"type": "pass"},
    ]
    assert " ".join(board.page.get_by_role("region").inner_text().split()) == (
        "lots # name price owner 0 clock 0 none 1 vase 77 Ada 2 globe 5 Ben "
        "scores Ada 10 Ben 20 Cleo 30 rules first round open sealed later none to move Ada"
    )
    board.page.get_by_role("textbox").fill("coins 77")
    assert board.accessibility_faults() == []


def test_a_move_that_is_not_listed_can_be_typed_and_stays_text(open_board):
    board = open_board(Words, names=[MARKUP, "Ben"])
    for text in " tree ", "1984", MARKUP, "tree":
        type_move(board, text)

    assert board.match.view(None) == {"said": ["tree", "1984", MARKUP]}
    assert board.refused == ["That has been said."]
    assert board.page.get_by_role("textbox").input_value() == "tree"

    board.show(view={MARKUP: [MARKUP], "to_move": 0}, moves=[MARKUP])
    assert board.page.locator("#board").inner_text().count(MARKUP) == 3
    assert board.page.locator("img").count() == 0

    board.show(active=[], moves=[])
    type_move(board, "late")
    assert "late" not in board.sent
    board.show(seat=None)
    assert not board.page.get_by_role("textbox").is_visible()


def test_any_view_and_any_event_can_be_read(open_board):
    board = open_board(Words)
    views = [
        (None, "none"),
        (0, "0"),
        ([[], {}, [[False]]], "0 none 1 none 2 0 no"),
        ({"board": [0, None, None, 1]}, "board Ada (red) 1 empty 2 empty Ben (blue)"),
        ({"grid": [["a"], [7, 0]]}, "grid a 7 0"),
        ({"winner": 5, "dice": [0, 1], "out": [1]}, "winner 5 dice 0 1 out Ben"),
        (list(range(501)), ", ".join(map(str, range(501)))),
    ]
    for view, text in views:
        board.show(view=view)
        assert " ".join(board.page.get_by_role("region").inner_text().split()) == text

    events = [
        ({"seat": 1, "move": [2, 3]}, {"seat": 1, "text": "2, 3"}),
        ({"type": "roll", "seat": 0, "dice": [6, 1]}, {"seat": 0, "text": "roll: dice (6, 1)"}),
        ({"seat": 9, "next_player": 1}, {"text": "seat 9, next player Ben"}),
        ("Sudden death", {"text": "Sudden death"}),
        ({"text": "New round"}, {"text": "New round"}),
        (None, {"text": "none"}),
    ]
    assert [board.describe(event) for event, _ in events] == [line for _, line in events]
