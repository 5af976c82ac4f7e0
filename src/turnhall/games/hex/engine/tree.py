"""A PUCT search, which asks the network about one new position in each simulation.

A position that the tree already has by another order of moves is copied, with all that is known of
it, and costs no evaluation.
"""

from typing import NamedTuple

import numpy as np

from turnhall.bots.kernels import Array, Record, inline, kernel, next_random, record, records
from turnhall.games.hex.engine.board import BOARD, BOTH, EMPTY, POINTS, find_touches, wins_at
from turnhall.games.hex.engine.features import PICTURE
from turnhall.games.hex.engine.network import NETWORK, WORKSPACE, evaluate

# The rows of a node's edges, which have a column for each cell. A prior of 0 bars the move.
PRIOR, CHILD = range(2)
WHOLE = 65_000
# What is known of a node, if it is not a winning cell.
NEW, OPEN, LOST = -3, -2, -1
MOST_NODES = 1 << 16

# `total` adds up the chances of the player who is to move there.
NODE = np.dtype([("key", "i8"), ("total", "f8"), ("visits", "i4"), ("known", "i4")])
WALK = np.dtype(
    [
        # Counts of the nodes and simulations so far.
        *((name, "i8") for name in ("used", "simulations")),
        # The way down to the latest node.
        ("depth", "i8"),
        *((name, "i8", POINTS) for name in ("nodes", "cells")),
        # How many of those cells the next simulation must follow.
        ("given", "i8"),
        # The latest node for the top 16 bits of each key.
        ("by_key", "u2", 1 << 16),
    ]
)

# Of a tree, between moves.
KEPT_BYTES = 1 << 20
_EXPLORATION = 0.6
# An untried move is taken to be this much worse than its position, once the likely ones are tried.
_DOUBT = 0.12


class Tree(NamedTuple):
    edges: Array
    nodes: Array

    def after(self, cell: int) -> "Tree | None":
        """A copy of the nodes after this move. If they are too many, the busiest."""
        if not (top := int(self.edges[0, CHILD, cell])):
            return None
        kept = level = np.array([top])
        while len(level):
            level = self.edges[level, CHILD].ravel()
            kept = np.append(kept, level := level[level > 0])
        room = KEPT_BYTES // (self.edges[0].nbytes + NODE.itemsize)
        kept = kept[np.argsort(-self.nodes.visits[kept], kind="stable")[:room]]
        numbers = np.zeros(MOST_NODES, "u2")
        numbers[kept] = np.arange(len(kept))
        edges = self.edges[kept]
        edges[:, CHILD] = numbers[edges[:, CHILD]]
        return Tree(edges, self.nodes[kept])


def new_tree(cells: int, most_bytes: int) -> Tree:
    room = min(MOST_NODES, most_bytes // (4 * cells + NODE.itemsize))
    return Tree(np.empty((room, 2, cells), "u2"), records(room, NODE))


@inline
def chance_at(nodes: Array, node: int) -> float:
    """For the player who is to move there."""
    known = nodes[node].known
    return 1.0 if known >= 0 else 0.0 if known == LOST else nodes[node].total / nodes[node].visits


@inline
def _find_threats(board: Record, edges: Array, node: int, colour: int) -> int:
    """Give the moves equal priors, but only the blocks if there are any. Returns what is known."""
    find_touches(board)
    blocks, known = 0, NEW
    for cell in range(board.cells):
        blocks += wins_at(board, cell, BOTH - colour)
        known = cell if wins_at(board, cell, colour) else known
    for cell in range(board.cells):
        allowed = wins_at(board, cell, BOTH - colour) if blocks else board.owners[cell] == EMPTY
        edges[node, PRIOR, cell] = allowed
    return LOST if known == NEW and blocks > 1 else known


@inline
def _set_priors(edges: Array, node: int, logits: Array) -> None:
    top, total = -1e30, 0.0
    for cell in range(edges.shape[2]):
        top = max(top, logits[cell] if edges[node, PRIOR, cell] else top)
    for cell in range(edges.shape[2]):
        logits[cell] = np.exp(np.float32(logits[cell] - top)) if edges[node, PRIOR, cell] else 0
        total += logits[cell]
    for cell in range(edges.shape[2]):
        edges[node, PRIOR, cell] += int(WHOLE * logits[cell] / total)


@inline
def _select(edges: Array, nodes: Array, node: int) -> int:
    reach = _EXPLORATION * np.sqrt(nodes[node].visits) / WHOLE
    best, top, untried, likeliest, tried = -1, -1.0, -1, 0, 0
    for cell in range(edges.shape[2]):
        prior, child = edges[node, PRIOR, cell], edges[node, CHILD, cell]
        if prior and child:
            tried += prior
            score = 1 - chance_at(nodes, child) + reach * prior / (1 + nodes[child].visits)
            if score > top:
                best, top = cell, score
        elif prior > likeliest:
            untried, likeliest = cell, prior
    hope = chance_at(nodes, node) - _DOUBT * np.sqrt(tried / WHOLE) + reach * likeliest
    return untried if likeliest and hope > top else best


_ARRAYS = np.zeros((1, 1, 1), "u2"), records(1, NODE)


@kernel(*map(record, (BOARD, NETWORK, WORKSPACE, PICTURE, WALK)), *_ARRAYS, 0, 0)
def simulate(
    board: Record,
    network: Record,
    space: Record,
    picture: Record,
    walk: Record,
    edges: Array,
    nodes: Array,
    count: int,
    ripe: int,
) -> bool:
    """Run simulations. True if they stopped early, at a NEW node with `ripe` visits."""
    for _ in range(min(count, len(nodes) - walk.used)):
        for cell in range(board.cells):
            board.owners[cell] = board.start[cell]
        node, depth, colour = walk.nodes[0], 0, board.mover
        while node < walk.used and nodes[node].known <= OPEN:
            if nodes[node].known == NEW and nodes[node].visits >= ripe:
                walk.depth = depth
                return True
            if depth >= walk.given:
                walk.cells[depth] = _select(edges, nodes, node)
            cell = walk.cells[depth]
            board.owners[cell], colour, depth = colour, BOTH - colour, depth + 1
            if not edges[node, CHILD, cell]:
                edges[node, CHILD, cell] = walk.used
            node = walk.nodes[depth] = np.int64(edges[node, CHILD, cell])
        if node == walk.used:
            key, chance = colour, 0.0
            for cell in range(board.cells):
                key, edges[node, CHILD, cell] = next_random(key + board.owners[cell]), 0
            twin = walk.by_key[key >> 48 & 0xFFFF]
            if twin < node and nodes[twin].key == key:
                for cell in range(board.cells):
                    edges[node, PRIOR, cell] = edges[twin, PRIOR, cell]
                nodes[node].known, chance = nodes[twin].known, chance_at(nodes, twin)
            else:
                walk.by_key[key >> 48 & 0xFFFF] = node
                nodes[node].known = _find_threats(board, edges, node, colour)
                if nodes[node].known == NEW:
                    chance = evaluate(board, network, space, picture, colour)
                    _set_priors(edges, node, space.logits)
            nodes[node].key, nodes[node].visits, nodes[node].total = key, 0, 0
            walk.used += 1
        if nodes[node].known > OPEN:
            chance = chance_at(nodes, node)
        for step in range(depth, -1, -1):
            nodes[walk.nodes[step]].visits += 1
            nodes[walk.nodes[step]].total += chance
            chance = 1 - chance
        walk.simulations += 1
    return False
