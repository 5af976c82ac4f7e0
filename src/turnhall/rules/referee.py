"""The rules' only source of chance, and their only way to tell players what happened."""

from collections.abc import MutableSequence, Sequence
from hashlib import blake2b
from typing import Any, TypeAlias, TypeVar

import msgspec

from turnhall.rules.outcome import Seat

T = TypeVar("T")

# The seat that may hear it (None: everyone), and the event as JSON.
Event: TypeAlias = tuple[Seat | None, bytes]


class Referee:
    """Gives the rules random numbers and sends their events, for one entry of the log.

    Chance is a keyed hash of the seed and the entry's number, so a replay draws the same numbers
    and the rolls seen so far predict nothing. Stored matches depend on every bit of it.
    """

    __slots__ = ("_blocks", "_entry", "_seed", "_unused", "events", "forfeits")

    def __init__(self, seed: bytes, entry: int) -> None:
        self._seed = seed
        self._entry = entry
        self._blocks = 0
        self._unused = b""
        self.events: list[Event] = []
        self.forfeits: list[Seat] = []

    @property
    def used_chance(self) -> bool:
        return self._blocks > 0

    def below(self, n: int) -> int:
        """A whole number from 0 to `n - 1`, each as likely as the next."""
        if n < 1:
            raise ValueError(f"ref.below(n) needs n to be at least 1, not {n}")
        bits = (n - 1).bit_length()
        while True:
            number = int.from_bytes(self._take((bits + 7) // 8), "big") >> (-bits % 8)
            if number < n:
                return number

    def roll(self, count: int, sides: int = 6) -> list[int]:
        """Roll `count` dice, each from 1 to `sides`."""
        return [self.below(sides) + 1 for _ in range(count)]

    def shuffle(self, items: MutableSequence[Any]) -> None:
        """Put `items` in a random order, in place."""
        for last in range(len(items) - 1, 0, -1):
            other = self.below(last + 1)
            items[last], items[other] = items[other], items[last]

    def choice(self, items: Sequence[T]) -> T:
        """One of `items`."""
        if not items:
            raise ValueError("ref.choice(items) needs at least one item")
        return items[self.below(len(items))]

    def announce(self, event: object) -> None:
        """Tell every player and spectator that something happened."""
        self.events.append((None, msgspec.json.encode(event)))

    def whisper(self, seat: Seat, event: object) -> None:
        """Tell one seat that something happened."""
        if not isinstance(seat, int):  # None would tell everyone.
            raise TypeError(f"ref.whisper(seat, event) needs a seat, not {seat!r}")
        self.events.append((seat, msgspec.json.encode(event)))

    def forfeit(self, seat: Seat) -> None:
        """Place this seat's team last. The match ends unless two or more sides remain."""
        self.forfeits.append(seat)

    def _take(self, size: int) -> bytes:
        while len(self._unused) < size:
            where = self._entry.to_bytes(8, "big") + self._blocks.to_bytes(8, "big")
            self._unused += blake2b(where, key=self._seed).digest()
            self._blocks += 1
        taken, self._unused = self._unused[:size], self._unused[size:]
        return taken
