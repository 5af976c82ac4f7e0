"""A store of the links that H-search finds, in lists by their ends.

The link after the last is a draft: its carrier is built in place, and then kept or written over.
"""

import numpy as np

from turnhall.bots.kernels import Record, inline, wide
from turnhall.games.hex.engine.board import POINTS

FULL, HALF = 0, 1
LINKS = 1 << 15
WORDS = 6
# For each pair of points. More half links are kept if they bring a full one closer.
_FULLS_KEPT, _HALVES_KEPT, _GOALS_KEPT = 3, 5, 24

# Links are numbered from 1, and chained into lists that end with 0.
WEB = np.dtype(
    [
        *((name, "i8") for name in ("used", "words", "goal", "work")),
        ("carriers", "i8", (LINKS, WORDS)),
        ("common", "i8", WORDS),
        ("ends", "u2", (LINKS, 2)),
        ("keys", "i2", LINKS),
        # The point that stands for each cell: itself, its chain's highest cell, or its side.
        ("names", "u2", POINTS),
        # By pair of points, and kind.
        ("between", "u2", (POINTS * POINTS // 2 + POINTS, 2)),
        ("next_between", "u2", LINKS),
        # Full links by one end, and by whether the other is empty. Entries are 2 * link + end.
        ("touching", "u2", (POINTS, 2)),
        ("next_touching", "u2", 2 * LINKS),
    ],
    align=True,
)


def new_store() -> Record:
    return np.empty(1, WEB).view(np.recarray)[0]


@inline
def pair_of(one: int, other: int) -> int:
    high, low = wide(max(one, other)), wide(min(one, other))
    return high * (high + 1) // 2 + low


@inline
def carries(store: Record, link: int, cell: int) -> bool:
    return bool(store.carriers[link, cell >> 6] >> (cell & 63) & 1)


@inline
def add_cell(store: Record, cell: int) -> None:
    store.carriers[store.used, cell >> 6] |= 1 << (cell & 63)


@inline
def unite(store: Record, one: int, other: int) -> bool:
    """Draft the next link's carrier from two others. True if they have no cell in common."""
    shared = 0
    for word in range(store.words):
        shared |= store.carriers[one, word] & store.carriers[other, word]
        store.carriers[store.used, word] = store.carriers[one, word] | store.carriers[other, word]
    return shared == 0


@inline
def _rivals(store: Record, link: int) -> int:
    """The length of a list of links, or -1 if one of them makes the draft useless.

    The draft is useless if it needs all the cells of that link.
    """
    count = 0
    while link:
        extra = 0
        for word in range(store.words):
            extra |= store.carriers[link, word] & ~store.carriers[store.used, word]
        if not extra:
            return -1
        link, count = store.next_between[link], count + 1
    return count


@inline
def narrow(store: Record, link: int) -> tuple[bool, bool]:
    """Keep in `common` only this link's cells. Gives whether any went, and whether any remain."""
    gone = left = 0
    for word in range(store.words):
        gone |= store.common[word] & ~store.carriers[link, word]
        store.common[word] &= store.carriers[link, word]
        left |= store.common[word]
    return gone != 0, left != 0


@inline
def keep(store: Record, one: int, other: int, key: int) -> None:
    link, pair, kind = store.used, pair_of(one, other), FULL if key < 0 else HALF
    store.ends[link, 0], store.ends[link, 1], store.keys[link] = one, other, key
    store.next_between[link], store.between[pair, kind] = store.between[pair, kind], link
    store.used += 1


@inline
def offer(store: Record, one: int, other: int, key: int) -> None:
    """Keep the draft, if it is of any use. A full link's key is -1."""
    pair = pair_of(one, other)
    if not 0 <= _rivals(store, store.between[pair, FULL]) < _FULLS_KEPT:
        return
    if key >= 0:
        link = store.between[pair, HALF]
        halves = _rivals(store, link)
        if halves < 0:
            return
        if halves >= (_GOALS_KEPT if pair == store.goal else _HALVES_KEPT):
            for word in range(store.words):
                store.common[word] = -1
            while link:
                narrow(store, link)
                link = store.next_between[link]
            if not narrow(store, store.used)[0]:
                return
    keep(store, one, other, key)
