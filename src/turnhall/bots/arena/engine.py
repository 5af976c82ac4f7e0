"""Run a GTP engine in a subprocess. It may crash, stall or print anything."""

import os
import signal
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from time import monotonic
from typing import IO

STARTING_SECONDS = 30.0
QUITTING_SECONDS = 1.0
# The most that it may print for one command.
MOST_BYTES = 1 << 20
_NAME_LENGTH = 30


class EngineFault(Exception):
    """The engine cannot go on with this match."""


class Refused(EngineFault):
    """The engine answered with `?`. It is still running."""


class GtpEngine:
    """A GTP engine's process.

    After any fault but a refusal it is ended, and `start` makes another.
    """

    def __init__(self, command: Sequence[str]) -> None:
        self._command = command
        self._child: _Child | None = None
        self._name = ""

    def start(self) -> str:
        """Start the engine unless it is running, and return the name that it gives itself."""
        if self._child and self._child.process.poll() is None:
            return self._name
        self._end()
        try:
            self._child = _Child(self._command)
        except OSError as error:
            raise EngineFault(f"It could not be run: {error.strerror}.") from None
        with suppress(Refused):
            self._name = " ".join(self.ask("name", STARTING_SECONDS).split())[:_NAME_LENGTH]
        return self._name

    def ask(self, command: str, seconds: float) -> str:
        """Send a command, and return the answer without its `=`. Earlier output is skipped."""
        assert self._child
        try:
            answer = self._child.exchange(command, seconds)
        except BaseException:
            self._end()
            raise
        text = answer[1:].strip()
        if answer.startswith("?"):
            raise Refused(f"It refused `{command}`: {text[:100]}")
        return text

    def close(self) -> None:
        if self._child:
            with suppress(EngineFault):
                self.ask("quit", QUITTING_SECONDS)
        if self._child:
            with suppress(subprocess.TimeoutExpired):
                self._child.process.wait(QUITTING_SECONDS)
        self._end()

    def _end(self) -> None:
        if self._child:
            self._child.kill()
            self._child = None


class _Child:
    """One run of the program. Threads read its pipes, since a read cannot time out on Windows."""

    def __init__(self, command: Sequence[str]) -> None:
        pipe = subprocess.PIPE
        # In a group of its own, so that ending it also ends whatever a wrapper script started.
        self.process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
        )
        self._lines: SimpleQueue[str | None] = SimpleQueue()
        self._printed = 0
        self._last_error_line: deque[str] = deque(maxlen=1)
        _in_thread(self._read_stdout, self.process.stdout)
        self._stderr_reader = _in_thread(self._read_stderr, self.process.stderr)

    def exchange(self, command: str, seconds: float) -> str:
        assert self.process.stdin
        deadline, self._printed = monotonic() + seconds, 0
        with suppress(OSError):  # If it has exited, the end of its output will show that.
            self.process.stdin.write(f"{command}\n".encode())
            self.process.stdin.flush()
        answer: list[str] = []
        while True:
            try:
                line = self._lines.get(timeout=max(0, deadline - monotonic()))
            except Empty:
                raise EngineFault(f"It took over {seconds:.3g} s to answer `{command}`.") from None
            if line is None:
                raise EngineFault(self._why_silent(command))
            if answer and not line:
                return "\n".join(answer)
            if answer or (line[:1] in ("=", "?") and line[1:2] != line[:1]):
                answer.append(line)

    def kill(self) -> None:
        assert self.process.stdin
        with suppress(OSError):
            if sys.platform == "win32":
                self.process.kill()
            else:
                os.killpg(self.process.pid, signal.SIGKILL)
        with suppress(OSError):
            self.process.stdin.close()
        self.process.wait()

    def _why_silent(self, command: str) -> str:
        if self._printed > MOST_BYTES:
            return f"It printed over {MOST_BYTES >> 20} MB for `{command}`."
        self._stderr_reader.join(QUITTING_SECONDS)
        said = "".join(f" Its last words: {line[:200]}" for line in self._last_error_line.copy())
        return f"It ended without answering `{command}`.{said}"

    def _read_stdout(self, pipe: IO[bytes]) -> None:
        with pipe:
            while self._printed <= MOST_BYTES and (line := pipe.readline(MOST_BYTES)):
                self._printed += len(line)
                self._lines.put(line.decode("utf-8-sig", "replace").strip())
        self._lines.put(None)

    def _read_stderr(self, pipe: IO[bytes]) -> None:
        with pipe:
            while line := pipe.readline(MOST_BYTES):
                if text := line.decode(errors="replace").strip():
                    self._last_error_line.append(text)


def _in_thread(read: Callable[[IO[bytes]], None], pipe: IO[bytes] | None) -> threading.Thread:
    thread = threading.Thread(target=read, args=(pipe,), name="turnhall-gtp", daemon=True)
    thread.start()
    return thread
