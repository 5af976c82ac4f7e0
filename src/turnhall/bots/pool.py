"""Run bots in other processes, so that nobody waits while they think."""

import asyncio
import logging
import os
import time
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

from msgspec.structs import replace

from turnhall.bots.bot import Judgement
from turnhall.bots.frames import Failure
from turnhall.bots.job import Answer, Job
from turnhall.bots.process import Process, Result
from turnhall.rules.match import Observation

# Jobs up to this long have workers of their own, so a realtime game never waits for a long think.
QUICK_SECONDS = 0.1
LEAST_SECONDS = 0.005
_HOMES_KEPT = 1024

Done: TypeAlias = Callable[[Any], None]

log = logging.getLogger("turnhall.bots")


class Pool:
    """A `Thinker`, and a judge, for the running event loop. Workers start when first needed.

    `workers` is how many long thinks may run at once. As many quick ones may run beside them,
    and half as many judgements.
    """

    def __init__(self, workers: int | None = None) -> None:
        if workers is None:
            workers = max(2, min((os.cpu_count() or 1) - 1, 8))
        if workers < 1:
            raise ValueError(f"A pool needs at least one worker, not {workers}.")
        self._quick = _Lane(workers, niceness=5)
        self._slow = _Lane(workers, niceness=10)
        self._judging = _Lane(max(1, workers // 2), niceness=19)

    def think(self, job: Job, done: Callable[[Answer | None], None]) -> None:
        """Return at once, and call `done` later, exactly once: with None if the bot failed."""
        (self._quick if job.seconds <= QUICK_SECONDS else self._slow).add(job, done)

    def judge(
        self,
        key: str,
        observation: Observation,
        seconds: float,
        done: Callable[[Judgement | None], None],
    ) -> Callable[[], None]:
        """Like `think`, at the lowest priority, and with its full time however long it waits.

        Gives a function that withdraws the job, after which `done` is not called.
        """
        job, wanted = Job(key, "strong", observation, seconds, judging=True), [done]

        def report(judgement: Judgement | None) -> None:
            if wanted:
                wanted.pop()(judgement)

        def withdraw() -> None:
            wanted.clear()
            self._judging.remove(job)

        self._judging.add(job, report)
        return withdraw

    async def close(self) -> None:
        """End every worker. No `done` is called from now on."""
        if endings := [*self._quick.close(), *self._slow.close(), *self._judging.close()]:
            await asyncio.wait(endings)


def allowance(seconds: float, waited: float, behind: float) -> float:
    """How long a job may think, with `behind` more jobs waiting for each worker.

    It shares what is left of twice its time with them, so any backlog clears in about that long.
    """
    return min(seconds, max(LEAST_SECONDS, (2 * seconds - waited) / (1 + behind)))


class _Lane:
    """A queue, and the workers that serve it."""

    def __init__(self, size: int, niceness: int) -> None:
        self._size = size
        self._niceness = niceness
        self._waiting: deque[tuple[Job, Done, float]] = deque()
        self._workers: list[Process] = []
        self._endings: set[asyncio.Future[None]] = set()
        # The worker that last ran each key, and so holds its bot.
        self._homes: dict[str, Process] = {}
        self._closed = False

    def add(self, job: Job, done: Done) -> None:
        if not self._closed:
            self._waiting.append((job, done, time.monotonic()))
            self._dispatch()

    def remove(self, job: Job) -> None:
        self._waiting = deque(waiting for waiting in self._waiting if waiting[0] is not job)

    def close(self) -> set[asyncio.Future[None]]:
        self._closed = True
        self._waiting.clear()
        for worker in self._workers:
            worker.stop()
        return self._endings

    def _dispatch(self) -> None:
        while self._waiting and (worker := self._free_worker(self._waiting[0][0].key)):
            job, done, since = self._waiting.popleft()
            if not job.judging:
                waited, behind = time.monotonic() - since, len(self._waiting) / self._size
                job = replace(job, seconds=allowance(job.seconds, waited, behind))
            self._homes.pop(job.key, None)
            self._homes[job.key] = worker
            if len(self._homes) > _HOMES_KEPT:
                del self._homes[next(iter(self._homes))]
            worker.run(job, partial(self._report, job, done, worker))

    def _free_worker(self, key: str) -> Process | None:
        for worker in [worker for worker in self._workers if not (worker.busy or worker.alive)]:
            log.warning("A bot's process ended while it was idle, and is being replaced.")
            worker.stop()
            self._workers.remove(worker)
        if idle := [worker for worker in self._workers if not worker.busy]:
            home = self._homes.get(key)
            return home if home in idle else idle[0]
        if len(self._workers) == self._size:
            return None
        worker = Process(self._niceness)
        self._workers.append(worker)
        self._endings.add(worker.gone)
        worker.gone.add_done_callback(self._endings.discard)
        return worker

    def _report(self, job: Job, done: Done, worker: Process, answer: Result) -> None:
        if isinstance(answer, Failure):
            game = job.observation.game.name
            log.error("The %s bot of %s failed at %s. %s", job.level, game, job.key, answer.reason)
            if not worker.alive:
                worker.stop()
                self._workers.remove(worker)
        self._dispatch()
        done(None if isinstance(answer, Failure) else answer)
