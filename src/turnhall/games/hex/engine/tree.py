"""Monte Carlo tree search with RAVE, in which a playout counts for every cell that it filled.

A node has a row of numbers for each statistic, with a column for each cell, so that choosing a move
and learning from a playout are both a few vector instructions.
"""

from typing import NamedTuple

import numpy as np

from turnhall.bots.kernels import Array, Record, inline, kernel, record, records
from turnhall.games.hex.engine.board import (
    BOARD,
    BOTH,
    EMPTY,
    POINTS,
    REPLIES,
    pattern,
    place,
    play_out,
    winner,
)

# The rows of a node. SEEN and SEEN_WON count playouts in which the mover got the cell at any time.
TRIED, WON, SEEN, SEEN_WON, CHILD = range(5)
ROWS = 5
# In WON, for a move that must not be tried.
BARRED = -1e20
# What is known of a node, if it is not a winning cell.
NEW, OPEN, LOST = -3, -2, -1

NODE = np.dtype([("visits", "i4"), ("known", "i4")])
# The way down to the latest node, and counts of the nodes and simulations so far.
WALK = np.dtype(
    [
        *((name, "i8") for name in ("used", "depth", "simulations")),
        *((name, "i8", POINTS) for name in ("nodes", "cells")),
    ]
)

# Of a tree, between moves.
KEPT_BYTES = 1 << 20
_VISITS_TO_GROW = 16
_EXPLORATION = 0.04
# However many playouts have seen a cell, they count for no more than this many tries of it.
_RAVE_WORTH = 1000
# A hunch about a move counts as this many playouts that saw it.
_HUNCH = 16
_ONE = np.float32(1)


class Tree(NamedTuple):
    rows: Array
    nodes: Array

    def after(self, cell: int) -> "Tree | None":
        """A copy of the busiest nodes after this move."""
        if not (top := int(self.rows[0, CHILD, cell])):
            return None
        visits, room = self.nodes.visits, KEPT_BYTES // self.rows[0].nbytes
        kept = level = np.array([top])
        while len(level) and len(kept) < room:
            level = self.rows[level, CHILD].ravel()
            level = level[level > 0].astype(int)
            level = level[visits[level] > 2 * visits[top] // room]
            kept = np.append(kept, level)
        kept = kept[:room]
        numbers = np.zeros(len(visits), "f4")
        numbers[kept] = np.arange(len(kept))
        rows = self.rows[kept]
        rows[:, CHILD] = numbers[rows[:, CHILD].astype(int)]
        return Tree(rows, self.nodes[kept])


@inline
def _open(board: Record, rows: Array, walk: Record, depth: int, colour: int) -> None:
    """Fill in a new node, with what its side knew two moves earlier and any bridge to save."""
    node = walk.nodes[depth]
    for cell in range(board.cells):
        hope = 0.5
        if depth > 1:
            elder = walk.nodes[depth - 2]
            hope = rows[elder, SEEN_WON, cell] / rows[elder, SEEN, cell]
        rows[node, TRIED, cell] = rows[node, CHILD, cell] = 0
        rows[node, WON, cell] = 0 if board.owners[cell] == EMPTY else BARRED
        rows[node, SEEN, cell], rows[node, SEEN_WON, cell] = _HUNCH, _HUNCH * hope
    if depth:
        last = walk.cells[depth - 1]
        way = REPLIES[colour, 0, pattern(board, last)]
        if way >= 0:
            rows[node, SEEN, board.rings[last, way]] += _HUNCH
            rows[node, SEEN_WON, board.rings[last, way]] += _HUNCH


@inline
def _select(rows: Array, node: int, visits: int) -> int:
    reach = np.float32(_EXPLORATION * np.sqrt(np.log(visits + 1)))
    fade = np.float32(1 / _RAVE_WORTH)
    best = np.int32(0)
    for cell in range(rows.shape[2]):
        tried, seen = rows[node, TRIED, cell], rows[node, SEEN, cell]
        weight = _ONE + seen * fade
        won = rows[node, WON, cell] * weight + rows[node, SEEN_WON, cell]
        value = won / (tried * weight + seen) + reach / np.sqrt(tried + _ONE)
        # Packed with its cell, since a plain maximum is what the compiler can vectorise.
        rank = np.int32(max(value + _ONE, np.float32(0)) * np.float32(1 << 19))
        best = max(best, np.int32(rank << 9 | cell))
    return int(best & 511)


@inline
def _learn(board: Record, rows: Array, node: int, colour: int, won: np.float32) -> None:
    for cell in range(rows.shape[2]):
        got = np.float32(board.owners[cell] == np.uint8(colour))
        rows[node, SEEN, cell] += got
        rows[node, SEEN_WON, cell] += got * won


@kernel(record(BOARD), np.zeros((1, 1, 1), "f4"), records(1, NODE), record(WALK), 0, 0)
def simulate(board: Record, rows: Array, nodes: Array, walk: Record, count: int, ripe: int) -> bool:
    """Run simulations. True if they stopped early, at a NEW node with `ripe` visits."""
    for _ in range(count):
        for cell in range(board.cells):
            board.owners[cell] = board.start[cell]
        node, depth, colour, last = 0, 0, board.mover, -1
        while True:
            walk.nodes[depth] = node
            if node == walk.used:
                _open(board, rows, walk, depth, colour)
                nodes[node].visits, nodes[node].known = 0, NEW
                walk.used += 1
            if nodes[node].known == NEW and nodes[node].visits >= ripe:
                walk.depth = depth
                return True
            last = walk.cells[depth] = _select(rows, node, nodes[node].visits)
            depth += 1
            place(board, last, colour, board.free - depth)
            colour = BOTH - colour
            if not rows[node, CHILD, last]:
                has_room = walk.used < len(nodes) and depth < board.free
                if rows[node, TRIED, last] < _VISITS_TO_GROW or not has_room:
                    break
                rows[node, CHILD, last] = walk.used
            node = int(rows[node, CHILD, last])
        play_out(board, colour, last, board.free - depth)
        victor, colour = winner(board), board.mover
        for step in range(depth):
            node, cell, won = walk.nodes[step], walk.cells[step], np.float32(victor == colour)
            nodes[node].visits += 1
            rows[node, TRIED, cell] += 1
            rows[node, WON, cell] += won
            _learn(board, rows, node, colour, won)
            colour = BOTH - colour
        walk.simulations += 1
    return False
