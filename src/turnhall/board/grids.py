"""Boards of squares and of hexagons. Cells are numbered from 0, in reading order."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeAlias, Unpack

from msgspec import Struct
from msgspec.structs import astuple, replace

from turnhall.board.making import Part, Traits, make
from turnhall.rules.outcome import Seat
from turnhall.rules.piece import Piece

# The cell that makes a move, or the cells to choose in turn. None: it is not made on the grid.
Path: TypeAlias = Callable[[Any], int | Sequence[int] | None]


def cell(*parts: Part, seat: Seat | None = None, **traits: Unpack[Traits]) -> Piece:
    """A cell of a grid, for when it needs a colour, a label or a move of its own."""
    made = make("cell", parts, seat=seat, **traits)
    # The whole cell is the target, so it takes over the moves of what stands on it.
    pieces = list(_within(made))
    moves = tuple(move for piece in pieces for move in piece.moves)
    return replace(made, moves=moves, steps=tuple(step for p in pieces for step in p.steps))


def grid(
    cells: Iterable[Part],
    columns: int,
    *,
    moves: Iterable[Any] = (),
    path: Path | None = None,
    checkered: bool = False,
    label: str = "Board",
) -> Piece:
    """Squares, `columns` to a row. Each of `moves` is made by choosing the cells of its `path`.

    With no `path`, a move that is a number is that cell, and a tuple or Struct of numbers is those
    cells in turn.
    """
    rows = _rows(_tie(cells, moves, path), columns)
    return make("grid", rows, value="checkered" if checkered else None, label=label)


def hexes(
    cells: Iterable[Part],
    columns: int | Sequence[int],
    *,
    moves: Iterable[Any] = (),
    path: Path | None = None,
    slanted: bool = False,
    label: str = "Board",
) -> Piece:
    """Like `grid`, but hexagons. Odd rows are shifted right, or every row if `slanted`.

    `columns` may give the length of each row: [3, 4, 5, 4, 3] makes one big hexagon.
    """
    rows = _rows(_tie(cells, moves, path), columns)
    return make("hexes", rows, value="slanted" if slanted else None, label=label)


def _within(piece: Piece) -> Iterator[Piece]:
    yield piece
    for part in piece.parts:
        # Each spot of a picture is a target of its own.
        if isinstance(part, Piece) and part.kind != "spot":
            yield from _within(part)


def _tie(contents: Iterable[Part], moves: Iterable[Any], path: Path | None) -> list[Piece]:
    """Make each item a cell, and give it the steps of the moves whose paths cross it."""
    cells = [c if isinstance(c, Piece) and c.kind == "cell" else cell(c) for c in contents]
    steps: dict[int, list[tuple[int, Any]]] = {}
    for move in moves:
        found = (path or _own_path)(move)
        for step, index in enumerate([found] if isinstance(found, int) else found or ()):
            if not (isinstance(index, int) and 0 <= index < len(cells)):
                raise ValueError(
                    f"the move {move!r} goes to {index!r}, but the cells are 0 to "
                    f"{len(cells) - 1}. Say which cells make a move with path=lambda move: ..."
                )
            steps.setdefault(index, []).append((step, move))
    for index, more in steps.items():
        cells[index] = replace(cells[index], steps=(*cells[index].steps, *more))
    return cells


def _own_path(move: Any) -> Sequence[int] | None:
    parts = astuple(move) if isinstance(move, Struct) else move
    parts = parts if isinstance(parts, tuple | list) else [parts]
    return parts if all(type(part) is int for part in parts) else None


def _rows(cells: list[Piece], columns: int | Sequence[int]) -> list[Piece]:
    lengths = [columns] if isinstance(columns, int) else list(columns)
    if not (cells and lengths and min(lengths) > 0):
        raise ValueError("a grid needs at least one cell in each row")
    if isinstance(columns, int):
        lengths *= len(cells) // columns
    if sum(lengths) != len(cells):
        raise ValueError(f"{len(cells)} cells do not make rows of {columns}. Give one flat list")
    rest = iter(cells)
    return [make("row", islice(rest, length)) for length in lengths]
