"""Notice overload, so that new matches are refused before running ones suffer."""

import asyncio
import logging
import time

from turnhall.server.site import Site

_SAMPLE_SECONDS = 0.1
# How long the averages remember.
_MEMORY_SECONDS = 3.0
# The event loop's share of a core, and how late it is, at which new matches stop.
BUSY = 0.9
LATE_SECONDS = 0.25

log = logging.getLogger(__name__)


class LoadMeter:
    def __init__(self) -> None:
        self.busy = self.late = 0.0
        self.is_overloaded = False

    def sample(self, seconds: float, cpu_seconds: float) -> None:
        """Add one sample: the time since the last, and the CPU time that the loop used in it."""
        # One long stall is not overload.
        weight = min(seconds, 3 * _SAMPLE_SECONDS) / _MEMORY_SECONDS
        self.busy += weight * (cpu_seconds / seconds - self.busy)
        self.late += weight * (min(seconds - _SAMPLE_SECONDS, 1.0) - self.late)
        # A margin keeps it from flapping.
        margin = 0.8 if self.is_overloaded else 1.0
        self.is_overloaded = self.busy > margin * BUSY or self.late > margin * LATE_SECONDS


async def watch_for_overload(site: Site) -> None:
    meter = LoadMeter()
    while True:
        started, cpu = time.monotonic(), time.thread_time()
        await asyncio.sleep(_SAMPLE_SECONDS)
        seconds = max(time.monotonic() - started, _SAMPLE_SECONDS)
        meter.sample(seconds, time.thread_time() - cpu)
        site.metrics.loop_delay.observe(seconds - _SAMPLE_SECONDS)
        if site.limits.enabled and meter.is_overloaded != site.limits.is_overloaded:
            site.limits.is_overloaded = meter.is_overloaded
            verdict = "refused: the server is overloaded" if meter.is_overloaded else "taken again"
            log.warning("New matches are %s.", verdict)
