"""What happens at a table by itself: countdowns, ticks, timers, flags and expiry."""

import logging
import math
from collections.abc import Iterator
from functools import partial
from operator import itemgetter
from typing import TypeAlias

from msgspec.structs import replace

from turnhall.hall.table import abandoning, invitations, timers
from turnhall.hall.table.absence import deserted_at, turn_began
from turnhall.hall.table.draft import Action, Draft
from turnhall.hall.table.drop_in import away_times
from turnhall.hall.table.presence import LINGER, Presence
from turnhall.hall.table.room import Room
from turnhall.hall.table.starting import ARRIVAL_SECONDS, advance, begin, can_start
from turnhall.hall.table.table import Table
from turnhall.hall.table.ticks import TICK, next_tick, should_skip
from turnhall.protocol.settings import DAY
from turnhall.rules.entry import Entry
from turnhall.rules.errors import BadOptions, RulesError
from turnhall.rules.outcome import Seat

RETURN_SECONDS = 30
RESUME_COUNTDOWN = 3
# Ready outlasts the reloading of a page, though no match starts meanwhile.
READY_SECONDS = 15
_DESERTED_SECONDS = 3600
_HELD_SECONDS = 120
# A whole round may be waiting for a live tournament's table, so it is given up sooner.
_TOURNAMENT_SECONDS = 120

log = logging.getLogger(__name__)

Deadline: TypeAlias = tuple[float, Action]
_WHEN = itemgetter(0)


def next_deadline(table: Table, presence: Presence, now: float) -> Deadline:
    """The next thing that is due at this table, and when."""
    return min(_deadlines(table, presence, now), key=_WHEN)


def quiet_since(table: Table, presence: Presence) -> float:
    """A match can go on changing by itself, with timeouts and bots, so only its players count."""
    if not presence.connections.keys().isdisjoint(table.room.held.keys()):
        return math.inf
    seen = max(map(presence.last_seen, table.room.members()), default=table.changed_at)
    return seen if table.room.in_match else max(seen, table.changed_at)


def reopen(table: Table, quiet: float | None, now: float) -> Table:
    """A table as it comes back from the store, where it has slept since it was last `quiet`.

    With None, its server stopped. No live clock then runs until its player has had time to return.
    """
    if quiet is not None:
        table = replace(table, changed_at=min(quiet, now + LINGER))
    position, room = table.position, table.room
    if position is None or not room.in_match:
        return table
    if position.arranged.timers:
        table = timers.reopened(table, now, was_stopped=quiet is None)
    if table.game.tick_seconds:
        return replace(table, room=replace(room, status="countdown"))
    if room.status == "countdown":
        table = replace(table, next_at=now + room.countdown)
    if table.clocks is None:
        return table
    if quiet is not None or room.settings.is_correspondence:
        # The hall's time is stored only now and then, so it may have stepped back a little.
        clocks = [replace(c, since=min(c.since, now)) if c.since else c for c in table.clocks]
        awaited = tuple(seat for seat, clock in enumerate(clocks) if clock.since is None)
        is_arriving = "deadline" in room.without and not position.length
        until = now + ARRIVAL_SECONDS if is_arriving else now
    else:
        most = room.settings.allowance if room.settings.times_each_move else math.inf
        clocks = [replace(clock, left=min(clock.left, most), since=None) for clock in table.clocks]
        awaited, until = tuple(range(len(clocks))), now + RETURN_SECONDS
    return replace(table, clocks=tuple(clocks), awaited=awaited, awaited_until=until)


def _deadlines(table: Table, presence: Presence, now: float) -> Iterator[Deadline]:
    room = table.room
    quiet = quiet_since(table, presence)
    if room.invited:
        yield min(each.until for each in room.invited), invitations.expire
    if table.position is None or not room.in_match:
        yield quiet + _patience(table), _close
        yield from _before_match(room, presence, now)
        return
    yield quiet + _patience(table), _give_up
    if room.parked:
        return
    yield deserted_at(table, presence), _call_off
    for moment, seat in away_times(room, presence):
        yield moment, partial(_free_chair, seat)
    if room.status == "countdown":
        if table.next_at < math.inf:
            yield table.next_at, begin
        elif now < quiet:
            yield now, _count_down_again
    elif table.game.tick_seconds and now < quiet:
        yield table.next_at, _tick
    if room.status == "playing" and (pending := table.position.arranged.timers):
        # With no player there, a realtime match stands still, and in the end so do quick timers.
        is_quick = pending[0].seconds < _DESERTED_SECONDS and not room.settings.is_correspondence
        patience = 0 if table.game.tick_seconds else _DESERTED_SECONDS if is_quick else math.inf
        if now < quiet + patience:
            yield timers.first_due(table), _run_timer
    for seat in table.awaited:
        back = presence.has_come(room.user_at(seat), now)
        yield now if back else table.awaited_until, partial(_welcome_back, seat)
    for seat, clock in enumerate(table.clocks or ()):
        if clock.since is not None:
            lag = presence.lag.get(room.user_at(seat) or "", 0.0)
            yield clock.deadline(room.first_move_seconds[seat], lag), partial(_flag, seat)


def _before_match(room: Room, presence: Presence, now: float) -> Iterator[Deadline]:
    if can_start(room, presence, now):
        yield now, _start_on_return
    if not room.settings.is_correspondence:
        for seat, chair in enumerate(room.chairs):
            if chair and chair.user and chair.ready and chair.user.id not in presence.connections:
                yield presence.last_seen(chair.user.id) + READY_SECONDS, partial(_lapse, seat)


def _patience(table: Table) -> float:
    """How long a table lasts with no change and none of its players there."""
    room = table.room
    if room.parked and room.in_match:
        return 365 * DAY
    if room.settings.is_correspondence:
        return 60 * DAY if room.in_match else 7 * DAY
    if room.status == "over":
        return 600
    if room.tournament:
        return _TOURNAMENT_SECONDS if table.game.tick_seconds else _DESERTED_SECONDS
    if room.in_match:
        return _DESERTED_SECONDS if table.game.tick_seconds else 7 * DAY
    # A private table's host may have put their phone down to wait for a friend.
    return 300 if room.settings.public else 3600


def _close(draft: Draft) -> None:
    draft.set(closed=True)


def _lapse(seat: Seat, draft: Draft) -> None:
    draft.change_chair(seat, ready=False)


def _start_on_return(draft: Draft) -> None:
    try:
        advance(draft)
    except (BadOptions, RulesError):
        log.exception("The rules failed to set up a match at table %s", draft.room.id)
        draft.set(closed=True)


def _call_off(draft: Draft) -> None:
    _enter_or_abort(draft, Entry("abandon"))


def _free_chair(seat: Seat, draft: Draft) -> None:
    _enter_or_abort(draft, Entry("abandon", seat))


def _give_up(draft: Draft) -> None:
    """Everyone has been away for too long. In a rated match, whoever held it up forfeits."""
    room, position = draft.room, draft.running()
    # Where the rules forgive timeouts, the turn may only just have come.
    began = partial(turn_began, draft.before)
    seats = [seat for seat in room.waits_for(position) if began(seat) < draft.now - _HELD_SECONDS]
    is_at_stake = (room.settings.rated or room.tournament) and not draft.before.game.tick_seconds
    _enter_or_abort(draft, Entry("abandon", seats[0]) if seats and is_at_stake else Entry("abort"))


def _count_down_again(draft: Draft) -> None:
    everyone = all(draft.presence.is_here(user, draft.now) for user in draft.room.members())
    draft.set(next_at=draft.now + RESUME_COUNTDOWN * (1 if everyone else 2))
    draft.shown = True


def _tick(draft: Draft) -> None:
    draft.set(next_at=next_tick(draft.table, draft.now))
    _enter_or_abort(draft, TICK)
    if draft.room.in_match and should_skip(draft.room, draft.running()):
        _enter_or_abort(draft, Entry("skip"))


def _run_timer(draft: Draft) -> None:
    entry = draft.running().next_timed()
    assert entry is not None
    _enter_or_abort(draft, entry)


def _welcome_back(seat: Seat, draft: Draft) -> None:
    draft.set(awaited=tuple(other for other in draft.table.awaited if other != seat))
    stopped = draft.table.clocks
    draft.run_clocks()
    draft.shown = draft.table.clocks != stopped


def _flag(seat: Seat, draft: Draft) -> None:
    """A seat's time is up.

    Outside a tournament, one of two that has not taken part only calls the match off.
    """
    table, clocks = draft.before, draft.table.clocks
    assert clocks is not None
    has_moved, tournament = clocks[seat].has_moved, table.room.tournament
    if not (has_moved or table.has_seen_deal(seat) or len(clocks) > 2 or tournament):
        draft.enter(Entry("abort"))
        abandoning.note(draft, seat)
        return
    _enter_or_abort(draft, Entry("timeout", seat))
    if not draft.presence.is_here(table.room.user_at(seat), draft.now):
        abandoning.note(draft, seat)
    # Where the rules forgive a timeout, an empty live table would go on making them.
    is_empty = draft.now > quiet_since(table, draft.presence) + _DESERTED_SECONDS
    is_forgiven = draft.room.in_match and draft.running().in_play(seat)
    is_no_show = tournament and not has_moved
    if is_forgiven and (is_no_show or (is_empty and not draft.room.settings.is_correspondence)):
        _enter_or_abort(draft, Entry("abandon", seat))


def _enter_or_abort(draft: Draft, entry: Entry) -> None:
    """Make an entry that nobody chose. If the rules fail on it, that ends the match."""
    try:
        draft.enter(entry)
    except RulesError:
        log.exception("The rules failed on a %s at table %s", entry.kind, draft.room.id)
        draft.enter(Entry("abort"))
