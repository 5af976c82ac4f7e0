"""The small types that requests, messages and stored tables share."""

from typing import Literal, TypeAlias

from msgspec import Struct

from turnhall.protocol.user import User
from turnhall.rules.outcome import Seat

Status: TypeAlias = Literal["waiting", "choosing", "countdown", "playing", "over"]
# What a table offers, unless the client in one of its seats has no words for it.
Offer: TypeAlias = Literal[
    "abort", "chat", "colours", "countdown", "deadline", "draw", "rematch", "takeback"
]
Proposal: TypeAlias = Literal["draw", "takeback"]
COLOURS = 9


class ChatLine(Struct, frozen=True):
    number: int
    user: User
    text: str


class Declined(Struct, frozen=True):
    """`seat` has turned down what `asker` asked for."""

    offer: Proposal
    seat: Seat
    asker: Seat
