"""The board in a browser. tests/web/site/test_holdem.py has it on the table's page."""

import msgspec
from playwright.sync_api import expect

from tests.games.holdem.tables import check_down, dealt, pause, play
from tests.web.boards.harness import PHONE
from turnhall.games.holdem import Holdem

DEAL = {"holes": ["AS AH", "KS KH", "QS QH"], "board": "2C 7D 9H JS 3D"}


def button(board, name):
    return board.page.get_by_role("button", name=name, exact=True)


def test_each_button_makes_its_move(open_board):
    board = open_board(dealt(500, 2000, 2000, **DEAL), size=PHONE)
    for name in "Rebuy", "Pot", "Raise to", "Fold", "Call 50", "Check", "½ pot", "Bet":
        board.click(button(board, name))
    board.click(button(board, "All in"))
    board.click(button(board, "Raise to"))
    assert (board.sent, board.refused) == (["rebuy", 70, "fold", "call", "check", 75, 1930], [])


def test_nine_players_and_the_buttons_fit_on_a_phone_on_its_side(open_board):
    match = dealt(*[2000] * 9)
    play(match, *["call"] * 8, "check")
    board = open_board(match, size=(640, 328))
    expect(button(board, "Check")).to_be_in_viewport(ratio=0.99)


def test_a_deadline_lies_clear_of_the_name_on_a_phone(open_board):
    board = open_board(dealt(*[2000] * 9), seat=0, size=PHONE)
    board.show(timers=[{"label": None, "seat": 3, "left": 28, "seconds": 30}])
    seat = board.page.locator(".drawn-panel:has(> .kit-countdown)")
    badge, name = (seat.locator(part).bounding_box() for part in (".kit-countdown", "bdi"))
    assert badge["y"] + badge["height"] <= name["y"] + 1


def test_a_showdown_lights_the_winning_cards_and_offers_the_loser_a_rebuy(open_board):
    match = dealt(2000, 2000, 2000, **DEAL)
    play(match, 2000, "fold", "call")
    check_down(match)
    board = open_board(match, seat=2, size=PHONE)
    lit = board.page.locator(".drawn-card[data-lit]").evaluate_all(
        "all => all.map(c => c.ariaLabel)"
    )
    assert sorted(label.split()[0] for label in lit) == ["7", "9", "A", "A", "J"]
    assert board.page.get_by_role("img", name="K of").count() == 0
    assert "A pair of aces" in board.page.inner_text(".drawn-centre")
    assert board.accessibility_faults() == []
    board.click(button(board, "Rebuy 2,000 chips"))
    assert board.sent == ["rebuy"]


def keys(match, seat=None):
    """The kind of piece that has each key."""

    def within(piece):
        return [piece, *(p for part in piece.parts if type(part) is not str for p in within(part))]

    pieces = [piece for piece in within(Holdem.draw_board(match.view(seat), seat, [])) if piece.key]
    assert len({piece.key for piece in pieces}) == len(pieces)
    return {piece.key: piece.kind for piece in pieces}


def test_every_card_comes_from_the_deck_and_the_bets_go_to_the_pot():
    match = dealt(2000, 2000, 2000, **DEAL)
    play(match, "call", "call")
    before = keys(match)
    play(match, "check")
    flop = keys(match)
    assert [before[key] for key, kind in flop.items() if kind == "card" != before[key]] == [
        "picture"
    ] * 3
    assert len({key for key in before if "bet" in key} & flop.keys()) == 3
    check_down(match)
    before = keys(match)
    pause(match)
    assert [before[key] for key, kind in keys(match).items() if kind == "card"] == ["picture"] * 6


def test_a_drawing_is_the_same_whatever_the_hidden_cards():
    def drawing(*holes):
        match = dealt(2000, 2000, 2000, holes=["AS AH", *holes], board=DEAL["board"])
        play(match, "call", "fold", "check")
        return msgspec.json.encode(Holdem.draw_board(match.view(0), 0, []))

    assert drawing("KS KH", "QS QH") == drawing("2S 3H", "4S 5H")


def test_your_cards_give_a_closer_look_and_the_last_hand_a_score_sheet(open_board):
    match = dealt(2000, 2000, 2000, hands=1, seats=4, **DEAL)
    play(match, 100, "fold", "call")
    board = open_board(match, seat=0, size=PHONE)
    board.tap(board.page.get_by_role("img", name="A of hearts"))
    expect(board.page.get_by_role("dialog")).to_contain_text("A pair of aces")
    check_down(match)
    pause(match)
    board.show()
    expect(board.page.get_by_role("dialog")).to_be_hidden()
    assert board.page.locator("td[data-total]").all_inner_texts() == [
        "110",
        "\u221210",
        "\u2212100",
    ]
    assert board.page.locator("th[data-won]").inner_text().strip() == "Ada"
