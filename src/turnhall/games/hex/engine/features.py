"""Describe a position to the network: its stones, and what 512 random fillings of it show.

The fillings tell each cell how likely it is to be joined to each side, however far away. A network
would need many layers to work that out. Each cell has a vector, with a bit for each filling.

The network sees a grid with a border, turned so that the mover joins top to bottom.
"""

import numpy as np

from turnhall.bots.kernels import Record, below, inline, kernel, next_random, record
from turnhall.games.hex.engine.board import BLACK, BOARD, EMPTY, LARGEST, POINTS, from_side
from turnhall.games.hex.engine.vectors import Vector, aligned, filled, load, ones, store

# Each point of the grid has this many numbers, in which ONE stands for 1.
CHANNELS = 32
ONE = 512
GRID = (LARGEST + 2) ** 2 * CHANNELS

FREE, MINE, THEIRS, BORDER = range(4)
# How often the cell touches a chain to the top, the bottom, the left and the right.
REACHES = 4
# How often it touches chains to both sides, and whether it always touches one: mine, then theirs.
JOINS, SURE = 8, 10
# How often its owner decides the winner, and that beside the cell for which it is most often.
PIVOTAL, URGENT = 12, 13
# Whether it is half of a bridge, and the mover's log-odds of winning.
PAIRED, LEAD = 14, 15
FEATURES = 16

# Passes over the board, to and fro. Only a very winding chain needs more.
_SWEEPS = 5
_NOISE = np.random.PCG64(0).random_raw(1 << 13).view(np.int64)

PICTURE = np.dtype(
    [
        ("grid", "i2", GRID),
        # The fillings in which Black owns each cell, and in which a chain joins it to each side.
        ("black", "i8", 8 * POINTS),
        ("joined", "i8", 4 * 8 * POINTS),
        # Where each cell's numbers start in the grid.
        ("places", "i8", POINTS),
        ("paired", "u1", POINTS),
    ],
    align=True,
)


def new_picture(size: int) -> Record:
    picture = aligned(PICTURE)
    grid = picture.grid[: (size + 2) ** 2 * CHANNELS].reshape(size + 2, size + 2, CHANNELS)
    for side, border in enumerate([grid[0, 1:-1], grid[-1, 1:-1], grid[1:-1, 0], grid[1:-1, -1]]):
        border[:, [MINE + side // 2, BORDER, REACHES + side]] = ONE
    return picture


@inline
def _noise(board: Record) -> Vector:
    board.random = next_random(board.random)
    return load(_NOISE, below(board.random, len(_NOISE) - 8))


@inline
def _pair(board: Record, picture: Record, one: int, other: int) -> None:
    """Give the two halves of a bridge to different players, since a stone in one is answered.

    Where bridges overlap, only one can be saved, so each has half of the fillings.
    """
    where = _noise(board) if picture.paired[one] or picture.paired[other] else filled(-1)
    toss = _noise(board)
    for cell in one, other:
        old = load(picture.black, 8 * cell)
        store(picture.black, 8 * cell, old ^ (old ^ toss) & where)
        picture.paired[cell], toss = True, toss ^ filled(-1)


@inline
def _fill(board: Record, picture: Record) -> None:
    for cell in range(board.cells):
        owner, picture.paired[cell] = board.owners[cell], False
        black = _noise(board) if owner == EMPTY else filled(-1 if owner == BLACK else 0)
        store(picture.black, 8 * cell, black)
    for cell in range(board.cells):
        for way in range(0 if board.owners[cell] == EMPTY else 6):
            one, other = board.rings[cell, (way + 5) % 6], board.rings[cell, way]
            if board.owners[one] == board.owners[other] == EMPTY:
                beyond = board.rings[one, way]
                if board.owners[beyond] == board.owners[cell] and beyond > cell:
                    _pair(board, picture, one, other)


@inline
def _touching(board: Record, picture: Record, side: int, cell: int) -> Vector:
    found = filled(0)
    for way in range(6):
        found = found | load(picture.joined, 8 * (side * POINTS + board.rings[cell, way]))
    return found


@inline
def _join(board: Record, picture: Record, side: int) -> None:
    size, colour = board.size, filled(0 if side < 2 else -1)
    for point in range(board.cells + 4):
        is_side = point == board.cells + side
        store(picture.joined, 8 * (side * POINTS + point), filled(-1 if is_side else 0))
    for sweep in range(_SWEEPS):
        for line in range(size):
            for along in range(size):
                cell = from_side(size, side ^ sweep & 1, line, along)
                owned = load(picture.black, 8 * cell) ^ colour
                found = owned & _touching(board, picture, side, cell)
                store(picture.joined, 8 * (side * POINTS + cell), found)


@kernel(record(BOARD), record(PICTURE), 0)
def describe(board: Record, picture: Record, colour: int) -> None:
    """Fill in the grid for a mover. Half of the time it is turned round, so errors even out."""
    _fill(board, picture)
    for side in range(4):
        _join(board, picture, side)
    size, grid, won = board.size, picture.grid, filled(0)
    for cell in range(board.cells - size, board.cells):
        won = won | load(picture.joined, 8 * cell)
    board.random = next_random(board.random)
    top, wins, most = 2 * (colour - BLACK) + below(board.random, 2), ones(won), 8
    for row in range(size):
        for column in range(size):
            cell = from_side(size, top, row, column)
            at = picture.places[cell] = ((row + 1) * (size + 2) + column + 1) * CHANNELS
            owner, pivotal = board.owners[cell], filled(-1)
            grid[at + FREE] = ONE * (owner == EMPTY)
            grid[at + MINE] = ONE * (owner == colour)
            grid[at + THEIRS] = ONE * (owner != colour and owner != EMPTY)
            for whose in range(2):
                near = _touching(board, picture, top ^ 2 * whose, cell)
                far = _touching(board, picture, top ^ 2 * whose ^ 1, cell)
                grid[at + REACHES + 2 * whose] = ones(near)
                grid[at + REACHES + 2 * whose + 1] = ones(far)
                grid[at + SURE + whose] = ONE * (max(ones(near), ones(far)) == ONE)
                grid[at + JOINS + whose] = ones(near & far)
                pivotal = pivotal & near & far
            grid[at + PIVOTAL] = 2 * ones(pivotal)
            grid[at + PAIRED] = ONE * picture.paired[cell]
            most = max(most, grid[at + PIVOTAL] if owner == EMPTY else 0)
    lead = np.log((wins + 2) / (ONE - wins + 2)) * (ONE / 2 if colour == BLACK else -ONE / 2)
    for cell in range(board.cells):
        at = picture.places[cell]
        grid[at + URGENT] = grid[at + PIVOTAL] * ONE // most if grid[at + FREE] else 0
        grid[at + LEAD] = lead
