"""Answer one question exactly: is the score of this position at least `target`?

A score is 0 for a draw. For a win it is 22 less the winner's discs, negated if the side to move
loses. The search keeps its own stack, so it can stop at any node for a look at the clock.
"""

from collections.abc import Callable

import numpy as np

from turnhall.bots.kernels import (
    Array,
    Record,
    count_bits,
    inline,
    kernel,
    prefetch,
    record,
    records,
)
from turnhall.games.connect4.engine.bitboard import (
    BOARD,
    PLACES,
    follow_up,
    has_four,
    safe_moves,
    threats,
)
from turnhall.games.connect4.engine.cache import bounds, bucket, hashed, new_cache, store
from turnhall.games.connect4.engine.ranking import promise

NO, YES, OPEN = 0, 1, 2
_NODES_BETWEEN_LOOKS = 1000

FRAME = np.dtype(
    [
        *((name, "i8") for name in ("own", "taken", "key", "target", "left", "began")),
        # The moves left to try, each with its rank and its position's key. The best is last.
        *((name, "i8", 7) for name in ("moves", "ranks", "keys")),
    ]
)
PROGRESS = np.dtype([("depth", "i8"), ("nodes", "i8")])


@inline
def _expand(frame: Record, cache: Array) -> int:
    """Answer for a position at once if possible, or else list its moves.

    The side to move must not be able to win at once.
    """
    own, taken, target = frame.own, frame.taken, frame.target
    free = PLACES - count_bits(taken)
    dangers = threats(own ^ taken, taken)
    moves = safe_moves(taken, dangers)
    if not moves:
        return YES if -(free // 2) >= target else NO
    if target <= -(max(free - 2, 0) // 2):
        return YES
    if target > (free - 1) // 2 or (target > 0 and not has_four(own | BOARD ^ taken)):
        return NO
    count = 0
    while moves:
        move = moves & -moves
        moves ^= move
        key = hashed(own ^ taken, taken | move)
        prefetch(cache, bucket(cache, key))
        made = threats(own | move, taken | move)
        if target <= 1 and follow_up(own | move, taken | move, made) >= max(target, 0):
            return YES
        frame.moves[count], frame.keys[count] = move, key
        frame.ranks[count] = promise(own, taken, move, made, dangers)
        count += 1
    return _sift(frame, cache, count)


@inline
def _sift(frame: Record, cache: Array, count: int) -> int:
    """Look up each move in the cache, drop those that fail, and sort the rest.

    It comes after the moves are listed, so that their prefetched entries have arrived.
    """
    left = 0
    for index in range(count):
        move, rank, key = frame.moves[index], frame.ranks[index], frame.keys[index]
        least, most = bounds(cache, key)
        if -most >= frame.target:
            return YES
        if -least >= frame.target:
            slot = left
            while slot and frame.ranks[slot - 1] > rank:
                frame.moves[slot] = frame.moves[slot - 1]
                frame.ranks[slot] = frame.ranks[slot - 1]
                frame.keys[slot] = frame.keys[slot - 1]
                slot -= 1
            frame.moves[slot], frame.ranks[slot], frame.keys[slot] = move, rank, key
            left += 1
    frame.left = left
    return OPEN if left else NO


@kernel(records(1, FRAME), record(PROGRESS), new_cache(1024), 0)
def _search(stack: Array, progress: Record, cache: Array, nodes: int) -> int:
    """Go on from the frame at `progress.depth`, for at most this many more nodes."""
    depth = progress.depth
    for node in range(progress.nodes, progress.nodes + nodes):
        frame = stack[depth]
        frame.began = node
        answer = _expand(frame, cache)
        while answer != OPEN:
            store(cache, frame.key, frame.target, answer == YES, node - frame.began)
            if depth == 0:
                progress.nodes = node + 1
                return answer
            depth -= 1
            frame = stack[depth]
            answer = YES if answer == NO else OPEN if frame.left else NO
        frame.left -= 1
        depth += 1
        child = stack[depth]
        child.own, child.taken = frame.own ^ frame.taken, frame.taken | frame.moves[frame.left]
        child.key, child.target = frame.keys[frame.left], 1 - frame.target
    progress.depth = depth
    progress.nodes += nodes
    return OPEN


class Solver:
    def __init__(self, cache: Array) -> None:
        self._cache = cache
        self._stack = records(PLACES + 1, FRAME)
        self._progress = record(PROGRESS)

    @property
    def nodes(self) -> int:
        return int(self._progress.nodes)

    def at_least(self, own: int, taken: int, target: int, stop: Callable[[], bool]) -> bool | None:
        """Whether the score is at least `target`, or None if `stop` came first.

        The side to move must not be able to win at once.
        """
        root, self._progress.depth = self._stack[0], 0
        root.own, root.taken, root.key, root.target = own, taken, hashed(own, taken), target
        while not stop():
            answer = _search(self._stack, self._progress, self._cache, _NODES_BETWEEN_LOOKS)
            if answer != OPEN:
                return answer == YES
        return None
