import json

import msgspec
import pytest

from tests.board.drawn_games import Offer, Offers
from turnhall import IllegalMove, Match
from turnhall.board import chooser, number_box
from turnhall.kit import check


def test_a_wide_range_costs_only_its_digits():
    assert len(msgspec.json.encode(number_box("Bid", range(1, 10**15)))) < 150


@pytest.mark.parametrize("numbers", [range(20, 5001, 5), [*range(5000, 19, -5)]])
def test_a_chooser_of_a_wide_range_is_a_number_box(numbers):
    assert chooser("Raise", numbers) == number_box("Raise", range(20, 5001, 5))
    assert chooser("Raise", [*numbers, 5001]).kind == "chooser"
    assert chooser("Raise", numbers[:9]).kind == "chooser"


def test_numbers_that_a_browser_would_round_are_refused():
    with pytest.raises(ValueError, match="cannot count exactly"):
        number_box("Bid", range(10**30))


def test_a_shortcut_gives_the_nearest_number_in_the_range():
    box = number_box("Bid", range(10, 100, 10), shortcuts={"a": -5, "b": 38, "c": 1000})
    assert json.loads(msgspec.json.encode(box))["value"]["shortcuts"] == [
        ["a", 10],
        ["b", 40],
        ["c", 90],
    ]


@pytest.mark.parametrize(
    ("mistake", "advice"),
    [
        (lambda: number_box("Bid", [1, 2]), "needs a range"),
        (lambda: number_box("Bid", range(9, 1, -1)), "goes up"),
        (lambda: number_box("Bid", range(9), move=str), "hold the number itself"),
        (lambda: number_box("Bid", range(9), move=lambda n: (n, n)), "once"),
        (lambda: number_box("Bid", range(9), shortcuts={"Half": 4.5}), "'Half' needs a whole"),
    ],
)
def test_a_mistake_is_named(mistake, advice):
    with pytest.raises(TypeError, match=advice):
        mistake()


def test_check_knows_which_moves_a_box_makes():
    class Stingy(Offers):
        def moves(self, seat):
            return [*super().moves(seat), Offer("ore", [1, 10])]

        def check(self, seat, move):
            pass

    check(Match(Offers))
    with pytest.raises(AssertionError, match=r"ore.*no piece makes that move"):
        check(Match(Stingy))


def test_check_sees_a_box_that_offers_more_than_the_rules_take():
    class Listed(Offers):
        lists_all_moves = True

        def check(self, seat, move):
            if move not in self.moves(seat):
                raise IllegalMove("No such offer.")

    with pytest.raises(AssertionError, match=r"(?s)199 numbers.*lists only 2.*lists_all_moves"):
        check(Match(Listed))
