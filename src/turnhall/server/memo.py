"""Share the results of work among all who ask for them at about the same time."""

import asyncio
import contextvars
from collections.abc import Callable, Coroutine, Hashable
from typing import Any, TypeVar

T = TypeVar("T")


class Memo:
    def __init__(self) -> None:
        self._tasks: dict[Hashable, asyncio.Task[Any]] = {}

    async def get(
        self, key: Hashable, seconds: float, make: Callable[[], Coroutine[Any, Any, T]]
    ) -> T:
        """Return what `make` gives, and keep it for so many seconds. A failure is not kept."""
        task = self._tasks.get(key)
        if task is None:
            # In a context of its own, so that the first to ask does not pay for everyone.
            task = self._tasks[key] = asyncio.create_task(make(), context=contextvars.Context())
            task.add_done_callback(lambda done: self._expire(key, done, seconds))
        result: T = await asyncio.shield(task)
        return result

    def _expire(self, key: Hashable, task: asyncio.Task[Any], seconds: float) -> None:
        if task.cancelled() or task.exception():
            del self._tasks[key]
        else:
            task.get_loop().call_later(seconds, self._tasks.pop, key)
