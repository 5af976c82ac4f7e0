"""The board in a browser. tests/web/site/test_holdem.py has it on the table's page."""

from playwright.sync_api import expect

from tests.games.holdem.tables import check_down, dealt, play
from tests.web.boards.harness import PHONE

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
