"""A cache of bounds on the scores of searched positions (a transposition table).

An entry is one word, so threads can share a cache: 40 bits of the key, 8 for how much work it
saves, and 6 each for the least and the most that the score can be. Its place in the cache gives the
rest of the key, so one position is never taken for another.
"""

import numpy as np

from turnhall.bots.kernels import Array, inline
from turnhall.games.connect4.engine.bitboard import mirror

_KEY_BITS = 49
_CHECK = (1 << 40) - 1
_OFFSET = 32


def new_cache(entries: int) -> Array:
    """Make an empty cache. `entries` must be a power of two, and at least 1,024.

    It is filled now, so that no search waits for its memory pages.
    """
    return np.full(entries, 0, np.int64)


@inline
def hashed(own: int, taken: int) -> int:
    """A position's key, which only its mirror image shares.

    The multiplier is odd, so the multiplication loses no information.
    """
    key = own + taken
    return min(key, mirror(key)) * 0x13C6EF372FE95 & (1 << _KEY_BITS) - 1


@inline
def bucket(cache: Array, key: int) -> int:
    """The index of a key's two entries: the one that saves the most work, and the latest."""
    return (key >> 17) * len(cache) >> 32 & ~1


@inline
def bounds(cache: Array, key: int) -> tuple[int, int]:
    slot, check = bucket(cache, key), key & _CHECK
    entry = cache[slot]
    if entry >> 20 != check:
        entry = cache[slot + 1]
    if entry >> 20 != check or not entry:
        return -_OFFSET, _OFFSET - 1
    return (entry >> 6 & 63) - _OFFSET, (entry & 63) - _OFFSET


@inline
def store(cache: Array, key: int, target: int, reached: bool, nodes: int) -> None:
    least, most = bounds(cache, key)
    if reached:
        least = max(least, target)
    else:
        most = min(most, target - 1)
    slot, check = bucket(cache, key), key & _CHECK
    work, kept = min(nodes >> 2, 255), cache[slot]
    if kept >> 20 == check:
        work = max(work, kept >> 12 & 255)
    elif work < kept >> 12 & 255:
        slot += 1
    cache[slot] = check << 20 | work << 12 | least + _OFFSET << 6 | most + _OFFSET
