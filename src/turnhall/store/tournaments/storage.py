"""The director's storage, kept in a database."""

import asyncio
from collections.abc import Coroutine
from contextvars import Context
from typing import Any, TypeVar

from turnhall.hall.storage.interface import Done
from turnhall.store.database import Database
from turnhall.store.tournaments import reading, writing
from turnhall.tournaments.interface import Survey
from turnhall.tournaments.live import LiveTournament
from turnhall.tournaments.rows import Change, People

T = TypeVar("T")


class DatabaseTournaments:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._jobs: set[asyncio.Task[Any]] = set()

    def survey(self, now: float, done: Done[Survey]) -> None:
        # Not by `read`, which would log an outage every second.
        self._database.start_read(lambda db: reading.survey(db, now), done)

    def load(self, tournament: str, done: Done[LiveTournament | None]) -> None:
        self._start(self._database.read(reading.load, tournament), done)

    def people(self, tournament: str, done: Done[People]) -> None:
        self._start(self._database.read(reading.people, tournament), done)

    def save(self, change: Change, done: Done[None]) -> None:
        self._start(self._database.write_at_once(writing.save, change), done)

    def close(self) -> None:
        for job in self._jobs:
            job.cancel()

    def _start(self, work: Coroutine[Any, Any, T], done: Done[T]) -> None:
        def finished(job: asyncio.Task[T]) -> None:
            self._jobs.discard(job)
            if not job.cancelled():
                error = job.exception()
                done(error if isinstance(error, Exception) else job.result())

        # In a context of its own, or all that follows from it is billed to whoever asked first.
        job = asyncio.create_task(work, context=Context())
        job.add_done_callback(finished, context=Context())
        self._jobs.add(job)
