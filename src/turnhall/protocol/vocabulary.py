"""The small types that requests, messages and stored tables share."""

from typing import Annotated, Literal, TypeAlias, get_args

from msgspec import Meta, Struct

from turnhall.bots.bot import Level
from turnhall.protocol.user import User
from turnhall.rules.outcome import Seat

Status: TypeAlias = Literal["waiting", "choosing", "countdown", "playing", "over"]
# What a table offers, unless the client in one of its seats has no words for it.
Offer: TypeAlias = Literal[
    "abort", "chat", "colours", "countdown", "deadline", "draw", "rematch", "takeback"
]
Proposal: TypeAlias = Literal["draw", "takeback"]
Activity: TypeAlias = Literal["idle", "seeking", "playing"]
COLOURS = 9


def _listing(words: object) -> Meta:
    return Meta(extra_json_schema={"enum": sorted(get_args(words))})


# The same words in a reply. The schema lists ours, and a client also reads a newer server's.
AnyStatus: TypeAlias = Annotated[str, _listing(Status)]
AnyOffer: TypeAlias = Annotated[str, _listing(Offer)]
AnyProposal: TypeAlias = Annotated[str, _listing(Proposal)]
AnyActivity: TypeAlias = Annotated[str, _listing(Activity)]
AnyLevel: TypeAlias = Annotated[str, _listing(Level)]


class Reply(Struct, frozen=True):
    """A struct that the server sends and the Python client reads.

    The server sends every member. The defaults let a client read one that is null or left out.
    """


class ChatLine(Struct, frozen=True):
    number: int
    user: User
    text: str


class Declined(Struct, frozen=True):
    """`seat` has turned down what `asker` asked for."""

    offer: AnyProposal
    seat: Seat
    asker: Seat
