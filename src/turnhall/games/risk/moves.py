"""The types of a move. A large choice is made in steps, so that no list of moves is long."""

from typing import Literal, TypeAlias

from msgspec import Struct


class Pick(Struct, frozen=True, tag="pick"):
    """Point at a territory: to claim it, to put armies on it, or to move them from or to it."""

    territory: int


class Trade(Struct, frozen=True, tag="trade"):
    """Hand in a set, given by the places of its cards in your hand, in rising order."""

    cards: tuple[int, int, int]


class Attack(Struct, frozen=True, tag="attack"):
    source: int
    target: int


class Roll(Struct, frozen=True, tag="roll"):
    dice: int


# A bare number answers "how many armies?".
Armies: TypeAlias = int
Back: TypeAlias = Literal["back"]
Done: TypeAlias = Literal["done"]

Move: TypeAlias = Pick | Trade | Attack | Roll | Armies | Literal["back", "done"]
