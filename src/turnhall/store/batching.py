"""Answer many lookups with one query, as when every player returns after a restart."""

import asyncio
import time
from collections.abc import Callable, Mapping, Sequence
from contextvars import Context
from typing import Generic, TypeVar

from sqlalchemy import Connection

from turnhall.limits.budgets import paying
from turnhall.store.database import Database

Key = TypeVar("Key")
Value = TypeVar("Value")

_GATHERING_SECONDS = 0.01
# What each lookup pays, so that the first of a batch does not pay for the rest.
_LOOKUP_SECONDS = 0.0001


class BatchedLookup(Generic[Key, Value]):
    """Looks up keys together, since a trip to a reader's thread costs far more than one row.

    Nothing is cached: each key is read after it was asked for. A lone key is read at once.
    """

    def __init__(
        self, database: Database, query: Callable[[Connection, Sequence[Key]], Mapping[Key, Value]]
    ) -> None:
        self._database = database
        self._query = query
        self._waiting: list[tuple[Key, asyncio.Future[Value | None]]] = []
        self._tasks: set[asyncio.Task[None]] = set()

    async def get(self, key: Key) -> Value | None:
        """Look up one key. Raises as `Database.read` does."""
        loop = asyncio.get_running_loop()
        if pay := paying.get():
            pay(_LOOKUP_SECONDS)
        if not self._waiting:
            task = loop.create_task(self._read(), context=Context())
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
        answer: asyncio.Future[Value | None] = loop.create_future()
        self._waiting.append((key, answer))
        return await answer

    async def _read(self) -> None:
        # Gather for as long as each turn of the loop brings more.
        count, until = 0, time.monotonic() + _GATHERING_SECONDS
        while count < len(self._waiting) and time.monotonic() < until:
            count = len(self._waiting)
            await asyncio.sleep(0)
        batch, self._waiting = self._waiting, []
        try:
            found = await self._database.read(self._query, [key for key, _ in batch])
        except Exception as error:
            for _, answer in batch:
                if not answer.done():
                    answer.set_exception(error)
        else:
            for key, answer in batch:
                if not answer.done():
                    answer.set_result(found.get(key))
