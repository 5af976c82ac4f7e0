"""The players' clocks, on the hall's time."""

import math
from collections.abc import Collection
from typing import TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from turnhall.hall.table.room import Room, Timing
from turnhall.rules.outcome import Seat
from turnhall.rules.position import Position


class Clock(Struct, frozen=True, array_like=True, gc=False):
    """One seat's clock. Until the seat has moved, it times that first move and charges nothing."""

    # Seconds left as of `since`, the time at which the seat's turn came. None: it is stopped.
    left: float
    since: float | None
    # How much lag may still be forgiven.
    quota: float
    has_moved: bool = False

    def deadline(self, first_move_seconds: float, lag: float) -> float:
        """When the flag falls, allowing for a move that is still on its way."""
        if self.since is None:
            return math.inf
        if self.has_moved:
            return self.since + self.left + min(lag, self.quota)
        return self.since + first_move_seconds


Clocks: TypeAlias = tuple[Clock, ...]


def new_clocks(room: Room, tick_seconds: float | None) -> Clocks | None:
    """Stopped clocks for a new match. With no allowance, they time first moves alone.

    Between friends with no clock, nothing is timed, not even the first move.
    """
    settings, timing = room.settings, room.timing
    if tick_seconds or not (settings.clock or settings.rated or room.paired):
        return None
    return (Clock(timing.allowance, None, 3 * timing.refill),) * settings.seats


def clocks_after(
    clocks: Clocks,
    room: Room,
    before: Position,
    after: Position,
    awaited: Collection[Seat],
    now: float,
    lag: float,
    is_new_ply: bool,
) -> Clocks:
    """The clocks once the entry that leads from `before` to `after` is made."""
    entry, changed = after.entry, [*clocks]
    assert entry is not None
    if (seat := entry.seat) is not None:
        if entry.kind == "move":
            passes = seat not in after.active or set(after.active) != set(before.active)
            changed[seat] = _press(clocks[seat], room.timing, now, lag, is_new_ply and passes)
        elif entry.kind == "timeout":
            left = room.timing.allowance if after.in_play(seat) else 0.0
            changed[seat] = replace(clocks[seat], left=left, since=None)
        elif entry.kind == "join":
            # A newcomer holds up no start, so there is no first move to time.
            changed[seat] = Clock(room.timing.allowance, None, 3 * room.timing.refill, True)
        elif entry.kind == "takeback":
            for each, clock in enumerate(clocks):
                changed[each] = _stopped(clock, room.timing, now)
    return run_for(changed, room, after, awaited, now)


def run_for(
    clocks: Collection[Clock], room: Room, position: Position, awaited: Collection[Seat], now: float
) -> Clocks:
    """Start the clocks of the people who are to move and are not awaited. Stop the others."""
    timed, changed = room.waits_for(position), [*clocks]
    for seat, clock in enumerate(clocks):
        if seat in timed and seat not in awaited:
            if clock.since is None:
                changed[seat] = Clock(clock.left, now, clock.quota, clock.has_moved)
        elif clock.since is not None:
            changed[seat] = _stopped(clock, room.timing, now)
    return tuple(changed)


def first_flag(clocks: Clocks, room: Room) -> float:
    """The soonest that any flag can fall."""
    first = math.inf
    for seat, clock in enumerate(clocks):
        if clock.since is not None:
            falls = clock.since + (clock.left if clock.has_moved else room.first_move_seconds[seat])
            if falls < first:
                first = falls
    return first


def _press(clock: Clock, timing: Timing, now: float, lag: float, earns: bool) -> Clock:
    """Stop a seat's clock after its move, forgiving as much of `lag` as its quota allows."""
    left, quota = clock.left, clock.quota
    if clock.since is not None:
        used = now - clock.since
        forgiven = lag if lag <= quota and lag <= used else min(quota, used)
        quota -= forgiven
        if clock.has_moved:
            left = left - (used - forgiven) if left > used - forgiven else 0.0
    if timing.is_for_each_move:
        left = timing.allowance
    # A turn made of many steps must not earn with each.
    if earns:
        if clock.has_moved:
            left += timing.increment
        quota += timing.refill
    return Clock(left, None, quota if quota < timing.most_quota else timing.most_quota, True)


def _stopped(clock: Clock, timing: Timing, now: float) -> Clock:
    """Stop a clock with no move. An allowance for each move is whole again."""
    if clock.since is None:
        return clock
    left = max(0.0, clock.left - (now - clock.since)) if clock.has_moved else clock.left
    return replace(clock, left=timing.allowance if timing.is_for_each_move else left, since=None)
