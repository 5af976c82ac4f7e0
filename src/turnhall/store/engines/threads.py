"""Threads that each keep a connection, and run one job after another on it."""

import asyncio
import math
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import Any

from msgspec import Struct
from sqlalchemy import Connection, Engine
from sqlalchemy.exc import SQLAlchemyError

from turnhall.hall.storage.interface import Done
from turnhall.store.errors import NoAnswer

# A thread that waits for a database that has gone must not keep the process alive.
_STOP_SECONDS = 5


class _Job(Struct, eq=False):
    work: Callable[[Connection], Any]
    done: Done[Any]
    loop: asyncio.AbstractEventLoop
    # How long it has been running, as far as `look` has seen.
    seconds: float = -math.inf


class Threads:
    """Runs database jobs on threads. With one thread, they run in order.

    It is not an executor, because an executor's futures cost more than a move.
    """

    def __init__(self, engine: Engine, count: int, name: str, patience: float) -> None:
        self._engine = engine
        self._patience = patience
        self._jobs: SimpleQueue[_Job | None] = SimpleQueue()
        # In the order started. A job that has been given up on is not here, and never begins.
        self._unanswered: dict[_Job, None] = {}
        self._overdue: set[_Job] = set()
        self._threads = [
            threading.Thread(target=self._work, name=name, daemon=True) for _ in range(count)
        ]
        for thread in self._threads:
            thread.start()

    @property
    def are_stuck(self) -> bool:
        """Whether every thread is in a job that has taken too long."""
        return bool(self._overdue) and len(self._overdue) >= len(self._threads)

    def submit(self, work: Callable[[Connection], Any], done: Done[Any]) -> None:
        """Queue a job. `done` is called once, later and on this loop, with its result or error."""
        job = _Job(work, done, asyncio.get_running_loop())
        if self.are_stuck:
            job.loop.call_soon(done, NoAnswer(self._patience))
        else:
            self._unanswered[job] = None
            self._jobs.put(job)

    def look(self, seconds: float) -> None:
        """Add `seconds` to each job's age, and give up on those that hang.

        Ages are not read from a clock, so a pause of the whole process does not count.
        """
        for job in list(self._unanswered):
            job.seconds += seconds
            if job.seconds > self._patience:
                self._overdue.add(job)
        for job in list(self._unanswered):
            if self.are_stuck or job in self._overdue:
                del self._unanswered[job]
                job.loop.call_soon(job.done, NoAnswer(self._patience))

    def close(self) -> None:
        threads, self._threads = self._threads, []
        for _ in threads:
            self._jobs.put(None)
        for thread in threads:
            thread.join(_STOP_SECONDS / len(threads))
        self._engine.dispose()

    def _work(self) -> None:
        db: Connection | None = None
        while job := self._jobs.get():
            result = None
            if job in self._unanswered:
                job.seconds = 0
                try:
                    db = db or self._engine.connect()
                    result = job.work(db)
                except Exception as error:
                    result = error
                    if isinstance(error, SQLAlchemyError):
                        _discard(db)
                        db = None
            with suppress(RuntimeError):  # The loop has closed.
                job.loop.call_soon_threadsafe(self._finish, job, result)
            # Neither may outlive its turn while the thread waits.
            del job, result
        _discard(db)

    def _finish(self, job: _Job, result: object) -> None:
        self._overdue.discard(job)
        if job in self._unanswered:
            del self._unanswered[job]
            job.done(result)


def _discard(db: Connection | None) -> None:
    """Close a connection. After a commit fails, nothing else is sure to end its transaction."""
    if db is not None:
        with suppress(SQLAlchemyError):
            db.invalidate()
            db.close()
