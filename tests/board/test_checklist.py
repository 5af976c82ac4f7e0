"""Moves that are a choice of several things."""

from itertools import combinations

import pytest
from msgspec import Struct

from tests.web.boards.harness import open_board  # noqa: F401
from turnhall import OpenGame
from turnhall.board import card, checklist


class Discard(Struct):
    cards: list[int]


class Pairs(OpenGame[Discard]):
    """Discard any two cards."""

    def moves(self, seat):
        return [Discard(list(two)) for two in dict.fromkeys(combinations([7, 7, 3, 9], 2))]

    def play(self, seat, move, ref):
        pass

    @staticmethod
    def draw_board(view, seat, moves):
        return checklist("Discard", moves, lambda rank: card(rank, "clubs")) or card(None)


def test_it_makes_only_a_listed_move_from_either_copy_of_a_card(open_board):  # noqa: F811
    board = open_board(Pairs)
    cards = board.page.get_by_role("group", name="Discard").get_by_role("button")
    three, seven, other_seven, nine = cards.all()
    confirm = board.page.get_by_role("button", name="Discard")
    board.click(other_seven)
    assert confirm.is_disabled()
    board.click(three)
    assert (nine.is_disabled(), seven.is_disabled(), three.is_disabled()) == (True, True, False)
    assert board.accessibility_faults() == []
    board.click(three)
    board.click(nine)
    board.click(confirm)
    assert board.sent == [{"cards": [7, 9]}]


@pytest.mark.parametrize(
    ("moves", "cause"), [([(1, 2), (2, 1)], "same things"), ([(1, 2), "pass"], "hold one list")]
)
def test_moves_that_do_not_fit_are_named(moves, cause):
    with pytest.raises(TypeError, match=cause):
        checklist("Go", moves)
