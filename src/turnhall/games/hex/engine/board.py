"""A board that kernels can play on."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from turnhall import Seat
from turnhall.bots.kernels import Array, Record, inline, record
from turnhall.games.hex.playouts import rings

# Seat 0 is BLACK. A colour's rival is `BOTH - colour`.
EMPTY, BLACK, WHITE, BOTH = range(4)
LARGEST = 19
# The cells, and then the four sides.
POINTS = LARGEST * LARGEST + 4

BOARD = np.dtype(
    [
        *((name, "i8") for name in ("size", "cells", "mover", "random")),
        # The position at the root of the search, and as it stands now.
        ("start", "u1", POINTS),
        ("owners", "u1", POINTS),
        ("rings", "u2", (POINTS, 6)),
        # For each cell, a bit for each side that it touches, by itself or through a chain.
        ("touches", "u1", POINTS),
        ("stack", "u2", POINTS),
    ],
    align=True,
)


def new_board(size: int, cells: Sequence[Seat | None], seat: Seat, seed: int) -> Record:
    board = record(BOARD)
    owners = [EMPTY if owner is None else owner + 1 for owner in cells]
    board.size, board.cells, board.mover, board.random = size, len(cells), seat + 1, seed
    board.start[: len(cells) + 4] = [*owners, BLACK, BLACK, WHITE, WHITE]
    board.owners[:] = board.start
    board.rings[: len(cells)] = _rings(size)
    return board


@cache
def _rings(size: int) -> Array:
    return np.array(rings(size))


@inline
def from_side(size: int, side: int, line: int, along: int) -> int:
    """The cell so many lines from the top, bottom, left or right side, and so far along it."""
    cell = line * size + along if side < 2 else along * size + line
    return size * size - 1 - cell if side & 1 else cell


@inline
def find_touches(board: Record) -> None:
    for cell in range(board.cells):
        board.touches[cell] = 0
    for side in range(4):
        bit, colour, height = 1 << side, BLACK + side // 2, board.size
        for along in range(board.size):
            cell = board.stack[along] = from_side(board.size, side, 0, along)
            board.touches[cell] |= bit
        while height:
            height -= 1
            cell = board.stack[height]
            for way in range(6 if board.owners[cell] == colour else 0):
                other = board.rings[cell, way]
                if other < board.cells and not board.touches[other] & bit:
                    board.touches[other] |= bit
                    board.stack[height] = other
                    height += 1


@inline
def wins_at(board: Record, cell: int, colour: int) -> bool:
    """Whether a stone here would join a colour's sides. `find_touches` must come first."""
    sides = 3 if colour == BLACK else 12
    return bool(board.owners[cell] == EMPTY and board.touches[cell] & sides == sides)
