"""Boards that are drawn in Python, as a player uses them."""

from pathlib import Path

import pytest

from tests.board.drawn_games import Discard, DrawnWords, Honey, Pawns
from tests.web.boards.harness import PHONE, cell, label
from turnhall import Match, OpenGame, load_game
from turnhall.board import card, column, hand, prompt, text

LIARS_DICE = load_game(Path(__file__).parents[3] / "examples" / "liars_dice.py")
CORNER = {"position": {"x": 6, "y": 20}}


def button(board, name):
    return board.page.get_by_role("button", name=name, exact=True)


def marked(board, role):
    cells = board.page.locator(f"[data-cell][data-role='{role}']")
    return cells.evaluate_all("cells => cells.map(cell => Number(cell.dataset.cell))")


class Prompted(Pawns):
    @staticmethod
    def draw_board(view, seat, moves):
        return column(text("Pawns"), moves and column(prompt("Choose among", len(moves))))


def test_a_prompt_goes_to_the_page_and_takes_no_room(open_board):
    board = open_board(Prompted, seat=0)
    assert board.prompt() == f"Choose among {len(Match(Prompted).moves(0))}"
    assert board.page.locator(".drawn-table").inner_text().strip() == "Pawns"
    board.play("pass")
    assert board.prompt() is None
    with pytest.raises(TypeError, match="only text and numbers"):
        prompt("Play", card("Q"))


def test_a_move_from_one_cell_to_another_can_be_changed_half_way(open_board):
    board = open_board(Pawns)
    board.click(cell(12))
    assert (marked(board, "chosen"), marked(board, "next")) == ([12], [8, 9])
    board.tap(cell(15))
    assert (marked(board, "chosen"), marked(board, "next")) == ([15], [10, 11])
    board.press("Escape")
    assert marked(board, "next") == []
    board.click(cell(11), force=True)
    board.click(button(board, "Cheat"), force=True)
    assert board.sent == []

    board.tap(cell(15))
    board.tap(cell(10))
    assert board.sent == [{"start": 15, "end": 10, "crown": None}]
    assert label(board, 10) == "Row 3, column 3, Ada (red)"


def test_steps_that_fit_several_moves_end_in_a_choice_all_by_keyboard(open_board):
    board = open_board(Pawns, seat=0)
    board.play({"start": 12, "end": 8}, "pass", {"start": 8, "end": 4}, "pass")
    board.press("Tab", "Tab", "ArrowUp", "Enter", "ArrowUp", "ArrowRight", " ")
    assert board.page.locator(".drawn-endings button").all_inner_texts() == [
        "queen",
        "knight",
        "Cancel",
    ]
    board.press("Tab", "Enter")
    assert board.sent == [{"start": 4, "end": 1, "crown": "knight"}]


def test_a_hexagon_takes_clicks_up_to_its_points_and_keeps_focus(open_board):
    board = open_board(Honey, colours=[3, 4])
    box = board.page.locator(cell(8)).bounding_box()
    board.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] * 1.1)
    board.settle()
    board.press("ArrowRight", "Enter", "ArrowRight", "Enter")
    assert board.sent == [8, 10]
    assert label(board, 9) == "Row 3, column 3, hive of 12"
    assert label(board, 10) == "Row 3, column 4, Ben (purple), highlighted"


def test_a_card_goes_to_a_pile_and_an_illegal_one_cannot_be_chosen(open_board):
    board = open_board(Discard, seat=0)
    assert button(board, "A of spades").is_disabled()
    board.click(button(board, "5 of spades"), **CORNER)
    board.click(button(board, "pile of 0"))
    assert board.sent == [[4, 1]]
    assert board.page.get_by_role("img", name="pile of 1 topped by 5 of spades").count() == 1
    assert board.page.locator("#board [data-role]").count() == 0


def test_a_chooser_can_be_set_only_to_a_legal_move(open_board):
    board = open_board(Match(LIARS_DICE, seed=1))
    board.play({"count": 3, "face": 4})
    assert button(board, "Bid 3 5").count() == 1
    board.click(button(board, "2"))
    assert button(board, "Bid 4 2").count() == 1
    board.page.get_by_role("slider", name="count").focus()
    board.press("Home")
    assert button(board, "Bid 3 5").count() == 1
    board.click(button(board, "More"))
    board.click(button(board, "Bid 4 5"))
    board.click(button(board, "Liar!"))
    assert board.sent == [{"count": 4, "face": 5}, "liar"]


def test_typed_moves_are_played_and_stay_text(open_board):
    board = open_board(DrawnWords)
    box = board.page.get_by_label("A new word")
    for _ in range(2):
        box.fill(" <img src=x> ")
        board.press("Enter")
    assert (board.refused, box.input_value()) == (["That has been said."], " <img src=x> ")
    board.click(button(board, "Hello"))
    assert board.page.locator(".drawn-text").all_inner_texts() == ["<img src=x>", "hello"]


def test_a_spectator_can_choose_nothing(open_board):
    board = open_board(DrawnWords, seat=None)
    board.click(button(board, "Hello"), force=True)
    assert board.sent == []
    assert board.page.get_by_role("textbox").count() == 0


def test_a_state_with_no_drawing_gets_the_generic_board_until_the_next(open_board):
    board = open_board(Honey)
    board.show(board=None)
    board.click(button(board, "3"))
    assert label(board, 3) == "Row 2, column 1, Ada (red), highlighted"


def test_hints_are_shown_on_the_cells_that_would_make_their_moves(open_board):
    board = open_board(Pawns)
    move = {"start": 12, "end": 9, "crown": None}
    board.show(hints=[{"move": move, "heat": 1, "label": "70%", "tone": "best"}])
    assert board.page.locator("[data-hint]").count() == 0
    board.click(cell(12))
    assert label(board, 9) == "Row 3, column 2, empty, best move, 70%"


@pytest.mark.parametrize(
    ("game", "seats", "dark"), [(LIARS_DICE, 6, True), (Discard, 3, False), (Honey, 2, True)]
)
def test_a_board_fits_a_phone_and_is_accessible(open_board, game, seats, dark):
    board = open_board(Match(game, seats=seats, seed=1), size=PHONE, dark=dark)
    board.play(board.match.moves(0)[0])
    spill = (
        "frame => [frame.scrollWidth - frame.clientWidth, frame.scrollHeight - frame.clientHeight]"
    )
    assert board.page.locator(".drawn").evaluate(spill) == [0, 0]
    assert board.accessibility_faults() == []


def test_a_long_number_stays_on_one_line_of_its_card(open_board):
    class Numbers(OpenGame[int]):
        def moves(self, seat):
            return [121, 8888]

        def play(self, seat, move, ref):
            self.declare_winner(seat)

        @staticmethod
        def draw_board(view, seat, moves):
            return hand(card(n, move=n) for n in moves)

    middles = open_board(Numbers).page.locator(".drawn-middle")
    lines = "all => all.map(it => it.offsetHeight / parseFloat(getComputedStyle(it).fontSize))"
    assert [round(count) for count in middles.evaluate_all(lines)] == [1, 1]
