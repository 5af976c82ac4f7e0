"""A board that kernels can fill, and one playout on it."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from turnhall import Seat
from turnhall.bots.kernels import Array, Record, below, inline, next_random, record
from turnhall.games.hex.playouts import rings

# Seat 0 is BLACK. A colour's rival is `BOTH - colour`.
EMPTY, BLACK, WHITE, BOTH = range(4)
LARGEST = 19
# The cells, and then the four sides.
POINTS = LARGEST * LARGEST + 4

BOARD = np.dtype(
    [
        *((name, "i8") for name in ("size", "cells", "mover", "free", "random")),
        # The position at the root of the search, and as it stands now.
        ("start", "u1", POINTS),
        ("owners", "u1", POINTS),
        ("rings", "u2", (POINTS, 6)),
        # The empty cells are the first of `order`, and `slots` says where each one is in it.
        ("order", "u2", POINTS),
        ("slots", "u2", POINTS),
        # For `winner`: Black's stones in each row, and those joined to the top.
        ("rows", "i8", LARGEST + 2),
        ("reached", "i8", LARGEST + 2),
    ],
    align=True,
)


def _replies() -> Array:
    """A lookup of the move that saves a bridge which a stone has cut, or -1 for none.

    It is indexed by colour, a coin toss and the six cells around the stone.
    """
    ring = np.arange(4096)[:, None] >> 2 * np.arange(6) & 3
    replies = np.full((3, 2, 4096), -1, np.int8)
    for colour in BLACK, WHITE:
        own = ring == colour
        cut = np.roll(own, 1, axis=1) & (ring == EMPTY) & np.roll(own, -1, axis=1)
        first, last = cut.argmax(1), 5 - cut[:, ::-1].argmax(1)
        replies[colour] = np.where(cut.any(1), [first, last], -1)
    return replies


REPLIES = _replies()


def new_board(size: int, cells: Sequence[Seat | None], seat: Seat, seed: int) -> Record:
    board = record(BOARD)
    owners = np.array([EMPTY if owner is None else owner + 1 for owner in cells])
    (empty,) = np.nonzero(owners == EMPTY)
    board.size, board.cells, board.free = size, len(cells), len(empty)
    board.mover, board.random = seat + 1, seed
    board.start[: len(cells) + 4] = np.append(owners, [BLACK, BLACK, WHITE, WHITE])
    board.owners[:] = board.start
    board.rings[: len(cells)] = _rings(size)
    board.order[: len(empty)] = empty
    board.slots[empty] = np.arange(len(empty))
    return board


@cache
def _rings(size: int) -> Array:
    return np.array(rings(size))


@inline
def pattern(board: Record, cell: int) -> int:
    code = 0
    for way in range(6):
        code |= board.owners[board.rings[cell, way]] << 2 * way
    return code


@inline
def place(board: Record, cell: int, colour: int, free: int) -> None:
    """Put a stone down, leaving `free` empty cells."""
    slot, other = board.slots[cell], board.order[free]
    board.order[slot], board.slots[other] = other, slot
    board.order[free], board.slots[cell] = cell, free
    board.owners[cell] = colour


@inline
def play_out(board: Record, colour: int, last: int, free: int) -> None:
    """Fill the board at random, except that a stone which cuts a bridge is answered."""
    random = board.random
    while free:
        random = next_random(random)
        way = REPLIES[colour, random >> 31 & 1, pattern(board, last)]
        last = board.rings[last, way] if way >= 0 else board.order[below(random, free)]
        free -= 1
        place(board, last, colour, free)
        colour = BOTH - colour
    board.random = random


@inline
def winner(board: Record) -> int:
    """The winner of a full board. Black's chains spread from the top, a row of bits at a time."""
    size, rows, reached = board.size, board.rows, board.reached
    for row in range(size):
        stones = 0
        for column in range(size):
            stones |= (board.owners[np.uint64(row * size + column)] & BLACK) << column
        rows[row + 1], reached[row + 1] = stones, 0
    reached[0] = -1
    row = 1
    while row <= size:
        above, beneath = reached[row - 1], reached[row + 1]
        chain, wider = 0, (above | above >> 1 | beneath | beneath << 1) & rows[row]
        while wider != chain:
            chain, wider = wider, (wider | wider << 1 | wider >> 1) & rows[row]
        if not chain:
            return WHITE
        gained, reached[row] = chain & ~reached[row], chain
        turns_back = row > 1 and (gained | gained << 1) & rows[row - 1] & ~above
        row += -1 if turns_back else 1
    return BLACK
