"""Cap the bytes that all connections together keep in memory: unsent, half received or waiting."""

from typing import Protocol

MOST_BYTES = 16 << 20
# Up to this much is part of what any connection costs.
FREE_BYTES = 8 << 10


class Holder(Protocol):
    def held(self) -> int:
        """The bytes that it keeps just now."""

    def drop(self) -> None:
        """End the connection at once, and free its bytes."""


class Buffers:
    """Counts what connections hold, and past the cap drops those that hold the most.

    A healthy client holds almost nothing.
    """

    def __init__(self) -> None:
        self._sizes: dict[Holder, int] = {}
        self._total = 0

    def note(self, holder: Holder) -> None:
        """Count a holder's bytes again. Call this when they may have grown."""
        self._measure(holder)
        if self._total > MOST_BYTES:
            for each in list(self._sizes):
                self._measure(each)
            for each in sorted(self._sizes, key=self._sizes.__getitem__, reverse=True):
                # With room to spare, so that the next byte does not start this again.
                if self._total <= MOST_BYTES * 0.8:
                    break
                self.forget(each)
                each.drop()

    def forget(self, holder: Holder) -> None:
        self._total -= self._sizes.pop(holder, 0)

    def _measure(self, holder: Holder) -> None:
        self.forget(holder)
        if (size := holder.held()) > FREE_BYTES:
            self._sizes[holder] = size
            self._total += size


# Memory is the process's, and uvicorn's protocols know of no site.
buffers = Buffers()
