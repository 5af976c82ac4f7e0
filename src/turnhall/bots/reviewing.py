"""Get a review's judgement from a bot, in a worker that a busy machine runs last."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic, process_time

from msgspec.structs import replace

from turnhall.bots.bot import Bot, Judgement
from turnhall.rules.match import Observation

# A bot that goes by the clock was cut short if it got less than this share of its time.
_FAIR_SHARE = 0.7
PULSE_SECONDS = 10.0
_MOST_PULSES = 60
# A job is making progress if it uses this much CPU time between pulses.
_PROGRESS_SECONDS = 0.005


def review(bot: Bot, observation: Observation, seconds: float) -> Judgement:
    """The bot's `review`, unless it has only a `judge` of its own, which goes by the clock."""
    nearest = next(vars(each) for each in type(bot).__mro__ if {"judge", "review"} & {*vars(each)})
    if "review" in nearest:
        return bot.review(observation, seconds)
    start, cpu, ousted = monotonic(), process_time(), _times_ousted()
    judgement = bot.judge(observation, seconds)
    took, used = monotonic() - start, process_time() - cpu
    is_short = took > seconds / 2 and used < _FAIR_SHARE * min(took, seconds)
    # A bot that waits for another program uses little CPU time too, but by its own choice.
    if is_short and _times_ousted() > ousted:
        return replace(judgement, provisional=True)
    return judgement


def _times_ousted() -> float:
    """How much more often this process was taken off its core than it gave the core up."""
    if sys.platform == "win32":
        return 0
    import resource

    usage = resource.getrusage(resource.RUSAGE_SELF)
    return usage.ru_nivcsw - usage.ru_nvcsw


@contextmanager
def pulsing(pulse: Callable[[], None], seconds: float) -> Iterator[None]:
    """Call `pulse` now and then, while a job of `seconds` makes progress and has CPU time left."""
    done, start = threading.Event(), process_time()
    limit = start + 20 * seconds + PULSE_SECONDS

    def watch() -> None:
        used = start
        for _ in range(_MOST_PULSES):
            if done.wait(PULSE_SECONDS):
                return
            if used + _PROGRESS_SECONDS < process_time() < limit:
                pulse()
            used = process_time()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()
