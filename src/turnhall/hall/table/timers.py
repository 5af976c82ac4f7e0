"""The rules' timers and deadlines, on the hall's time.

A position says how long each timer had left when its entry was made. The table's `timers_since`
says when that was, so moving it later holds all of a table's timers up alike.
"""

import math

from msgspec.structs import replace

from turnhall.hall.table.table import Table
from turnhall.protocol.messages import Countdown
from turnhall.rules.arrangements import Timer

# Or timers that set each other for no time at all would keep a server busy.
_SHORTEST_SECONDS = 0.05
# What a timer gets back after its server stopped, since players need time to return.
_RETURN_SECONDS = 10


def first_due(table: Table) -> float:
    """When the table's next timer runs. Infinity if none is pending."""
    if table.position is None or not (timers := table.position.arranged.timers):
        return math.inf
    early = max(0.0, _SHORTEST_SECONDS - timers[0].seconds)
    return table.timers_since + timers[0].due - table.position.arranged.time + early


def countdowns(table: Table, now: float) -> list[Countdown]:
    """The timers that everyone may see."""
    assert table.position is not None
    arranged = table.position.arranged
    time = arranged.time + table.waited(now)

    def shown(timer: Timer) -> Countdown:
        return Countdown(
            timer.label, timer.seat, round(max(0.0, timer.due - time), 3), timer.seconds
        )

    return [shown(timer) for timer in arranged.timers if timer.is_shown]


def reopened(table: Table, now: float, *, was_stopped: bool) -> Table:
    """A table's timers as it wakes. None has more left than it had at the last entry.

    The hall's time is stored only now and then, so it may have stepped back a little.
    """
    since = table.timers_since + (_RETURN_SECONDS if was_stopped else 0)
    return replace(table, timers_since=min(since, now))
