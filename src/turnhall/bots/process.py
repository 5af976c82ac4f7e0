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
from turnhall.bots.compiling import Scratch
from turnhall.bots.frames import GREETING, Failure, Order, Retire, Started, receive, send
from turnhall.bots.job import Answer, Job
from turnhall.bots.tether import environment

# Starting Python and importing a bot's libraries is slow on a busy machine, and is not thinking.
LOADING_SECONDS = 60.0
GRACE_SECONDS = 3.0

Result: TypeAlias = Answer | Judgement | Failure
Report: TypeAlias = Callable[[Result], None]


def patience(seconds: float) -> float:
    """How long to wait for a bot that was given this long."""
    return 2 * seconds + GRACE_SECONDS


class Process:
    """Runs one job at a time. All but the last three methods belong to the loop's thread."""

    def __init__(self, niceness: int, scratch: Scratch) -> None:
        self._loop = asyncio.get_running_loop()
        self._jobs: SimpleQueue[Job | Retire | None] = SimpleQueue()
        self._report: Report | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._child: subprocess.Popen[bytes] | None = None
        self._stopped = False
        # Done once the process has ended and been reaped.
        self.gone: asyncio.Future[None] = self._loop.create_future()
        threading.Thread(
            target=self._serve, args=(niceness, scratch), name="turnhall-bots", daemon=True
        ).start()

    @property
    def busy(self) -> bool:
        return self._report is not None

    @property
    def alive(self) -> bool:
        return not self._stopped and (self._child is None or self._child.poll() is None)

    def run(self, job: Job, report: Report) -> None:
        self._report = report
        self._allow(LOADING_SECONDS * _leeway(job), "load")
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

    def _allow(self, seconds: float, task: str) -> None:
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

    def _serve(self, niceness: int, scratch: Scratch) -> None:
        try:
            child = self._child = _start(niceness, scratch)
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
                order = Order.pack(job)
            except Exception as error:
                self._post(self._answer, Failure(f"Its job could not be sent: {error}"))
                continue
            send(outgoing, order)
            greeted = greeted or any(line.endswith(GREETING) for line in incoming)
            while isinstance(message := receive(incoming), Started):
                self._post(self._allow, patience(job.seconds) * _leeway(job), "move")
            self._post(self._answer, message)

    def _post(self, callback: Callable[..., None], *args: object) -> None:
        with suppress(RuntimeError):  # The loop has closed, and nobody is waiting.
            self._loop.call_soon_threadsafe(callback, *args)


def _leeway(job: Job) -> int:
    """A judge runs at the lowest priority, so a busy machine can leave it waiting."""
    return 10 if job.judging else 1


def _start(niceness: int, scratch: Scratch) -> subprocess.Popen[bytes]:
    # -P: a `random.py` in the working folder must not hide Python's own.
    command = [sys.executable, "-P", "-m", "turnhall.bots.worker", str(niceness)]
    env = environment() | scratch.environment
    pipe = subprocess.PIPE
    # A group of its own keeps the terminal's Ctrl-C away. A session of its own would too, but
    # Linux shares the CPU out by session, which would undo the lower priority.
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | (
            subprocess.IDLE_PRIORITY_CLASS
            if niceness > 10
            else subprocess.BELOW_NORMAL_PRIORITY_CLASS
        )
        return subprocess.Popen(command, stdin=pipe, stdout=pipe, env=env, creationflags=flags)
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, env=env, process_group=0)
