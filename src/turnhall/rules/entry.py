"""An entry: one item of a match's log."""

from typing import Literal, TypeAlias

from msgspec import Raw, Struct

from turnhall.rules.outcome import Seat
from turnhall.rules.timers import method_called

Kind: TypeAlias = Literal[
    "move",
    "tick",
    "resign",
    "abandon",
    "timeout",
    "takeback",
    "draw",
    "abort",
    "timer",
    "deadline",
    "join",
    "skip",
]

NO_MOVE = Raw(b"null")
_METHODS = {
    "tick": "tick",
    "timeout": "time_out",
    "deadline": "time_out",
    "resign": "leave",
    "abandon": "leave",
    "join": "join",
    "skip": "skip",
}


class Entry(Struct, frozen=True, omit_defaults=True, gc=False):
    """Something that changed a match. `move` is JSON.

    A takeback undoes `seat`'s last move. `abandon` with no seat ends a match that every person
    has left. A timer's `move` is the call that it makes.
    """

    kind: Kind
    seat: Seat | None = None
    move: Raw = NO_MOVE


def method_of(entry: Entry | None) -> str:
    """The name of the game's method that applies an entry. With no entry, it is `setup`."""
    if entry is None:
        return "setup"
    return method_called(entry.move) if entry.kind == "timer" else _METHODS.get(entry.kind, "play")
