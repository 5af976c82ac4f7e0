"""Virtual connections, found by Anshelevich's H-search.

A link joins two points for one colour, using only the empty cells of its carrier. A full link
holds even if the rival moves first. A half link needs one move, its key. Two links in a row make
a longer one, and half links that no single stone can all break make a full one.

To keep it quick, a link is grown only if one end is a chain or a side, and each pair of points
keeps only a few. So it misses some connections, but those that it finds are real.
"""

from typing import NamedTuple

from turnhall.bots.kernels import Record, inline, kernel, record, wide
from turnhall.games.hex.engine.board import BOARD, EMPTY
from turnhall.games.hex.engine.link_store import (
    FULL,
    HALF,
    LINKS,
    WORDS,
    add_cell,
    carries,
    keep,
    narrow,
    new_store,
    offer,
    pair_of,
    unite,
)


@inline
def _combine(store: Record, half: int) -> bool:
    """Draft a full link from a half link and those before it: from one other if that will do."""
    other = store.next_between[half]
    while other:
        if unite(store, half, other):
            return True
        other = store.next_between[other]
    for word in range(store.words):
        store.common[word] = store.carriers[store.used, word] = store.carriers[half, word]
    other = store.next_between[half]
    while other:
        gone, left = narrow(store, other)
        if gone:
            unite(store, store.used, other)
        if not left:
            return True
        other = store.next_between[other]
    return False


@inline
def _extend(board: Record, store: Record, link: int, end: int) -> None:
    """Join a full link to the others that meet it at one end."""
    middle, start = wide(store.ends[link, end]), wide(store.ends[link, 1 - end])
    if middle >= board.cells:  # Links by way of a side are many, and seldom matter.
        return
    from_empty = int(board.owners[start] == EMPTY)
    key = middle if board.owners[middle] == EMPTY else -1
    for to_empty in range(2 - from_empty):
        entry = store.touching[middle, to_empty]
        while entry and store.used < LINKS - 1:
            other = entry >> 1
            finish = wide(store.ends[other, 1 - (entry & 1)])
            apart = unite(store, link, other) and finish != start
            if apart and not carries(store, link, finish) and not carries(store, other, start):
                if key >= 0:
                    add_cell(store, key)
                offer(store, start, finish, key)
            entry = store.next_touching[entry]
            store.work += 1
    store.next_touching[2 * link + end] = store.touching[middle, from_empty]
    store.touching[middle, from_empty] = 2 * link + end


@inline
def _name_chains(board: Record, store: Record, colour: int) -> None:
    for point in range(board.cells + 4):
        store.names[point] = point
    changed = True
    while changed:
        changed = False
        for cell in range(board.cells):
            for way in range(6 if board.owners[cell] == colour else 0):
                other = board.rings[cell, way]
                if board.owners[other] == colour and store.names[other] != store.names[cell]:
                    store.names[cell] = store.names[other] = max(
                        store.names[cell], store.names[other]
                    )
                    changed = True


@inline
def _seed(board: Record, store: Record, colour: int) -> None:
    """Link each empty cell to what it touches, and to the empty cells a bridge away."""
    for cell in range(board.cells):
        for way in range(6 if board.owners[cell] == EMPTY else 0):
            one, other = board.rings[cell, way], board.rings[cell, (way + 1) % 6]
            unite(store, 0, 0)
            if board.owners[one] == colour or (board.owners[one] == EMPTY and one > cell):
                offer(store, cell, wide(store.names[one]), -1)
            if board.owners[one] == board.owners[other] == EMPTY:
                beyond = board.rings[other, way]
                if board.owners[beyond] == EMPTY and beyond > cell:
                    unite(store, 0, 0)
                    add_cell(store, one)
                    add_cell(store, other)
                    keep(store, cell, wide(beyond), -1)


@kernel(record(BOARD), new_store(), 0, 0)
def _find_links(board: Record, store: Record, colour: int, effort: int) -> None:
    points = board.cells + 4
    store.used, store.words, store.work = 1, (points + 63) // 64, 0
    for word in range(WORDS):
        store.carriers[0, word] = 0
    for pair in range(pair_of(points, 0)):
        store.between[pair, FULL] = store.between[pair, HALF] = 0
    for point in range(points):
        store.touching[point, 0] = store.touching[point, 1] = 0
    _name_chains(board, store, colour)
    side = board.cells + 2 * (colour - 1)
    near, far = wide(store.names[side]), wide(store.names[side + 1])
    store.goal = pair_of(near, far)
    if near == far:
        unite(store, 0, 0)
        keep(store, near, far, -1)
        return
    _seed(board, store, colour)
    link = 1
    while (
        link < store.used < LINKS - 1
        and store.work < effort
        and not store.between[store.goal, FULL]
    ):
        if store.keys[link] < 0:
            for end in range(2):
                _extend(board, store, link, end)
        elif _combine(store, link):
            offer(store, wide(store.ends[link, 0]), wide(store.ends[link, 1]), -1)
        link += 1


class Link(NamedTuple):
    carrier: int  # A bit for each cell.
    key: int | None  # None if the link is full.


def side_to_side(board: Record, store: Record, colour: int, effort: int) -> list[Link]:
    """The links that would win for a colour. `effort` limits how many joins are tried."""
    _find_links(board, store, colour, effort)
    found = []
    for link in store.between[store.goal]:
        while link:
            words = store.carriers[link, : store.words].astype("<i8").tobytes()
            key = int(store.keys[link])
            found.append(Link(int.from_bytes(words, "little"), key if key >= 0 else None))
            link = store.next_between[link]
    return found
