"""Judge a Hex position by filling the board at random, hundreds of times at once.

A full board always has exactly one winner, so the order of the moves does not matter. Each cell
holds one big integer, whose bit `n` says who owns that cell in playout `n`. One `&` or `|` then
serves every playout.
"""

import random
from collections.abc import Sequence
from functools import cache
from time import perf_counter
from typing import TypeAlias

from turnhall import Seat
from turnhall.bots import Candidate
from turnhall.games.hex.rules import sides

Cells: TypeAlias = Sequence[Seat | None]

# In order round a cell, so that each step's end touches the next one's.
RING = (-1, 0), (-1, 1), (0, 1), (1, 0), (1, -1), (0, -1)


@cache
def rings(size: int) -> list[tuple[int, ...]]:
    """Each cell's six neighbours. The top, bottom, left and right sides follow the last cell."""
    top, bottom, left, right = range(size * size, size * size + 4)
    padded = [
        [top] * (size + 2),
        *([left, *range(row * size, (row + 1) * size), right] for row in range(size)),
        [bottom] * (size + 2),
    ]
    span = range(1, size + 1)
    return [tuple([padded[row + r][col + c] for r, c in RING]) for row in span for col in span]


def bridges(size: int, cells: Cells) -> list[tuple[int, int]]:
    """Pairs of empty cells that both touch two stones of one colour, or a stone and its side."""
    owners = [*cells, 0, 0, 1, 1]
    ring_of = rings(size)
    pairs = []
    for cell, owner in enumerate(cells):
        if owner is not None:
            ring = ring_of[cell]
            for way in range(6):
                one, other = ring[way - 1], ring[way]
                empty = owners[one] is None and owners[other] is None
                if empty and owners[beyond := ring_of[one][way]] == owner and beyond > cell:
                    pairs.append((one, other))
    return pairs


def fill(size: int, cells: Cells, count: int, source: random.Random, *, careful: bool) -> list[int]:
    """For each cell, the playouts in which seat 0 owns it."""
    every, bits = (1 << count) - 1, source.getrandbits
    owned = [bits(count) if owner is None else 0 if owner else every for owner in cells]
    if careful:
        # A careful player answers a stone in one half of a bridge with the other half. Now and
        # then it is forgotten, so a solid chain is worth a little more and wins get finished.
        pairs = bridges(size, cells)
        source.shuffle(pairs)
        for one, other in pairs:
            forgotten = bits(count) & bits(count) & bits(count) & bits(count)
            owned[other] = owned[one] ^ every ^ (forgotten & bits(count))
    return owned


def joined(size: int, owned: list[int], count: int, deadline: float) -> int:
    """The playouts in which seat 0 joins top to bottom.

    If the deadline passes, it returns only those found so far.
    """
    reached = [0] * len(owned) + [(1 << count) - 1, 0, 0, 0]
    ring_of = rings(size)
    sweep = [(cell, mine, *ring_of[cell]) for cell, mine in enumerate(owned) if mine]
    while True:
        before = reached.copy()
        for cell, mine, a, b, c, d, e, f in sweep:
            reached[cell] = mine & (
                reached[a] | reached[b] | reached[c] | reached[d] | reached[e] | reached[f]
            )
        if reached == before or perf_counter() > deadline:
            break
        sweep.reverse()
    won = 0
    for cell in range(len(owned) - size, len(owned)):
        won |= reached[cell]
    return won


def winning_cells(size: int, cells: Cells, seat: Seat) -> list[int]:
    """The empty cells that would join the seat's sides at once."""
    ring_of, end = rings(size), len(cells)

    def touching(chain: list[int]) -> set[int]:
        """The cells next to a side, or to the seat's stones that are joined to it."""
        found = set(chain)
        for cell in chain:
            if cell < end and cells[cell] == seat:
                chain += (new := [other for other in ring_of[cell] if other not in found])
                found.update(new)
        return found

    near, far = (touching(list(side)) for side in sides(size)[seat])
    return [cell for cell in near & far if cell < end and cells[cell] is None]


def weigh(
    size: int, cells: Cells, seat: Seat, owned: list[int], count: int, deadline: float
) -> list[Candidate]:
    """Rank the empty cells, best first. A cell matters if whoever owns it tends to win."""
    won = joined(size, owned, count, deadline)
    share = won.bit_count() / count
    # Twice the covariance of owning a cell and winning: what a stone there gives either seat.
    gains = [
        (2 * ((mine & won).bit_count() - mine.bit_count() * share) / count, cell)
        for cell, mine in enumerate(owned)
        if cells[cell] is None
    ]
    gains.sort(reverse=True)
    # Half of the best gain goes again with the opponent's reply.
    base = (1 - share if seat else share) - gains[0][0] / 2
    scale = sum(max(gain, 1e-6) ** 2 for gain, _ in gains)
    return [
        Candidate(cell, min(max(base + gain, 0.01), 0.99), max(gain, 1e-6) ** 2 / scale)
        for gain, cell in gains
    ]
