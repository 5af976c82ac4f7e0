"""One search: simulations, with a pause to look for virtual connections at each busy node."""

from collections.abc import Callable, Sequence
from functools import reduce
from operator import and_

import numpy as np

from turnhall import Seat
from turnhall.bots import Candidate
from turnhall.bots.kernels import Array, record
from turnhall.games.hex.engine.board import BOTH, new_board
from turnhall.games.hex.engine.features import new_picture
from turnhall.games.hex.engine.link_store import new_store
from turnhall.games.hex.engine.links import side_to_side
from turnhall.games.hex.engine.network import new_workspace, trained
from turnhall.games.hex.engine.tree import (
    CHILD,
    LOST,
    OPEN,
    PRIOR,
    WALK,
    WHOLE,
    Tree,
    chance_at,
    new_tree,
    simulate,
)

TREE_BYTES = 30 << 20
# No node is visited so often, and the count still fits its 32 bits.
MOST_SIMULATIONS = 1 << 30
# Joins that H-search may try for each second that is left, and at most.
_EFFORT_RATE, _MOST_EFFORT = 1.5e6, 100_000
# A node is studied after 8 visits, and one more for each so many joins that the last study tried.
_FEWEST_VISITS, _JOINS_PER_VISIT = 8, 500


class Search:
    def __init__(
        self,
        size: int,
        cells: Sequence[Seat | None],
        seat: Seat,
        seed: int,
        kept: Tree | None = None,
    ) -> None:
        self._board = new_board(size, cells, seat, seed)
        self._walk, self._store = record(WALK), new_store()
        self._network = trained(), new_workspace(size), new_picture(size)
        self.tree = new_tree(len(cells), TREE_BYTES)
        # Taken once, since a record array is slow to find a field.
        self._visits = np.asarray(self.tree.nodes.visits)
        self._ripe = _FEWEST_VISITS
        if kept:
            used = self._walk.used = len(kept.nodes)
            self.tree.edges[:used], self.tree.nodes[:used] = kept
            self._walk.by_key[kept.nodes.key >> 48] = range(used)
        else:
            self._simulate(1, MOST_SIMULATIONS)

    @property
    def simulations(self) -> int:
        return int(self._walk.simulations)

    @property
    def priors(self) -> Array:
        """How well the network likes each cell, before any search."""
        return self.tree.edges[0, PRIOR] / WHOLE

    @property
    def chance(self) -> float:
        """The mover's, on average over all the simulations."""
        return float(chance_at(self.tree.nodes, 0))

    @property
    def won(self) -> bool:
        return bool(self.tree.nodes[0].known >= 0)

    @property
    def lost(self) -> bool:
        return bool(self.tree.nodes[0].known == LOST)

    def run(
        self, left: Callable[[], float], *, proving: bool = True, limit: int = MOST_SIMULATIONS
    ) -> None:
        """Search until no seconds are `left`, or the root is proved, or a limit is reached."""
        batch, root = 1 + 360 // int(self._board.cells), self.tree.nodes[0]
        while root.known <= OPEN and self._walk.used < len(self.tree.nodes):
            count = min(batch, limit - self.simulations)
            if self._simulate(count, self._ripe if proving else MOST_SIMULATIONS):
                self._study(left())
            if left() <= 0 or self.simulations >= limit:
                return

    def best(self, node: int = 0) -> int:
        """The best move: a proved win, or the one that was tried most."""
        known = int(self.tree.nodes[node].known)
        return known if known >= 0 else int(np.argmax(self._attention(node)))

    def candidates(self) -> list[Candidate]:
        """The best move, and the others that it has tried and not ruled out."""
        if self.won:
            return [Candidate(self.best(), 1.0, 1.0, proven=True)]
        (edges, nodes), attention = self.tree, self._attention(0)
        cells = np.argsort(-attention)[: max(1, np.count_nonzero(attention >= 1))]
        chances = [
            1 - chance_at(nodes, child) if child else chance_at(nodes, 0)
            for child in edges[0, CHILD, cells]
        ]
        weights = attention[cells] / attention[cells].sum()
        unsure = np.clip(chances, 0.001, 0.999)
        return list(map(Candidate, cells.tolist(), unsure.tolist(), weights.tolist()))

    def line(self) -> list[int]:
        line, node = [self.best()], 0
        while (node := int(self.tree.edges[node, CHILD, line[-1]])) and self._has_best(node):
            line.append(self.best(node))
        return line

    def _attention(self, node: int) -> Array:
        """The visits of each move that is not barred. The prior breaks ties."""
        priors, children = self.tree.edges[node]
        visits = np.where(children, self._visits[children], 0)
        return np.where(priors, visits + priors / (1 << 16), 0)

    def _has_best(self, node: int) -> bool:
        return bool(self._attention(node).max() >= 1)

    def _simulate(self, count: int, ripe: int) -> bool:
        return simulate(self._board, *self._network, self._walk, *self.tree, count, ripe)

    def _study(self, seconds: float) -> None:
        """Prove the node at the end of the walk won or lost, or bar the moves that fail at once."""
        board, store, depth = self._board, self._store, int(self._walk.depth)
        node, mover = self._walk.nodes[depth], BOTH - board.mover if depth % 2 else board.mover
        effort = int(min(_MOST_EFFORT, seconds * _EFFORT_RATE))
        ours = side_to_side(board, store, mover, effort)
        work = store.work
        theirs = [] if ours else side_to_side(board, store, BOTH - mover, effort)
        self._ripe = _FEWEST_VISITS + int(work + store.work) // _JOINS_PER_VISIT
        self.tree.nodes[node].known = OPEN
        if ours:
            carrier, key = min(ours, key=lambda link: (link.key is None, link.carrier.bit_count()))
            self._record_proof(depth, self._best_in(node, carrier) if key is None else key)
        elif any(link.key is None for link in theirs):
            self._record_proof(depth, LOST)
        elif theirs:
            self._bar(depth, ~self._cells(reduce(and_, (link.carrier for link in theirs))))

    def _cells(self, carrier: int) -> Array:
        count = int(self._board.cells)
        packed = np.frombuffer(carrier.to_bytes(count // 8 + 1, "little"), np.uint8)
        return np.unpackbits(packed, count=count, bitorder="little").astype(bool)

    def _best_in(self, node: int, carrier: int) -> int:
        return int(np.argmax(np.where(self._cells(carrier), self._attention(node), -1)))

    def _bar(self, depth: int, cells: Array | int) -> None:
        priors = self.tree.edges[self._walk.nodes[depth], PRIOR]
        priors[cells] = 0
        if not priors.any():
            self._record_proof(depth, LOST)

    def _record_proof(self, depth: int, known: int) -> None:
        """Record that a node is proved, and prove its ancestors where that follows."""
        self.tree.nodes[self._walk.nodes[depth]].known = known
        if depth and known == LOST:
            self._record_proof(depth - 1, self._walk.cells[depth - 1])
        elif depth:
            self._bar(depth - 1, self._walk.cells[depth - 1])
