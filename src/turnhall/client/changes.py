"""Waiting for something to change."""

import asyncio
from collections.abc import Callable

from turnhall.client.refusal import Refusal


class Changes:
    """Wakes its waiters at each change. Once it has ended, they get the reason as an error."""

    def __init__(self) -> None:
        self.count = 0
        self.ending: Refusal | None = None
        self._next = asyncio.Event()

    def announce(self) -> None:
        self.count += 1
        self._next.set()
        self._next = asyncio.Event()

    def end(self, reason: Refusal) -> None:
        self.ending = self.ending or reason
        self._next.set()

    async def until(self, condition: Callable[[], object]) -> None:
        while not condition():
            if self.ending:
                raise Refusal(self.ending.code, self.ending.message)
            await self._next.wait()

    async def after(self, count: int) -> int:
        await self.until(lambda: self.count != count)
        return self.count
