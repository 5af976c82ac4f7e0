"""Choose the entries of the matches that a check plays."""

from math import floor
from random import Random
from typing import Literal, TypeAlias

from turnhall.kit.checking.matches.scenes import TICK, Step, is_between_timers
from turnhall.rules.entry import Entry
from turnhall.rules.position import Position
from turnhall.rules.self_play import ROUNDING, idle_entry, seconds_to_timer

# Random play seldom fills a column or empties a deck. With "habit", each seat mostly picks the same
# place in its list of moves. With "quitter", seats sometimes resign or run out of time. Only these
# two miss deadlines and undo moves, so that random matches give fair figures.
PlayStyle: TypeAlias = Literal["random", "habit", "quitter"]

# How often each comes in place of a move, where it can.
_TIMERS: dict[PlayStyle, float] = {"random": 0.04, "habit": 0.1, "quitter": 0.4}
_UNDOS = 0.2
_JOINS = 0.05
_LEAVES = 0.03


class Players:
    def __init__(self, random: Random, style: PlayStyle = "random") -> None:
        self.style = style
        self._random = random
        self._habits: dict[int, float] = {}
        self._tick_share = random.choice((0.2, 0.5, 0.9))
        # How many a `DropIn` match starts with.
        self._starters = 0

    def choose(self, position: Position) -> Step | None:
        """The next step, or None if the match is over or no move is listed."""
        if position.outcome:
            return None
        entry = self._first_join(position) or self._timer(position)
        if entry:
            return Step(entry)
        entry = self._newcomer_or_leaver(position) or self._undo(position) or self._move(position)
        if entry is None:
            entry = idle_entry(position)
            return Step(entry) if entry else None
        if entry is TICK and (timed := position.next_timed()):
            seconds = position.rules.game.tick_seconds or 0
            is_due = seconds_to_timer(position) <= seconds + 2 * ROUNDING
            return Step(timed) if is_due else Step(TICK, seconds)
        return Step(entry, self._wait(position))

    def _first_join(self, position: Position) -> Entry | None:
        fewest, random = position.rules.fewest_players, self._random
        if fewest is None or not position.arranged.empty:
            return None
        if not self._starters:
            most = position.seats
            self._starters = random.choice((fewest, most, random.randint(min(fewest, most), most)))
        is_first = position.entry is None or position.entry.kind == "join"
        return self._join(position) if is_first and position.length < self._starters else None

    def _timer(self, position: Position) -> Entry | None:
        """The next timer, if it comes before anyone acts."""
        timed = position.next_timed()
        if timed is None or is_between_timers(position):
            return timed
        if position.rules.game.tick_seconds or (timed.kind, self.style) == ("deadline", "random"):
            return None
        return timed if self._random.random() < _TIMERS[self.style] else None

    def _newcomer_or_leaver(self, position: Position) -> Entry | None:
        if not position.rules.is_drop_in:
            return None
        random, taken = self._random, [*filter(position.is_taken, range(position.seats))]
        if position.arranged.empty and random.random() < _JOINS:
            return self._join(position)
        if taken and random.random() < _LEAVES:
            return Entry("abandon", random.choice(taken))
        return None

    def _join(self, position: Position) -> Entry:
        empty = position.arranged.empty
        return Entry("join", self._random.choice((empty[0], self._random.choice(empty))))

    def _undo(self, position: Position) -> Entry | None:
        if position.undoable and self.style != "random" and self._random.random() < _UNDOS:
            return Entry("takeback", position.undo_seats[-1])
        return None

    def _move(self, position: Position) -> Entry | None:
        random, movers = self._random, position.movers()
        if position.rules.game.tick_seconds and (not movers or random.random() < self._tick_share):
            return TICK
        if not movers:
            return None
        seat = random.choice(movers)
        if self.style == "quitter" and position.in_play(seat) and random.random() < 0.05:
            is_timeout = random.choice((False, True)) and position.can_time_out(seat)
            return Entry("timeout" if is_timeout else "resign", seat)
        moves = position.listed(seat)
        place = random.random()
        if self.style == "habit" and random.random() < 0.9:
            place = self._habits.setdefault(seat, random.choice((0, 0.999, place)))
        return Entry("move", seat, moves[int(place * len(moves))])

    def _wait(self, position: Position) -> float:
        """How long a player takes: no time, some, or nearly all there is until the next timer.

        So the timers that it sets may come before or after those that are pending.
        """
        if not position.arranged.timers or position.rules.game.tick_seconds:
            return 0.0
        share = self._random.choice((0, 0, 0.1, 0.5, 0.99))
        return floor(100 * share * seconds_to_timer(position)) / 100
