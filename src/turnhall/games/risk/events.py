"""The events that the rules announce, for the board's animations and the list of moves."""

from msgspec import Struct

from turnhall import Seat
from turnhall.games.risk.cards import Card
from turnhall.games.risk.dice import Throw


class Event(Struct, tag=str.lower):
    seat: Seat


class Claimed(Event):
    territory: int


class Began(Event):
    round: int
    armies: int


class Traded(Event):
    cards: list[Card]
    armies: int


class Placed(Event):
    territory: int
    armies: int


class Fought(Event):
    source: int
    target: int
    defender: int
    throws: list[Throw]
    lost: int
    killed: int
    conquered: bool


class Moved(Event):
    source: int
    target: int
    armies: int


class Eliminated(Event):
    loser: Seat
    cards: int


class Overran(Event):
    """The turn's time has run out. The events that follow are what was played for its owner."""


class Drew(Event):
    """Says that a card was drawn. Which one is in its owner's view alone."""
