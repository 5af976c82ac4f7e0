"""The deck."""

from collections.abc import Iterable
from typing import TypeAlias

# A rank and a suit: "TH" is the ten of hearts.
Card: TypeAlias = str

RANKS = "23456789TJQKA"
SUITS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}
DECK = tuple(rank + suit for suit in SUITS for rank in RANKS)


def face(card: Card) -> str:
    """The rank as it is printed on the card."""
    return "10" if card[0] == "T" else card[0]


def written(cards: Iterable[Card]) -> str:
    return " ".join(face(card) + SUITS[card[1]] for card in cards)
