"""The pool's end of one worker process.

A thread of its own starts the process and waits on its pipes. The event loop never blocks, and
any loop will do: on Windows, only one kind of loop can run subprocesses itself.
"""

import asyncio
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, TypeAlias

from turnhall.bots.bot import Judgement
from turnhall.bots.compiling import TempFolders
from turnhall.bots.job import Answer, Job
from turnhall.bots.messages import GREETING, Failure, PackedJob, Retire, Started, receive, send
from turnhall.bots.tether import environment

# Starting Python and importing a bot's libraries is slow on a busy machine, and is not thinking.
LOADING_SECONDS = 60.0
GRACE_SECONDS = 3.0

Result: TypeAlias = Answer | Judgement | Failure
Report: TypeAlias = Callable[[Result], None]


def timeout_for(seconds: float) -> float:
    """How long to wait for a bot that was given `seconds` to think."""
    return 2 * seconds + GRACE_SECONDS


class Process:
    """One worker process, which runs one job at a time.

    `_serve`, `_converse` and `_post` run in its own thread, and the other methods in the event
    loop's.
    """

    def __init__(self, niceness: int, temp: TempFolders) -> None:
        self._loop = asyncio.get_running_loop()
        self._jobs: SimpleQueue[Job | Retire | None] = SimpleQueue()
        self._report: Report | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._child: subprocess.Popen[bytes] | None = None
        self._stopped = False
        # Done once the process has ended and been reaped.
        self.gone: asyncio.Future[None] = self._loop.create_future()
        threading.Thread(
            target=self._serve, args=(niceness, temp), name="turnhall-bots", daemon=True
        ).start()

    @property
    def busy(self) -> bool:
        return self._report is not None

    @property
    def alive(self) -> bool:
        return not self._stopped and (self._child is None or self._child.poll() is None)

    def run(self, job: Job, report: Report) -> None:
        self._report = report
        self._set_timeout(LOADING_SECONDS * _timeout_factor(job), "load")
        self._jobs.put(job)

    def retire(self) -> None:
        """Let an idle process exit, once any compiler that it started has finished."""
        self._jobs.put(Retire())

    def stop(self) -> None:
        """Kill the process. A job that it was running is never reported."""
        self._stopped = True
        self._finish()
        self._jobs.put(None)
        if self._child:
            self._child.kill()

    def _set_timeout(self, seconds: float, task: str) -> None:
        if self._timer:
            self._timer.cancel()
        if self.busy:
            reason = f"It took over {seconds:.3g} s to {task}, so its process was ended."
            self._timer = self._loop.call_later(seconds, self._fail, reason)

    def _answer(self, answer: Result) -> None:
        if report := self._finish():
            report(answer)

    def _fail(self, reason: str) -> None:
        report = self._finish()
        self.stop()
        if report:
            report(Failure(reason))

    def _finish(self) -> Report | None:
        if self._timer:
            self._timer.cancel()
        report, self._report = self._report, None
        return report

    def _ended(self, reason: str) -> None:
        self.gone.set_result(None)
        self._fail(reason)

    def _serve(self, niceness: int, temp: TempFolders) -> None:
        try:
            child = self._child = _start(niceness, temp)
        except OSError as error:
            self._post(self._ended, f"Its process could not start: {error}")
            return
        try:
            with suppress(EOFError, OSError), child:
                assert child.stdin
                assert child.stdout
                try:
                    self._converse(child.stdin, child.stdout)
                finally:
                    child.kill()
        finally:
            self._post(self._ended, f"Its process ended with status {child.wait()}.")

    def _converse(self, outgoing: IO[bytes], incoming: IO[bytes]) -> None:
        greeted = False
        while (job := self._jobs.get()) and not self._stopped:
            if isinstance(job, Retire):
                send(outgoing, job)
                incoming.read()
                return
            try:
                order = PackedJob.pack(job)
            except Exception as error:
                self._post(self._answer, Failure(f"Its job could not be sent: {error}"))
                continue
            send(outgoing, order)
            greeted = greeted or any(line.endswith(GREETING) for line in incoming)
            while isinstance(message := receive(incoming), Started):
                self._post(
                    self._set_timeout, timeout_for(job.seconds) * _timeout_factor(job), "move"
                )
            self._post(self._answer, message)

    def _post(self, callback: Callable[..., None], *args: object) -> None:
        with suppress(RuntimeError):  # The loop has closed, and nobody is waiting.
            self._loop.call_soon_threadsafe(callback, *args)


def _timeout_factor(job: Job) -> int:
    """Judgements get longer timeouts, because a busy machine runs their low priority last."""
    return 10 if job.judging else 1


def _start(niceness: int, temp: TempFolders) -> subprocess.Popen[bytes]:
    # -P: a `random.py` in the working folder must not hide Python's own.
    command = [sys.executable, "-P", "-m", "turnhall.bots.worker", str(niceness)]
    env = environment() | temp.environment
    pipe = subprocess.PIPE
    # A process group of its own keeps the terminal's Ctrl-C away. `start_new_session` would too,
    # but Linux would then give the worker an equal share of the CPU despite its lower priority.
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | (
            subprocess.IDLE_PRIORITY_CLASS
            if niceness > 10
            else subprocess.BELOW_NORMAL_PRIORITY_CLASS
        )
        return subprocess.Popen(command, stdin=pipe, stdout=pipe, env=env, creationflags=flags)
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, env=env, process_group=0)
