"""The small types that requests, messages and stored tables share."""

from typing import Annotated, Literal, TypeAlias, get_args

from msgspec import Meta, Struct

from turnhall.protocol.user import User
from turnhall.rules.outcome import Seat

Status: TypeAlias = Literal["waiting", "choosing", "countdown", "playing", "over"]
# What a table offers, unless the client in one of its seats has no words for it.
Offer: TypeAlias = Literal[
    "abort", "chat", "colours", "countdown", "deadline", "draw", "rematch", "takeback"
]
Proposal: TypeAlias = Literal["draw", "takeback"]
COLOURS = 20


class Reply(Struct, frozen=True):
    """A struct that the server sends and the Python client reads.

    The server sends every member. The defaults let a client read one that is null or left out.
    """


class ChatLine(Reply, frozen=True, gc=False):
    """A line of chat. `number` counts the lines that its reader has heard."""

    number: int
    user: User
    text: str
    channel: str = "table"


class Declined(Struct, frozen=True):
    """An offer that was declined: `asker` made it, and `seat` said no."""

    # The schema lists our words, and the Python client also reads a newer server's.
    offer: Annotated[str, Meta(extra_json_schema={"enum": list(get_args(Proposal))})]
    seat: Seat
    asker: Seat
