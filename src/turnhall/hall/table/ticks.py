"""When a realtime match ticks, and the short way from one tick to the next."""

import math

from msgspec.structs import replace

from turnhall.hall.table.presence import Presence
from turnhall.hall.table.room import Room
from turnhall.hall.table.table import Table
from turnhall.rules.entry import Entry
from turnhall.rules.game import SkipsBots
from turnhall.rules.position import Position

TICK = Entry("tick")


def first_tick(now: float, seconds: float | None) -> float:
    """When a run of ticks starts: on a hundredth of a second, so that tables share commits."""
    return max(round(now + seconds, 2), now + seconds / 2) if seconds else math.inf


def next_tick(table: Table, now: float) -> float:
    """When the tick after this one is due. Ticks that were missed are not made up."""
    seconds = table.game.tick_seconds or 0.0
    on_time = table.next_at + seconds
    return on_time if on_time > now + seconds / 2 else first_tick(now, seconds)


def after_plain_tick(table: Table, presence: Presence, now: float) -> Table | None:
    """The table after its tick, or None unless that tick is all that happens or could be due.

    Raises `RulesError`.
    """
    room, position = table.room, table.position
    if not (position and table.game.tick_seconds and room.status == "playing"):
        return None
    if not _is_plain(position) or presence.connections.keys().isdisjoint(room.held):
        return None
    was_active, position = position.active, position.after(TICK)
    if not _is_plain(position) or (position.active != was_active and should_skip(room, position)):
        return None
    ticked = table.after(position, table.version + 1, now, None, 0.0)
    return replace(ticked, next_at=next_tick(table, now))


def should_skip(room: Room, position: Position) -> bool:
    """Whether a table's players are left watching bots, in a game that can spare them that."""
    if not (issubclass(position.rules.game, SkipsBots) and room.held and position.active):
        return False
    return set(room.people_in_play(position)).isdisjoint(position.active)


def _is_plain(position: Position) -> bool:
    has_more = position.outcome or position.gone or position.arranged.timers
    return not (has_more or position.rules.is_drop_in)
