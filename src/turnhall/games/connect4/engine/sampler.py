"""Estimate a position that is too hard to solve in time, by Monte Carlo tree search.

Its playouts never allow a win at once if they can help it, and stop as soon as following up wins.
"""

import numpy as np

from turnhall.bots.kernels import (
    Array,
    Record,
    below,
    count_bits,
    inline,
    kernel,
    next_random,
    record,
    records,
)
from turnhall.games.connect4.engine.bitboard import BOARD, PLACES, follow_up, safe_moves, threats

EXPLORATION = 0.7
_VISITS_TO_GROW = 8

# `points` are those of the side that played `move`. Children lie together, from `first`.
NODE = np.dtype(
    [("move", "i8"), ("points", "f8"), ("visits", "i8"), ("first", "i4"), ("count", "i4")]
)
WALK = np.dtype([("used", "i8"), ("random", "i8"), ("path", "i8", PLACES + 1)])


@inline
def _play_out(walk: Record, own: int, taken: int) -> float:
    """Play on at random, and return the points of the side that has just moved."""
    win = 1.0
    while taken != BOARD:
        dangers = threats(own ^ taken, taken)
        moves = safe_moves(taken, dangers)
        if not moves or follow_up(own ^ taken, taken, dangers) > 0:
            return win
        walk.random = next_random(walk.random)
        for _ in range(below(walk.random, count_bits(moves))):
            moves &= moves - 1
        own, taken, win = own ^ taken, taken | moves & -moves, 1 - win
    return 0.5


@inline
def _select(nodes: Array, parent: Record) -> int:
    reach = EXPLORATION * np.sqrt(np.log(parent.visits + 1))
    best, most = 0, -1.0
    for index in range(parent.first, parent.first + parent.count):
        share = 1 / (nodes[index].visits + 1e-6)
        hope = nodes[index].points * share + reach * np.sqrt(share)
        if hope > most:
            best, most = index, hope
    return best


@kernel(records(1, NODE), record(WALK), 0, 0, 0)
def _simulate(nodes: Array, walk: Record, root_own: int, root_taken: int, count: int) -> None:
    for _ in range(count):
        own, taken, depth, node = root_own, root_taken, 0, nodes[0]
        while node.count:
            depth += 1
            walk.path[depth] = _select(nodes, node)
            node = nodes[walk.path[depth]]
            own, taken = own ^ taken, taken | node.move
        if node.visits == _VISITS_TO_GROW and walk.used + 7 <= len(nodes):
            moves, node.first = safe_moves(taken, threats(own ^ taken, taken)), walk.used
            while moves:
                nodes[walk.used].move = moves & -moves
                moves &= moves - 1
                walk.used += 1
                node.count += 1
        points = _play_out(walk, own, taken)
        for step in range(depth, -1, -1):
            node = nodes[walk.path[step]]
            node.visits += 1
            node.points += points
            points = 1 - points


class Sampler:
    """Searches among some safe moves, each of which is one bit."""

    def __init__(self, own: int, taken: int, moves: list[int], seed: int, seconds: float) -> None:
        self._position = own, taken
        self._nodes = records(64 + int(min(max(seconds, 0), 4) * 100_000), NODE)
        self._walk = record(WALK)
        self._walk.used, self._walk.random = 1 + len(moves), seed
        self._nodes[0].first, self._nodes[0].count = 1, len(moves)
        self._nodes.move[1 : 1 + len(moves)] = moves

    def run(self, simulations: int) -> None:
        _simulate(self._nodes, self._walk, *self._position, simulations)

    def results(self) -> dict[int, tuple[float, int]]:
        """The points and the visits of each move."""
        children = self._nodes[1 : 1 + self._nodes[0].count].tolist()
        return {move: (points, visits) for move, points, visits, _, _ in children}

    def line(self, move: int) -> list[int]:
        """The most visited moves, from this one on."""
        children = self._nodes[1 : 1 + self._nodes[0].count]
        line, children = [], children[children.move == move]
        while len(children):
            node = children[children.visits.argmax()]
            line.append(int(node.move))
            children = self._nodes[node.first : node.first + node.count]
        return line or [move]
