"""Measure a search by the work that it does, so that a busy machine gets the same answer."""

import sys
from time import thread_time

# Work that takes this many times the CPU time that it should is cut short.
_MOST_OVERRUN = 10
_SPARE_SECONDS = 1.0
_READINGS_BETWEEN_LOOKS = 16


class Meter:
    """A clock that starts at 0, and moves on by `step` seconds each time that it is read.

    A search reads it once for each step, so a deadline on it is a fixed number of steps.
    """

    def __init__(self, step: float, seconds: float) -> None:
        self.step = step
        self.readings = 0
        self.was_cut_short = False
        self._cpu_limit = thread_time() + _MOST_OVERRUN * seconds + _SPARE_SECONDS

    def __call__(self) -> float:
        self.readings += 1
        if not self.readings % _READINGS_BETWEEN_LOOKS and thread_time() > self._cpu_limit:
            self.was_cut_short = True
        return sys.float_info.max if self.was_cut_short else self.readings * self.step
