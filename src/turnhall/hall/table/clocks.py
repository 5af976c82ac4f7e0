"""The players' clocks, on the hall's time."""

import math
from collections.abc import Collection
from typing import TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from turnhall.hall.table.room import Room, Timing
from turnhall.rules.outcome import Seat
from turnhall.rules.position import Position


class Clock(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """One seat's clock. Until the seat has moved, it times that first move and charges nothing."""

    # Seconds left as of `since`, the time at which the seat's turn came. None: it is stopped.
    left: float
    since: float | None
    # How much lag may still be forgiven.
    quota: float
    has_moved: bool = False
    # For each of the seat's newest undoable moves: when its flag would fall without that move.
    undo_flags: tuple[float, ...] = ()

    def left_at(self, now: float) -> float:
        if self.since is None or not self.has_moved:
            return self.left
        return max(0.0, self.left - max(0.0, now - self.since))

    def left_if_undone(self, now: float) -> float:
        """The seconds left after an undo, which is as if the turn had gone on all the while."""
        flag = self.undo_flags[-1] if self.undo_flags else math.inf
        return max(0.0, min(self.left_at(now), flag - now))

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
    entry, changed, timing = after.entry, [*clocks], room.timing
    assert entry is not None
    if (seat := entry.seat) is not None:
        if entry.kind == "move":
            changed[seat] = _press(clocks[seat], seat, timing, before, after, now, lag, is_new_ply)
        elif entry.kind == "timeout":
            left = timing.allowance if after.in_play(seat) else 0.0
            changed[seat] = replace(clocks[seat], left=left, since=None)
        elif entry.kind == "join":
            # A newcomer holds up no start, so there is no first move to time.
            changed[seat] = Clock(timing.allowance, None, 3 * timing.refill, True)
        elif entry.kind == "takeback" and before.can_undo(seat):
            # Those whom the move made wait pay nothing for it: its mover does.
            for other in {*before.able} - {*after.able}:
                changed[other] = replace(clocks[other], since=None)
            changed[seat] = _undone(clocks[seat], timing, now)
        elif entry.kind == "takeback":
            changed = [_stopped(clock, timing, now) for clock in clocks]
    return _run(changed, room, after, awaited, now)


def run_for(
    clocks: Collection[Clock], room: Room, position: Position, awaited: Collection[Seat], now: float
) -> Clocks:
    """Start the clocks of the people who are to move and are not awaited. Stop the others."""
    return _run([*clocks], room, position, awaited, now)


def _run(
    changed: list[Clock], room: Room, position: Position, awaited: Collection[Seat], now: float
) -> Clocks:
    timed: Collection[Seat] = room.waits_for(position)
    if awaited:
        # Their clocks are stopped already, but a turn of theirs may have ended.
        for seat in {*awaited} - {*position.able}:
            changed[seat] = _stopped(changed[seat], room.timing, now)
        timed = {*timed} - {*awaited}
    elif len(timed) > 1:
        timed = {*timed}
    # Every move comes this way, and counting by hand is quicker than `enumerate`.
    seat = -1
    for clock in changed:
        seat += 1
        if seat in timed:
            if clock.since is None:
                changed[seat] = Clock(
                    clock.left, now, clock.quota, clock.has_moved, clock.undo_flags
                )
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


def _press(
    clock: Clock,
    seat: Seat,
    timing: Timing,
    before: Position,
    after: Position,
    now: float,
    lag: float,
    is_new_ply: bool,
) -> Clock:
    """Stop a seat's clock after its move, forgiving as much of `lag` as its quota allows."""
    left, quota = clock.left, clock.quota
    if clock.since is not None:
        used = now - clock.since
        forgiven = lag if lag <= quota and lag <= used else min(quota, used)
        quota -= forgiven
        if clock.has_moved:
            left = left - (used - forgiven) if left > used - forgiven else 0.0
    # The last to move in a simultaneous round stays active, but others join it in the next.
    passes = seat not in after.able or {*after.able} != {*before.able}
    renews = timing.is_for_each_move or (timing.is_for_each_turn and (passes or _is_solo(after)))
    flags: tuple[float, ...] = ()
    if after.undoable:
        flags = clock.undo_flags if after.undoable > 1 else ()
        if passes or renews or flags:
            flags = (*flags, now + left)[-after.undoable :]
    if renews:
        left = timing.allowance
    # A turn made of many steps must not earn with each.
    if passes and is_new_ply:
        if clock.has_moved:
            left += timing.increment
        quota += timing.refill
    most = timing.most_quota
    return Clock(left, None, quota if quota < most else most, True, flags)


def _undone(clock: Clock, timing: Timing, now: float) -> Clock:
    """Stop a seat's clock after an undo, and take away all that the move gave it."""
    quota = max(0.0, clock.quota - timing.refill) if clock.undo_flags else clock.quota
    return Clock(clock.left_if_undone(now), None, quota, True, clock.undo_flags[:-1])


def _is_solo(position: Position) -> bool:
    """Whether there is nobody to pass the turn to, so that each move is a turn."""
    return position.seats - len({*position.out, *position.arranged.empty}) == 1


def _stopped(clock: Clock, timing: Timing, now: float) -> Clock:
    """Stop a clock with no move. An allowance for each move or turn is whole again."""
    is_renewed = timing.is_for_each_move or timing.is_for_each_turn
    return replace(clock, left=timing.allowance if is_renewed else clock.left_at(now), since=None)
