"""A board of squares with no edges."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeAlias, TypeGuard

from msgspec import Struct
from msgspec.structs import astuple, replace

from turnhall.board.grids import cell
from turnhall.board.making import Part, make
from turnhall.rules.piece import Piece

Place: TypeAlias = tuple[int, int]
# The place that makes a move, or the places to choose in turn. None: it is not made on the plane.
Path: TypeAlias = Callable[[Any], Place | Sequence[Place] | None]


def plane(
    cells: Mapping[Place, Part],
    *,
    moves: Iterable[Any] = (),
    path: Path | None = None,
    label: str = "Board",
) -> Piece:
    """Squares at any `(x, y)`, with y going down, which the player can pan and zoom.

    Each of `moves` is made by choosing the places of its `path`, which need not be in `cells`. With
    no `path`, that is its fields `x` and `y`, or the move itself if it is two numbers.
    """
    if not isinstance(cells, Mapping):
        raise TypeError(f"plane() needs a dict from (x, y) to a piece, not {cells!r:.60}")
    made = {}
    for place, part in cells.items():
        if not _is_place(place):
            raise TypeError(f"a place on a plane is two whole numbers, (x, y), not {place!r:.60}")
        if isinstance(part, Piece) and part.kind == "cell":
            made[place] = part
        elif (filled := cell(part)).parts:
            made[place] = filled
    for move in moves:
        found = (path or _own_path)(move)
        for step, to in enumerate([found] if _is_place(found) else found or ()):
            if not _is_place(to):
                raise ValueError(
                    f"the move {move!r} goes to {found!r}, but a place is (x, y). "
                    "Say which places make a move with path=lambda move: ..."
                )
            old = made.get((to[0], to[1])) or cell()
            made[to[0], to[1]] = replace(old, steps=(*old.steps, (step, move)))
    in_reading_order = sorted(made, key=lambda place: (place[1], place[0]))
    return make("plane", [replace(made[at], value=at) for at in in_reading_order], label=label)


def _is_place(place: object) -> TypeGuard[Place]:
    return isinstance(place, tuple | list) and [type(part) for part in place] == [int, int]


def _own_path(move: Any) -> Place | None:
    if hasattr(move, "x") and hasattr(move, "y"):
        return move.x, move.y
    parts = astuple(move) if isinstance(move, Struct) else move
    return parts if _is_place(parts) else None
