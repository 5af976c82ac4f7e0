"""Read what a server says into the structs of `protocol`. Unknown fields are ignored.

Only `state` has structs of its own here. The server's hold the game's values as encoded JSON, and
are filled in again for each viewer, so that a move is quick to send.
"""

from typing import Any, TypeAlias, TypeVar

import msgspec
from msgspec import Struct

from turnhall import Outcome, Seat
from turnhall.client.refusal import Refusal

T = TypeVar("T")
Message: TypeAlias = dict[str, Any]

# These hold a game's own values, in which a null means something.
_OPAQUE = frozenset(("view", "moves", "move", "event", "options"))


class Event(Struct, frozen=True):
    version: int
    ply: int = 0
    event: Any = None


class State(Struct, frozen=True, kw_only=True):
    """`view`, `moves` and events are plain JSON values."""

    table: str
    match: str | None = None
    version: int
    status: str
    seat: Seat | None = None
    turn: int = 0
    ply: int = 0
    active: list[Seat] = []
    out: list[Seat] = []
    stand_ins: list[Seat] = []
    view: Any = None
    moves: list[Any] = []
    events: list[Event] = []
    clocks: list[float] = []
    running: list[Seat] = []
    starts_in: float | None = None
    first_move_in: float | None = None
    can_abort: bool = False
    can_take_back: bool = False
    outcome: Outcome | None = None

    @property
    def your_turn(self) -> bool:
        return self.seat in self.active and self.seat not in self.out

    @property
    def in_match(self) -> bool:
        return self.status in ("countdown", "playing")


def read(kind: type[T], message: object, *, keep_nulls: bool = False) -> T:
    """A null member gets its default. `keep_nulls` is for a struct that has no defaults."""
    try:
        return msgspec.convert(message if keep_nulls else _without_nulls(message), kind)
    except msgspec.ValidationError as error:
        raise Refusal("bad_reply", f"The server's answer makes no sense: {error}.") from None


def _without_nulls(value: object) -> object:
    """Drop the members that are null, which the protocol treats as left out."""
    if isinstance(value, list):
        return [_without_nulls(item) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        name: member if name in _OPAQUE else _without_nulls(member)
        for name, member in value.items()
        if member is not None
    }
