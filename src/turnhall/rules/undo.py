"""What a position keeps so that moves can be taken back."""

from collections.abc import Iterable
from typing import TypeAlias

from msgspec import Struct

from turnhall.rules.arrangements import Arrangements
from turnhall.rules.outcome import Seat

# How many moves can be taken back by agreement, and how many by their mover alone.
TAKEBACK_DEPTH = 16
UNDO_DEPTH = 64

# How things stood before a move, and before those before it. Each position shares the last one's.
Chain: TypeAlias = "tuple[bytes, Arrangements, Chain] | None"
_Link: TypeAlias = tuple[bytes, Arrangements]


class Earlier(Struct, frozen=True, array_like=True, gc=False):
    """Who made a move, and how things stood before it."""

    mover: Seat
    state: bytes
    arranged: Arrangements


def chain_of(oldest_first: Iterable[_Link]) -> Chain:
    chain: Chain = None
    for state, arranged in oldest_first:
        chain = state, arranged, chain
    return chain


def newest(chain: Chain, count: int) -> list[_Link]:
    """The newest links of a chain, oldest first."""
    links: list[_Link] = []
    while chain and len(links) < count:
        links.append(chain[:2])
        chain = chain[2]
    return links[::-1]
