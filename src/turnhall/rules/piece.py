"""What a board that is drawn in Python is made of."""

from collections.abc import Sequence
from typing import Any, Literal, TypeAlias

from msgspec import Struct

from turnhall.rules.outcome import Seat

Colour: TypeAlias = Literal[
    "red", "blue", "yellow", "green", "purple", "orange", "cyan", "pink", "slate",
    "brown", "lime", "teal", "magenta", "sand", "navy", "mint", "wine", "lilac",
    "olive", "silver", "black", "white",
]  # fmt: skip


class Piece(Struct, frozen=True, omit_defaults=True):
    """Anything on a board. The helpers of `turnhall.board` make them, and kit/drawn/ shows them."""

    kind: str
    parts: Sequence["Piece | str"] = ()
    # The moves that it makes at once, and those that it is a step of, with that step's number.
    moves: Sequence[Any] = ()
    steps: Sequence[tuple[int, Any]] = ()
    label: str | None = None
    seat: Seat | None = None
    colour: str | None = None
    value: Any = None
    lit: bool = False
    tip: str | None = None
    # What a closer look shows. True is the piece itself.
    closer: "tuple[Piece | str, ...] | bool" = False
    # Which piece this is, from one drawing to the next.
    key: str | None = None
    # Whether dropping it on a cell chooses that cell.
    in_hand: bool = False
