"""Number a game's moves, and give each part of its views a column.

The types alone cannot give these. So they are learnt from the same seeded matches every time, with
room left for what those matches never met.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from random import Random
from typing import Any, NamedTuple
from zlib import crc32

import msgspec
import numpy as np
from numpy.typing import NDArray

from turnhall.rules.entry import Entry
from turnhall.rules.match import SEED_BYTES
from turnhall.rules.position import Position
from turnhall.rules.rulebook import Rulebook
from turnhall.rules.self_play import after_pause, seated

LARGEST = float(np.finfo(np.float32).max)

_MATCHES = 40
_ENTRIES = 2000
_ENTRIES_A_MATCH = 1000
_MOST_COLUMNS = 8192
_SHARED_COLUMNS = 64


class Layout(NamedTuple):
    # As JSON, with numbers first and in order.
    moves: list[bytes]
    most_at_once: int
    columns: dict[str, int]

    def __deepcopy__(self, memo: object) -> "Layout":
        return self  # It never changes, and may be large.

    def encode(self, view: Any) -> NDArray[np.float32]:
        """Turn a view into a row of numbers.

        A fact with no column of its own is added to one of the shared columns at the end, picked by
        its hash.
        """
        row = np.zeros(len(self.columns) + _SHARED_COLUMNS)
        for name, value in _facts(view):
            column = self.columns.get(name)
            row[-1 - crc32(name.encode()) % _SHARED_COLUMNS if column is None else column] += value
        return row.clip(-LARGEST, LARGEST).astype(np.float32)


@cache
def layout(rules: Rulebook, options: bytes, seats: int) -> Layout:
    moves: set[bytes] = set()
    facts: Counter[str] = Counter()
    most = 0
    for position, seat in _turns(rules, options, seats):
        listed = position.listed(seat)
        moves.update(map(bytes, listed))
        most = max(most, len(listed))
        facts.update(name for name, _ in _facts(msgspec.json.decode(position.view(seat))))
    names = sorted(sorted(facts), key=facts.__getitem__, reverse=True)[:_MOST_COLUMNS]
    columns = {name: column for column, name in enumerate(sorted(names))}
    ordered = sorted(moves, key=lambda move: (_order(msgspec.json.decode(move)), move))
    return Layout(ordered, most, columns)


def _turns(rules: Rulebook, options: bytes, seats: int) -> Iterator[tuple[Position, int]]:
    random, left = Random(0), _ENTRIES
    chosen = rules.read_options(msgspec.json.decode(options))
    for _ in range(_MATCHES):
        start = Position.start(rules, chosen, seats, random.randbytes(SEED_BYTES))
        position = after_pause(seated(start))
        yield from ((position, seat) for seat in range(seats))
        while left and position.movers() and position.length < _ENTRIES_A_MATCH:
            left -= 1
            seat = random.choice(position.movers())
            yield position, seat
            move = random.choice(position.listed(seat))
            position = after_pause(position.after(Entry("move", seat, move)))
        yield position, 0


def _facts(value: Any, path: str = "") -> Iterator[tuple[str, float]]:
    """Flatten a view into (name, number) pairs.

    A number gives itself, and a 1 for being there. A string gives a 1, and a list gives its length.
    """
    steps: Iterable[tuple[Any, Any]] = ()
    if isinstance(value, dict):
        steps = value.items()
    elif isinstance(value, list):
        steps = enumerate(value)
        yield f"{path}#", len(value)
    elif isinstance(value, str):
        yield f"{path}={value}", 1
    elif value is not None:
        yield f"{path}?", 1
        yield path, max(-LARGEST, min(value, LARGEST))
    for step, part in steps:
        yield from _facts(part, f"{path}/{step}")


def _order(move: Any) -> tuple[int, Any]:
    if isinstance(move, int | float):
        return 0, move
    if isinstance(move, list | dict):
        return 2, [_order(part) for part in (move.values() if isinstance(move, dict) else move)]
    return 1, repr(move)
