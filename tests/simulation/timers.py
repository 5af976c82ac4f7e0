"""Checks that the rules' timers run neither early nor late, and that secret ones stay secret."""

from turnhall.records.log import read_kept

# An entry is checked as it is stored, a little after it was made.
_SLACK = 1.0
# What a restart may give back.
_RESTART_SECONDS = 20


class Timers:
    def __init__(self, require, play_time, counts):
        self._require, self._now, self._counts = require, play_time.now, counts
        # By match: the timers that are pending, and when each was first stored.
        self._pending, self._set_at = {}, {}
        self._begun = set()

    def saved(self, room):
        """The timers of `setup` start when the countdown ends."""
        if room.status == "playing" and room.match not in self._begun:
            self._begun.add(room.match)
            for timer in self._pending[room.match]:
                self._set_at[room.match, timer] = self._now(), self._restarts()

    def stored(self, logged):
        now, before = self._now(), self._pending.get(logged.match, ())
        if logged.kind in ("timer", "deadline"):
            self._counts["timers run"] += 1
            timer = next(t for t in before if (t.call, t.seat) == (logged.move, logged.seat))
            waited = now - self._set_at[logged.match, timer][0]
            self._require(waited >= timer.seconds - _SLACK, "clocks", "a timer ran early")
        elif logged.turn is not None:
            for timer in before:
                set_at, restarts = self._set_at[logged.match, timer]
                given = (self._restarts() - restarts) * _RESTART_SECONDS
                late = now - set_at - timer.seconds - given
                self._require(late <= _SLACK, "clocks", "a move was made after a timer was due")
        self._pending[logged.match] = pending = read_kept(logged.kept).arranged.timers
        for timer in pending:
            self._set_at.setdefault((logged.match, timer), (now, self._restarts()))

    def shown(self, position, state):
        public = [(t.label, t.seat) for t in position.arranged.timers if t.label or not t.call]
        shown = [(timer["label"], timer["seat"]) for timer in state.get("timers", ())]
        is_same = sorted(map(repr, shown)) == sorted(map(repr, public))
        self._require(is_same, 4, "the timers on show are not the public ones")
        if state.get("can_undo"):
            self._counts["undos on offer"] += 1

    def _restarts(self):
        """A failed commit reloads its tables as a restart does."""
        return sum(n for what, n in self._counts.items() if what.startswith(("crash", "writes")))
