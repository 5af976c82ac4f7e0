"""A match's recent events, in a chain that each table shares with the last. Newest first."""

from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import TypeAlias

from msgspec import Raw

from turnhall.protocol.messages import Event
from turnhall.rules.outcome import Seat

KEPT_EVENTS = 400
KEPT_EVENT_BYTES = 128 << 10
# A chain grows this long before it is cut back, since cutting it means copying it.
MOST_EVENTS = KEPT_EVENTS + 100

# The table's version, the ply, the seat that may hear it (None: everyone), and its JSON.
KeptEvent: TypeAlias = tuple[int, int, Seat | None, bytes]
# The same four, and the chain of older events.
EventChain: TypeAlias = "tuple[int, int, Seat | None, bytes, EventChain] | None"


def newest_first(chain: EventChain) -> Iterator[KeptEvent]:
    while chain:
        yield chain[:4]
        chain = chain[4]


def chain_of(newest: Iterable[KeptEvent], fewest: int = 1) -> tuple[EventChain, int, int]:
    """Chain as many of these as a table keeps, or else `fewest`. Gives their count and size too."""
    kept: list[KeptEvent] = []
    size = 0
    for event in newest:
        is_full = len(kept) >= KEPT_EVENTS or size + len(event[3]) > KEPT_EVENT_BYTES
        if is_full and len(kept) >= fewest:
            break
        kept.append(event)
        size += len(event[3])
    chain: EventChain = None
    for event in reversed(kept):
        chain = (*event, chain)
    return chain, len(kept), size


def heard_by(chain: EventChain, seat: Seat | None, after: int, most: int) -> list[Event]:
    """The newest events that a seat may know, of those since version `after`. Oldest first."""
    heard: list[Event] = []
    while chain and chain[0] > after and len(heard) < most:
        version, ply, hearer, event, chain = chain
        if hearer is None or hearer == seat:
            heard.append(Event(version, ply, Raw(event)))
    heard.reverse()
    return heard


def sizes(chain: EventChain, after: int) -> list[int]:
    """The bytes of each event since version `after`, whoever may hear it."""
    return [len(kept[3]) for kept in takewhile(lambda kept: kept[0] > after, newest_first(chain))]


def announced_since(chain: EventChain, ply: int) -> int:
    """How many entries after that ply announced something, as far back as the chain goes."""
    return len({at for _, at, hearer, _ in newest_first(chain) if at > ply and hearer is None})
