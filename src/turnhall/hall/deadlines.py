"""What happens at a table when nobody does anything: countdowns, ticks, flags and expiry."""

import logging
import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeAlias

from msgspec.structs import replace

from turnhall.hall.presence import Presence
from turnhall.hall.seating import begin
from turnhall.hall.settings import DAY
from turnhall.hall.table import Draft, Table
from turnhall.rules.entry import Entry
from turnhall.rules.errors import RulesError
from turnhall.rules.outcome import Seat

RETURN_SECONDS = 30
RESUME_COUNTDOWN = 3

log = logging.getLogger(__name__)

Action: TypeAlias = Callable[[Draft], None]
Deadline: TypeAlias = tuple[float, Action]


def next_deadline(table: Table, presence: Presence, now: float) -> Deadline:
    """The next thing that is due at this table, and when."""
    return min(_deadlines(table, presence, now), key=lambda deadline: deadline[0])


def quiet_since(table: Table, presence: Presence) -> float:
    """A match can go on changing by itself, with timeouts and bots, so only its players count."""
    seen = max(map(presence.last_seen, table.room.members()), default=table.changed_at)
    return seen if table.room.in_match else max(seen, table.changed_at)


def after_restart(table: Table, now: float) -> Table:
    """A table as it comes back from the store: nothing runs until its players have had time."""
    play, room = table.play, table.room
    if play is None or not room.in_match:
        return table
    if table.game.tick_seconds:
        return replace(table, room=replace(room, status="countdown"))
    if room.status == "countdown":
        table = replace(table, next_at=now + room.countdown)
    if play.clocks is None:
        return table
    if room.settings.is_correspondence:
        # The hall's time is stored only now and then, so it may have stepped back a little.
        clocks = [replace(c, since=min(c.since, now)) if c.since else c for c in play.clocks]
        awaited, until = tuple(s for s, c in enumerate(clocks) if c.since is None), now
    else:
        clocks = [replace(clock, since=None) for clock in play.clocks]
        awaited, until = tuple(range(len(clocks))), now + RETURN_SECONDS
    play = replace(play, clocks=tuple(clocks))
    return replace(table, play=play, awaited=awaited, awaited_until=until)


def _deadlines(table: Table, presence: Presence, now: float) -> Iterator[Deadline]:
    room, play = table.room, table.play
    quiet = quiet_since(table, presence)
    yield quiet + _patience(table), _expire
    if play is None or not room.in_match:
        return
    if room.status == "countdown":
        if table.next_at < math.inf:
            yield table.next_at, begin
        elif now < quiet:
            yield now, _count_down_again
    elif table.game.tick_seconds and now < quiet:
        yield table.next_at, _tick
    for seat in table.awaited:
        back = presence.is_here(room.user_at(seat), now)
        yield now if back else table.awaited_until, partial(_welcome_back, seat)
    for seat, clock in enumerate(play.clocks or ()):
        if clock.since is not None:
            lag = presence.lag.get(room.user_at(seat) or "", 0.0)
            yield clock.deadline(room.settings.clock, lag), partial(_flag, seat)


def _patience(table: Table) -> float:
    """How long a table lasts with no change and none of its players there."""
    room = table.room
    if room.status == "over":
        return 600
    if room.settings.is_correspondence:
        return 60 * DAY if room.in_match else 7 * DAY
    if room.in_match:
        return 3600 if table.game.tick_seconds else 7 * DAY
    # A private table's host may have put their phone down to wait for a friend.
    return 300 if room.settings.public else 3600


def _expire(draft: Draft) -> None:
    if draft.room.in_match:
        draft.enter(Entry("abort"))
    else:
        draft.closed = True


def _count_down_again(draft: Draft) -> None:
    everyone = all(draft.presence.is_here(user, draft.now) for user in draft.room.members())
    draft.next_at = draft.now + RESUME_COUNTDOWN * (1 if everyone else 2)
    draft.shown = True


def _tick(draft: Draft) -> None:
    seconds = draft.before.game.tick_seconds or 0.0
    on_time = draft.next_at + seconds
    # Ticks that were missed are not made up.
    draft.next_at = on_time if on_time > draft.now + seconds / 2 else draft.now + seconds
    _enter_or_abort(draft, Entry("tick"))


def _welcome_back(seat: Seat, draft: Draft) -> None:
    draft.awaited = tuple(other for other in draft.awaited if other != seat)
    stopped = draft.running_play().clocks
    draft.run_clocks()
    draft.shown = draft.running_play().clocks != stopped


def _flag(seat: Seat, draft: Draft) -> None:
    clocks = draft.running_play().clocks
    counts = draft.before.is_binding or (clocks is not None and clocks[seat].has_moved)
    _enter_or_abort(draft, Entry("timeout", seat) if counts else Entry("abort"))


def _enter_or_abort(draft: Draft, entry: Entry) -> None:
    """Nobody can choose another tick or timeout, so one that the rules fail on ends the match."""
    try:
        draft.enter(entry)
    except RulesError:
        log.exception("The rules failed on a %s at table %s", entry.kind, draft.room.id)
        draft.enter(Entry("abort"))
