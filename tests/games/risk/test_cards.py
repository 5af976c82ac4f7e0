from collections import Counter
from itertools import combinations_with_replacement

import pytest

from tests.games.risk.positions import ARTILLERY, CAVALRY, INFANTRY, WILD
from turnhall.games.risk.cards import is_set, new_deck, set_value, trades


def test_the_classic_deck_has_a_card_for_each_territory_and_two_wild():
    deck = new_deck(42)
    symbols = Counter(card.symbol for card in deck)
    assert symbols == {"infantry": 14, "cavalry": 14, "artillery": 14, "wild": 2}
    assert [card.territory for card in deck] == [*range(42), None, None]


@pytest.mark.parametrize("territories", [6, 20, 43, 250])
def test_any_map_has_every_territory_in_its_deck_and_cards_for_six_full_hands(territories):
    deck = new_deck(territories)
    assert {card.territory for card in deck} == {*range(territories), None}
    assert len(deck) > 6 * 6


def test_what_makes_a_set():
    assert is_set([CAVALRY] * 3)
    assert is_set([INFANTRY, CAVALRY, ARTILLERY])
    assert is_set([INFANTRY, INFANTRY, WILD])
    assert is_set([INFANTRY, WILD, WILD])
    assert not is_set([INFANTRY, INFANTRY, CAVALRY])


def test_any_five_cards_hold_a_set():
    hands = combinations_with_replacement([INFANTRY, CAVALRY, ARTILLERY, WILD], 5)
    assert all(trades(hand) for hand in hands)


def test_each_set_is_worth_more():
    assert [set_value(traded) for traded in range(9)] == [4, 6, 8, 10, 12, 15, 20, 25, 30]
