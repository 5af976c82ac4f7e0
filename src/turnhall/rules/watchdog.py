"""Stop a call into the rules that uses too much CPU, so that one loop cannot block every table.

A thread checks each calling thread a few times a second, and raises `Overrun` inside one that is
stuck. Unlike a signal this works on any thread and on Windows, and a call pays only for two
assignments. It cannot interrupt a single long call into C.
"""

import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar, TypeVarTuple

CPU_SECONDS = 1.0
_CHECK_SECONDS = 0.1

T = TypeVar("T")
Args = TypeVarTuple("Args")


class Overrun(BaseException):
    """A call into the rules took too long.

    It is not an `Exception`, so that the rules' own `except` clauses let it through.
    """

    def __str__(self) -> str:
        return f"the rules ran for over {CPU_SECONDS:g} s of CPU in one call"


class _Withdrawn(BaseException):
    """Replaces an `Overrun` that has not been delivered yet."""


class _CallTimer:
    """Times one thread's current call into the rules."""

    def __init__(self) -> None:
        self.thread = threading.current_thread()
        self.ident = threading.get_ident()
        self.call: object = None
        self.interrupted = False
        self._lock = threading.Lock()
        self._cpu = _cpu_clock(self.ident)
        self._noticed: object = None
        self._noticed_at = 0.0

    def check(self) -> None:
        call = self.call
        if call is None or call is not self._noticed:
            self._noticed, self._noticed_at = call, self._cpu()
        elif self._cpu() - self._noticed_at > CPU_SECONDS:
            with self._lock:
                self.interrupted = True
                if self.call is call:
                    _raise_in(self.ident, Overrun)

    def release(self) -> None:
        """Withdraw an `Overrun` that was raised just as the call ended.

        It is replaced and not cleared: after that, Python 3.11 hangs under any profiler.
        """
        with self._lock, suppress(_Withdrawn):
            self.interrupted = False
            _raise_in(self.ident, _Withdrawn)
            while True:
                time.sleep(0)


_timers: list[_CallTimer] = []
_local = threading.local()
_starting = threading.Lock()


def watched(function: Callable[[*Args], T], *args: *Args) -> T:
    """Call `function`, raising `Overrun` from inside it if it takes too long."""
    timer: _CallTimer = getattr(_local, "timer", None) or _add_timer()
    outer = timer.call
    try:
        timer.call = outer or object()
        return function(*args)
    finally:
        timer.call = outer
        if timer.interrupted:
            timer.release()


def _add_timer() -> _CallTimer:
    timer = _local.timer = _CallTimer()
    with _starting:
        if not _timers:
            threading.Thread(target=_check_timers, name="turnhall-watchdog", daemon=True).start()
        _timers.append(timer)
    return timer


def _check_timers() -> None:
    while True:
        time.sleep(_CHECK_SECONDS)
        with _starting:
            _timers[:] = [timer for timer in _timers if timer.thread.is_alive()]
            if not _timers:
                return
            for timer in _timers:
                try:
                    timer.check()
                except OSError:  # The thread has just ended, and its clock with it.
                    continue


def _cpu_clock(ident: int) -> Callable[[], float]:
    if not hasattr(time, "pthread_getcpuclockid"):
        return time.process_time
    clock = time.pthread_getcpuclockid(ident)
    return lambda: time.clock_gettime(clock)


def _raise_in(ident: int, error: type[BaseException]) -> None:
    import ctypes  # Slow to import, and almost never needed.

    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(ident), ctypes.py_object(error))


def _forget_after_fork() -> None:
    global _local, _starting
    _local, _starting = threading.local(), threading.Lock()
    _timers.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_after_fork)
