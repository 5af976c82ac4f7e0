"""Carry a match on with no server: seat a `DropIn` match's first players, and let time pass."""

import math
from collections.abc import Iterator
from random import Random

from turnhall.rules.entry import Entry
from turnhall.rules.errors import IllegalMove, RulesError
from turnhall.rules.position import Position

# Waits of 0.1 and 0.2 seconds must add up to 0.3, and a wait that is given to the microsecond must
# reach its timer.
ROUNDING = 1e-6
_MOST_AT_ONE_INSTANT = 10_000
_LONGEST_PAUSE = 1000
# How often a pending timer runs before anyone moves at random.
_TIMERS_SHARE = 0.1


def first_joins(start: Position, players: int | None = None) -> Iterator[Position]:
    """Seat players in the first chairs, by default in them all. Yield the position after each."""
    position = start
    for seat in start.arranged.empty[:players]:
        if not position.outcome:
            yield (position := position.after(Entry("join", seat)))


def seated(start: Position) -> Position:
    """A match that has just been set up, with someone in every chair."""
    return [start, *first_joins(start)][-1]


def seconds_to_timer(position: Position) -> float:
    """How long after the last entry the next timer is due. Infinity if none is pending."""
    arranged = position.arranged
    return max(0.0, arranged.timers[0].due - arranged.time) if arranged.timers else math.inf


def timers_within(position: Position, seconds: float) -> Iterator[tuple[Position, float]]:
    """Run the timers that are due so many seconds after the last entry. Raises `RulesError`.

    Yield the position after each, with the seconds that have passed since.
    """
    at_this_instant = 0
    while (entry := position.next_timed()) and (
        until := seconds_to_timer(position)
    ) <= seconds + ROUNDING:
        at_this_instant = 0 if until > ROUNDING else at_this_instant + 1
        if at_this_instant > _MOST_AT_ONE_INSTANT:
            raise RulesError from ValueError("timers of 0 seconds follow each other for ever")
        position, seconds = position.after(entry), max(0.0, seconds - until)
        yield position, seconds


def after_pause(position: Position) -> Position:
    """Run timers until a seat has a move, or none is left. Give up if they never stop."""
    for _ in range(_LONGEST_PAUSE):
        if position.movers() or not (entry := position.next_timed()):
            break
        position = position.after(entry)
    return position


def idle_entry(position: Position) -> Entry | None:
    """What carries a match on while no seat has a move: its next timer, or else a newcomer."""
    if position.outcome:
        return None
    joins = (Entry("join", seat) for seat in position.arranged.empty)
    return position.next_timed() or next(joins, None)


def random_entry(position: Position, random: Random) -> Entry:
    """Any entry that could come next. Raises `IllegalMove` if no move is listed."""
    movers = position.movers()
    if (timed := position.next_timed()) and random.random() < _TIMERS_SHARE:
        return timed
    if position.rules.game.tick_seconds and (position.length % 2 or not movers):
        return Entry("tick")
    if movers:
        seat = random.choice(movers)
        return Entry("move", seat, random.choice(position.listed(seat)))
    if entry := idle_entry(position):
        return entry
    raise IllegalMove("No move is listed.")
