"""An entry: one item of a match's log."""

from typing import Literal, TypeAlias

from msgspec import Raw, Struct

from turnhall.rules.outcome import Seat

Kind: TypeAlias = Literal[
    "move", "tick", "resign", "abandon", "timeout", "takeback", "draw", "abort"
]

NO_MOVE = Raw(b"null")


class Entry(Struct, frozen=True, omit_defaults=True, gc=False):
    """Something that changed a match. `move` is JSON.

    A takeback undoes `seat`'s last move. `abandon` with no seat ends a match that every person
    has left.
    """

    kind: Kind
    seat: Seat | None = None
    move: Raw = NO_MOVE


def method_of(entry: Entry | None) -> str:
    """The name of the game's method that applies an entry. With no entry, it is `setup`."""
    methods = {"tick": "tick", "timeout": "time_out", "resign": "leave", "abandon": "leave"}
    return methods.get(entry.kind, "play") if entry else "setup"
