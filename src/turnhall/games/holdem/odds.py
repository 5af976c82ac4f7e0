"""Estimate the share of the pot that two cards will win, by dealing out the rest at random."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations
from random import Random
from time import perf_counter
from typing import TypeAlias

from turnhall.games.holdem.cards import DECK, RANKS, SUITS, Card
from turnhall.games.holdem.ranking import Kind, Value, value

Hole: TypeAlias = tuple[Card, ...]

# After the flop, so many of the possible holes stand for them all.
HOLES_TRIED = 200
# How often a player has any two cards, whatever their betting says.
SURPRISES = 0.12
FEWEST_DEALS = 10


def starting_rank(hole: Sequence[Card]) -> float:
    """The share of starting hands that are better than this one: 0 for two aces."""
    return _starting_ranks()[_appeal(hole)]


def equity(
    hole: list[Card],
    board: list[Card],
    ranges: Sequence[float],
    random: Random,
    *,
    deals: int,
    until: float,
) -> float:
    """The share of the pot to expect. `until` is when to stop, by `perf_counter`.

    `ranges` has a number for each opponent: 0.2 if they hold one of the best fifth of all holes.
    """
    unseen = [card for card in DECK if card not in hole and card not in board]
    holes = _best_first(unseen, board, random) if min(ranges) < 1 else []
    won = dealt = 0.0
    while dealt < deals and (dealt < FEWEST_DEALS or perf_counter() < until):
        rivals: list[Hole] = []
        taken: set[Card] = set()
        for share in ranges:
            rival: Hole = ()
            if share < 1 and random.random() > SURPRISES:
                rival = holes[int(random.random() * share * len(holes))]
            if not (rival and taken.isdisjoint(rival)):
                rival = _draw(2, unseen, taken, random)
            rivals.append(rival)
            taken.update(rival)
        full = [*board, *_draw(5 - len(board), unseen, taken, random)]
        mine, theirs = value(full + hole), [value([*full, *rival]) for rival in rivals]
        if mine >= max(theirs):
            won += 1 / (1 + theirs.count(mine))
        dealt += 1
    return won / dealt


def _draw(count: int, unseen: list[Card], taken: set[Card], random: Random) -> Hole:
    drawn: list[Card] = []
    while len(drawn) < count:
        card = unseen[int(random.random() * len(unseen))]
        if card not in taken and card not in drawn:
            drawn.append(card)
    return tuple(drawn)


def _best_first(unseen: list[Card], board: list[Card], random: Random) -> list[Hole]:
    """The holes that an opponent could have, in the order in which they would like them."""
    if not board:
        possible = set(unseen)
        return [hole for hole in _starting_hands() if possible.issuperset(hole)]
    holes = [_draw(2, unseen, set(), random) for _ in range(HOLES_TRIED)]
    return sorted(holes, key=lambda hole: _promise([*board, *hole]), reverse=True)


def _promise(cards: list[Card]) -> Value:
    """A hand's value so far. Four to a flush is played like a pair of nines."""
    text = "".join(cards)
    is_drawing = len(cards) < 7 and any(text.count(suit) == 4 for suit in SUITS)
    made = value(cards)
    return max(made, Value(Kind.PAIR, (RANKS.index("9"),))) if is_drawing else made


def _appeal(hole: Sequence[Card]) -> float:
    """A rule of thumb for two cards: pairs and high cards, and then suited and close ones."""
    low, high = sorted(RANKS.index(card[0]) for card in hole)
    if low == high:
        return 28 + 2 * high
    closeness = max(0, 4 - (high - low)) * 0.6
    return 2 * high + 1.1 * low + 3.5 * (hole[0][1] == hole[1][1]) + closeness


@cache
def _starting_hands() -> list[Hole]:
    return sorted(combinations(DECK, 2), key=_appeal, reverse=True)


@cache
def _starting_ranks() -> dict[float, float]:
    hands = _starting_hands()
    return {_appeal(hole): place / len(hands) for place, hole in reversed([*enumerate(hands)])}
