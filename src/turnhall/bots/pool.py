"""Run bots in other processes, so that nobody waits while they think."""

import asyncio
import logging
import time
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

from msgspec.structs import replace

from turnhall import machine
from turnhall.bots.bot import LADDER, Judgement
from turnhall.bots.compiling import TempFolders
from turnhall.bots.fair_queue import FairQueue
from turnhall.bots.job import Answer, Job
from turnhall.bots.messages import Failure
from turnhall.bots.process import Process, Result
from turnhall.rules.match import Observation

# Jobs up to this long have workers of their own, so a realtime game never waits for a long think.
QUICK_SECONDS = 0.1
LEAST_SECONDS = 0.005
IDLE_SECONDS = 60.0
_KEYS_KEPT = 1024

_MOST_BY_DEFAULT = 8
# In MiB, from benchmarks/small_machine.py. The server's share includes the libraries that all
# workers map, and room for its players.
_SERVER_MEMORY, _THINKER_MEMORY, _QUICK_MEMORY = 256, 160, 30

Done: TypeAlias = Callable[[Any], None]

log = logging.getLogger("turnhall.bots")


class Pool:
    """Runs bots' moves and judgements in worker processes, for the running event loop.

    Workers start when they are needed, and exit when idle. `workers` is how many long jobs may run
    at once. As many quick ones may run beside them, and half as many judgements.
    """

    def __init__(self, workers: int | None = None, judging_niceness: int = 19) -> None:
        workers = read_workers(workers)
        self._temp_folders = temp = TempFolders()
        self._quick = _Lane(workers, temp, niceness=5)
        self._slow = _Lane(workers, temp, niceness=10)
        self._judging = _Lane(_judges(workers), temp, judging_niceness)

    def think(self, job: Job, done: Callable[[Answer | None], None]) -> None:
        """Queue a job and return. Call `done` later, exactly once, with None if the bot failed."""
        # An upper level may load an engine, which takes a second and most of a worker's memory.
        is_light = (
            LADDER.index(job.level) <= LADDER.index("medium") or job.observation.game.tick_seconds
        )
        (self._quick if is_light and job.seconds <= QUICK_SECONDS else self._slow).add(job, done)

    def judge(
        self,
        key: str,
        observation: Observation,
        seconds: float,
        done: Callable[[Judgement | None], None],
        owner: str = "",
        late: Callable[[Judgement], object] = lambda _: None,
    ) -> Callable[[], None]:
        """Queue a judgement, at the lowest priority. It gets its full time however long it waits.

        Returns a function that withdraws the job, after which `done` is not called. If the job had
        begun by then, `late` gets its judgement.
        """
        job, wanted = Job(key, "strong", observation, seconds, judging=True, owner=owner), [done]

        def report(judgement: Judgement | None) -> None:
            if wanted:
                wanted.pop()(judgement)
            elif judgement:
                late(judgement)

        def withdraw() -> None:
            wanted.clear()
            self._judging.remove(job)

        self._judging.add(job, report)
        return withdraw

    async def close(self) -> None:
        """End every worker. No `done` is called from now on."""
        if endings := [*self._quick.close(), *self._slow.close(), *self._judging.close()]:
            await asyncio.wait(endings)
        self._temp_folders.remove()


def read_workers(given: int | None) -> int:
    """The number of workers: as given, or what the cores and memory allow. Raises `ValueError`."""
    if given is not None:
        if type(given) is not int or given < 1:
            raise ValueError(f"A pool needs at least one worker, as a whole number, not {given!r}.")
        return given
    cores, spare = machine.cores(), machine.memory() / 2**20 - _SERVER_MEMORY
    # One core is left for the tables, unless that would leave only one for the bots.
    workers = min(cores if cores <= 2 else cores - 1, _MOST_BY_DEFAULT)
    while workers > 1 and _memory_for(workers) > spare:
        workers -= 1
    return workers


def _memory_for(workers: int) -> int:
    return (workers + _judges(workers)) * _THINKER_MEMORY + workers * _QUICK_MEMORY


def _judges(workers: int) -> int:
    return max(1, workers // 2)


def thinking_time(seconds: float, waited: float, behind: float) -> float:
    """How long a job may think, with `behind` more jobs waiting for each worker.

    It shares what is left of twice its time with them, so any backlog clears in about that long.
    """
    return min(seconds, max(LEAST_SECONDS, (2 * seconds - waited) / (1 + behind)))


class _Lane:
    """A queue, and the workers that serve it."""

    def __init__(self, size: int, temp: TempFolders, niceness: int) -> None:
        self._temp_folders = temp
        self._size = size
        self._niceness = niceness
        self._waiting: FairQueue[tuple[Job, Done, float]] = FairQueue()
        self._workers: list[Process] = []
        # Every process that has not ended, including those that are exiting.
        self._started: set[Process] = set()
        self._idle_timers: dict[Process, asyncio.TimerHandle] = {}
        # The worker that last ran each key, and so holds its bot.
        self._last_workers: dict[str, Process] = {}
        self._closed = False

    def add(self, job: Job, done: Done) -> None:
        if not self._closed:
            self._waiting.add(job.owner, (job, done, time.monotonic()))
            self._dispatch()

    def remove(self, job: Job) -> None:
        self._waiting.remove(job.owner, lambda waiting: waiting[0] is job)

    def close(self) -> set[asyncio.Future[None]]:
        self._closed = True
        self._waiting.clear()
        for worker in self._started:
            self._cancel_retirement(worker)
            worker.stop()
        return {worker.gone for worker in self._started}

    def _dispatch(self) -> None:
        while self._waiting and (worker := self._free_worker(self._waiting.peek()[0].key)):
            job, done, since = self._waiting.take()
            self._cancel_retirement(worker)
            if not job.judging:
                waited = time.monotonic() - since
                behind = self._waiting.rivals(job.owner) / self._size
                job = replace(job, seconds=thinking_time(job.seconds, waited, behind))
            self._last_workers.pop(job.key, None)
            self._last_workers[job.key] = worker
            if len(self._last_workers) > _KEYS_KEPT:
                del self._last_workers[next(iter(self._last_workers))]
            worker.run(job, partial(self._report, job, done, worker))

    def _free_worker(self, key: str) -> Process | None:
        for worker in [worker for worker in self._workers if not (worker.busy or worker.alive)]:
            log.warning("A bot's process ended while it was idle, and is being replaced.")
            self._drop(worker)
        if idle := [worker for worker in self._workers if not worker.busy]:
            last = self._last_workers.get(key)
            return last if last in idle else idle[0]
        if len(self._workers) == self._size:
            return None
        worker = Process(self._niceness, self._temp_folders)
        self._workers.append(worker)
        self._started.add(worker)
        worker.gone.add_done_callback(lambda _: self._started.discard(worker))
        return worker

    def _report(self, job: Job, done: Done, worker: Process, answer: Result) -> None:
        if isinstance(answer, Failure):
            game = job.observation.game.name
            log.error("The %s bot of %s failed at %s. %s", job.level, game, job.key, answer.reason)
        if worker.alive:
            loop = asyncio.get_running_loop()
            self._idle_timers[worker] = loop.call_later(IDLE_SECONDS, self._retire, worker)
        else:
            self._drop(worker)
        self._waiting.send_back(job.owner)
        self._dispatch()
        done(None if isinstance(answer, Failure) else answer)

    def _retire(self, worker: Process) -> None:
        del self._idle_timers[worker]
        self._workers.remove(worker)
        worker.retire()

    def _cancel_retirement(self, worker: Process) -> None:
        if timer := self._idle_timers.pop(worker, None):
            timer.cancel()

    def _drop(self, worker: Process) -> None:
        self._cancel_retirement(worker)
        self._workers.remove(worker)
        worker.stop()
