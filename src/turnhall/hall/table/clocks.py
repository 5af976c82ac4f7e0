"""The players' clocks, on the hall's time."""

import math
from collections.abc import Collection
from typing import TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from turnhall.protocol.settings import Settings
from turnhall.rules.outcome import Seat


class Clock(Struct, frozen=True, array_like=True, gc=False):
    """One seat's. Until the seat has moved, it times that first move and charges nothing."""

    # Seconds left as of `since`, the time at which the seat's turn came. None: it is stopped.
    left: float
    since: float | None
    # How much lag may still be forgiven.
    quota: float
    has_moved: bool = False

    @property
    def is_running(self) -> bool:
        return self.has_moved and self.since is not None

    def reading(self, now: float) -> float:
        if self.since is None or not self.has_moved:
            return self.left
        return max(0.0, self.left - (now - self.since))

    def deadline(self, first_move_seconds: float, lag: float) -> float:
        """When the flag falls, allowing for a move that is still on its way."""
        if self.since is None:
            return math.inf
        if self.has_moved:
            return self.since + self.left + min(lag, self.quota)
        return self.since + first_move_seconds


Clocks: TypeAlias = tuple[Clock, ...]


def new_clocks(settings: Settings, tick_seconds: float | None, *, paired: bool) -> Clocks | None:
    """Stopped clocks for a new match. With no allowance, they time first moves alone.

    Between friends with no clock, nothing is timed, not even the first move.
    """
    if tick_seconds or not (settings.clock or settings.rated or paired):
        return None
    return (Clock(settings.allowance, None, 3 * _refill(settings)),) * settings.seats


def press(clock: Clock, settings: Settings, now: float, lag: float, *, earns: bool) -> Clock:
    """Stop a seat's clock after its move, forgiving as much of `lag` as its quota allows."""
    forgiven = min(lag, clock.quota, now - clock.since) if clock.since is not None else 0.0
    left = _left_at_rest(clock, settings, now - forgiven)
    if settings.clock and earns and clock.has_moved:
        left += settings.clock.increment or 0
    # A turn made of many steps must not refill the quota with each.
    refill = _refill(settings)
    quota = min(clock.quota - forgiven + (refill if earns else 0), 7 * refill)
    return Clock(left, None, quota, has_moved=True)


def run_only(clocks: Clocks, seats: Collection[Seat], settings: Settings, now: float) -> Clocks:
    """Start these seats' clocks, and stop the others."""
    return tuple(_set(clock, seat in seats, settings, now) for seat, clock in enumerate(clocks))


def _set(clock: Clock, on: bool, settings: Settings, now: float) -> Clock:
    if on == (clock.since is not None):
        return clock
    if on:
        return replace(clock, since=now)
    return replace(clock, left=_left_at_rest(clock, settings, now), since=None)


def _left_at_rest(clock: Clock, settings: Settings, now: float) -> float:
    """An allowance for each move is whole again, however the turn ended."""
    return settings.allowance if settings.times_each_move else clock.reading(now)


def _refill(settings: Settings) -> float:
    return min(1.0, 0.15 + settings.clock.expected_seconds / 250) if settings.clock else 0.0
