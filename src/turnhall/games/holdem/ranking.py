"""Which hand beats which."""

from collections import Counter
from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from turnhall.games.holdem.cards import RANKS, SUITS, Card
from turnhall.language import tr


class Kind(IntEnum):
    HIGH_CARD = 0
    PAIR = 1
    TWO_PAIR = 2
    THREE_OF_A_KIND = 3
    STRAIGHT = 4
    FLUSH = 5
    FULL_HOUSE = 6
    FOUR_OF_A_KIND = 7
    STRAIGHT_FLUSH = 8


class Value(NamedTuple):
    """What a hand is worth. The greater value wins, and equal values tie."""

    kind: Kind
    # The ranks that break a tie, in the order in which they count. A two is 0 and an ace is 12.
    ranks: tuple[int, ...]


ACE = RANKS.index("A")
_ONE = (
    *(tr("two"), tr("three"), tr("four"), tr("five"), tr("six"), tr("seven"), tr("eight")),
    *(tr("nine"), tr("ten"), tr("jack"), tr("queen"), tr("king"), tr("ace")),
)
_SEVERAL = (
    *(tr("twos"), tr("threes"), tr("fours"), tr("fives"), tr("sixes"), tr("sevens"), tr("eights")),
    *(tr("nines"), tr("tens"), tr("jacks"), tr("queens"), tr("kings"), tr("aces")),
)
KINDS = (
    *(tr("High card"), tr("Pair"), tr("Two pair"), tr("Three of a kind"), tr("Straight")),
    *(tr("Flush"), tr("Full house"), tr("Four of a kind"), tr("Straight flush")),
)
_WORDING = {
    Kind.HIGH_CARD: tr("{rank} high"),
    Kind.PAIR: tr("a pair of {ranks}"),
    Kind.TWO_PAIR: tr("two pair, {ranks} and {others}"),
    Kind.THREE_OF_A_KIND: tr("three {ranks}"),
    Kind.STRAIGHT: tr("a straight, {rank} high"),
    Kind.FLUSH: tr("a flush, {rank} high"),
    Kind.FULL_HOUSE: tr("a full house, {ranks} over {others}"),
    Kind.FOUR_OF_A_KIND: tr("four {ranks}"),
    Kind.STRAIGHT_FLUSH: tr("a straight flush, {rank} high"),
}


def value(cards: Sequence[Card]) -> Value:
    """The value of the best five among five, six or seven cards."""
    text = "".join(cards)
    for suit in SUITS:
        # Five of a suit leave too few other cards for a full house or four of a kind.
        if text.count(suit) >= 5:
            return _suited(RANKS.index(card[0]) for card in cards if card[1] == suit)
    return _unsuited("".join(sorted(text[::2])))


def best_five(cards: Sequence[Card]) -> Sequence[Card]:
    return max(combinations(cards, 5), key=value)


def name(worth: Value) -> str:
    """As a dealer would call it, such as "two pair, aces and fives"."""
    if worth == (Kind.STRAIGHT_FLUSH, (ACE,)):
        return tr("a royal flush")
    first, second = (*worth.ranks, 0)[:2]
    names = {"rank": _ONE[first], "ranks": _SEVERAL[first], "others": _SEVERAL[second]}
    return _WORDING[worth.kind].format_map(names)


def _suited(suit: Iterable[int]) -> Value:
    ranks = sorted(suit, reverse=True)
    if top := _top_of_straight(ranks):
        return Value(Kind.STRAIGHT_FLUSH, (top,))
    return Value(Kind.FLUSH, tuple(ranks[:5]))


# Bots value thousands of hands for each move, and most of them have the same ranks as another.
@lru_cache(maxsize=32_768)
def _unsuited(letters: str) -> Value:
    held = Counter(sorted(map(RANKS.index, letters), reverse=True))
    (first, most), (second, next_most) = held.most_common(2)

    def with_kickers(count: int, *made: int) -> tuple[int, ...]:
        return (*made, *[rank for rank in held if rank not in made][:count])

    if most == 4:
        return Value(Kind.FOUR_OF_A_KIND, with_kickers(1, first))
    if most == 3 and next_most >= 2:
        return Value(Kind.FULL_HOUSE, (first, second))
    if top := _top_of_straight(list(held)):
        return Value(Kind.STRAIGHT, (top,))
    if most == 3:
        return Value(Kind.THREE_OF_A_KIND, with_kickers(2, first))
    if next_most == 2:
        return Value(Kind.TWO_PAIR, with_kickers(1, first, second))
    if most == 2:
        return Value(Kind.PAIR, with_kickers(3, first))
    return Value(Kind.HIGH_CARD, with_kickers(5))


def _top_of_straight(ranks: list[int]) -> int | None:
    """The top of the best five in a row, among different ranks that are sorted from high to low."""
    if ranks[0] == ACE:  # It also counts as one.
        ranks = [*ranks, -1]
    fives = zip(ranks, ranks[4:], strict=False)
    return next((top for top, bottom in fives if top - bottom == 4), None)
