"""One search: simulations, with a pause to look for virtual connections at each busy node."""

from collections.abc import Callable, Sequence
from functools import reduce
from operator import and_

import numpy as np

from turnhall import Seat
from turnhall.bots import Candidate
from turnhall.bots.kernels import Array, record, records
from turnhall.games.hex.engine.board import BOTH, new_board
from turnhall.games.hex.engine.link_store import new_store
from turnhall.games.hex.engine.links import side_to_side
from turnhall.games.hex.engine.tree import (
    BARRED,
    CHILD,
    LOST,
    NEW,
    NODE,
    OPEN,
    ROWS,
    SEEN,
    SEEN_WON,
    TRIED,
    WALK,
    WON,
    Tree,
    simulate,
)

TREE_BYTES = 32 << 20
# The statistics are 32-bit floats, which count no further.
MOST_SIMULATIONS = 16_000_000
# Joins that H-search may try for each second that is left, and at most.
_EFFORT_RATE, _MOST_EFFORT = 1.5e6, 100_000
# A node is studied after 30 visits, and one more for each so many joins that the last study tried.
_JOINS_PER_VISIT = 50


class Search:
    def __init__(
        self,
        size: int,
        cells: Sequence[Seat | None],
        seat: Seat,
        seed: int,
        seconds: float,
        kept: Tree | None = None,
    ) -> None:
        self._board = new_board(size, cells, seat, seed)
        self._walk, self._store = record(WALK), new_store()
        used = self._walk.used = len(kept.nodes) if kept else 0
        room = used + min(TREE_BYTES // (4 * ROWS * len(cells)), 16 + int(max(seconds, 0) * 25_000))
        self.tree = Tree(np.empty((room, ROWS, len(cells)), "f4"), records(room, NODE))
        self.tree.nodes[0].known = OPEN
        if kept:
            self.tree.rows[:used], self.tree.nodes[:used] = kept
        self._ripe = 30

    @property
    def simulations(self) -> int:
        return int(self._walk.simulations)

    @property
    def won(self) -> bool:
        return bool(self.tree.nodes[0].known >= 0)

    @property
    def lost(self) -> bool:
        return bool(self.tree.nodes[0].known == LOST)

    def run(
        self, left: Callable[[], float], *, proving: bool = True, limit: int = MOST_SIMULATIONS
    ) -> None:
        """Search until no seconds are `left`, the root is proved, or `limit` is reached."""
        board, (rows, nodes), walk = self._board, self.tree, self._walk
        batch, root = 1 + 6000 // int(board.cells), nodes[0]
        while root.known in (NEW, OPEN):
            if simulate(
                board, rows, nodes, walk, batch, self._ripe if proving else MOST_SIMULATIONS
            ):
                self._study(left())
            if left() <= 0 or walk.simulations >= limit:
                return

    def best(self, node: int = 0) -> int:
        """The best move: a proved win, or the one that has won most often. RAVE breaks ties."""
        known, rows = int(self.tree.nodes[node].known), self.tree.rows[node]
        return known if known >= 0 else int(np.argmax(rows[WON] + rows[SEEN_WON] / rows[SEEN]))

    def candidates(self) -> list[Candidate]:
        """The best move, and the others that it has tried and not ruled out."""
        if self.won:
            return [Candidate(self.best(), 1.0, 1.0, proven=True)]
        best, rows = self.best(), self.tree.rows[0]
        # RAVE fills in for moves with few tries, and keeps a guess short of certainty.
        chances = (rows[WON] + 8 * rows[SEEN_WON] / rows[SEEN]) / (rows[TRIED] + 8)
        cells = [
            best,
            *(c for c in np.argsort(-rows[WON]).tolist() if c != best and rows[WON, c] > 0),
        ]
        tries = np.maximum(rows[TRIED, cells], 1)
        weights = (tries / tries.sum()).tolist()
        return list(map(Candidate, cells, chances[cells].clip(0.001, 0.999).tolist(), weights))

    def line(self) -> list[int]:
        line, node = [self.best()], 0
        while (node := int(self.tree.rows[node, CHILD, line[-1]])) and self._has_best(node):
            line.append(self.best(node))
        return line

    def _has_best(self, node: int) -> bool:
        return bool(self.tree.rows[node, WON].max() > 0)

    def _study(self, seconds: float) -> None:
        """Prove the node at the end of the walk won or lost, or bar the moves that fail at once."""
        board, store, depth = self._board, self._store, int(self._walk.depth)
        node, mover = self._walk.nodes[depth], BOTH - board.mover if depth % 2 else board.mover
        effort = int(min(_MOST_EFFORT, seconds * _EFFORT_RATE))
        ours = side_to_side(board, store, mover, effort)
        work = store.work
        theirs = [] if ours else side_to_side(board, store, BOTH - mover, effort)
        self._ripe = 30 + int(work + store.work) // _JOINS_PER_VISIT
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
        rows = self.tree.rows[node]
        return int(np.argmax(rows[SEEN_WON] / rows[SEEN] + 2 * self._cells(carrier)))

    def _bar(self, depth: int, cells: Array | int) -> None:
        won = self.tree.rows[self._walk.nodes[depth], WON]
        won[cells] = BARRED
        if won.max() <= BARRED / 2:
            self._record_proof(depth, LOST)

    def _record_proof(self, depth: int, known: int) -> None:
        """Record that a node is proved, and prove its ancestors where that follows."""
        self.tree.nodes[self._walk.nodes[depth]].known = known
        if depth and known == LOST:
            self._record_proof(depth - 1, self._walk.cells[depth - 1])
        elif depth:
            self._bar(depth - 1, self._walk.cells[depth - 1])
