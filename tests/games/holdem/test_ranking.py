from collections import Counter
from itertools import combinations, pairwise
from random import Random

from turnhall.games.holdem.cards import DECK
from turnhall.games.holdem.ranking import Kind, best_five, name, value

# For each kind, how many hands of five cards are of it, and how many different values they have.
KNOWN = {
    Kind.STRAIGHT_FLUSH: (40, 10),
    Kind.FOUR_OF_A_KIND: (624, 156),
    Kind.FULL_HOUSE: (3_744, 156),
    Kind.FLUSH: (5_108, 1_277),
    Kind.STRAIGHT: (10_200, 10),
    Kind.THREE_OF_A_KIND: (54_912, 858),
    Kind.TWO_PAIR: (123_552, 858),
    Kind.PAIR: (1_098_240, 2_860),
    Kind.HIGH_CARD: (1_302_540, 1_277),
}
BEST_FIRST = {
    "AS KS QS JS TS 9S 9D": "a royal flush",
    "AH 2H 3H 4H 5H 6D KH": "a straight flush, five high",
    "6C 6D 6H 6S 2C 2D KD": "four sixes",
    "3C 3D 3H 2C 2D 2H AS": "a full house, threes over twos",
    "2C 2D 2H KC KD AS AD": "a full house, twos over aces",
    "9C 7C 5C 4C 3C 6D 2C": "a flush, nine high",
    "2C 3D 4H 5S 6C AD AH": "a straight, six high",
    "AC 2D 3H 4S 5C 5D 5H": "a straight, five high",
    "QC QD QH AS KC 2D 3H": "three queens",
    "AC AD 5H 5S 4C 4D 2H": "two pair, aces and fives",
    "AC AD 5H 5S 2C 2D 3H": "two pair, aces and fives",
    "JC JD AH KS 4C 3D 2H": "a pair of jacks",
    "QC KD AH 2S 3C 8D 9H": "ace high",
}


def test_all_hands_of_five_cards_come_in_the_known_numbers():
    hands = Counter(map(value, combinations(DECK, 5)))
    assert hands.total() == 2_598_960
    of_kind = {kind: [n for worth, n in hands.items() if worth.kind == kind] for kind in Kind}
    assert {kind: (sum(counts), len(counts)) for kind, counts in of_kind.items()} == KNOWN


def test_hands_are_named_and_ordered_as_in_the_rule_book():
    values = [value(cards.split()) for cards in BEST_FIRST]
    assert [*map(name, values)] == [*BEST_FIRST.values()]
    assert all(better > worse for better, worse in pairwise(values))


def test_six_or_seven_cards_are_worth_their_best_five():
    random = Random(1)
    # Few ranks or few suits make the rare hands common.
    for deck in DECK, DECK[:26], [card for card in DECK if card[0] in "A23456"]:
        for size in [6, 7] * 500:
            cards = random.sample(deck, size)
            assert value(cards) == value(best_five(cards))
