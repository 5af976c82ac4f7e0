"""Make a change to a table's working state, and queue it to be stored."""

import logging
from functools import partial

from turnhall.hall.alarms import Alarms
from turnhall.hall.live import Held, LiveTable, Reply
from turnhall.hall.storage.commit_queue import CommitQueue
from turnhall.hall.table import moves
from turnhall.hall.table.clocks import first_flag
from turnhall.hall.table.commands import check_match
from turnhall.hall.table.deadlines import next_deadline
from turnhall.hall.table.draft import Action, Draft
from turnhall.hall.table.entries import writes_for_entry
from turnhall.hall.table.ticks import after_plain_tick
from turnhall.hall.table.timers import first_due
from turnhall.hall.table.writes import Write
from turnhall.hall.timekeeper import Timekeeper
from turnhall.protocol import commands
from turnhall.protocol.refusal import Moved, Refusal, server_error, unavailable
from turnhall.rules.errors import BadOptions, IllegalMove, RulesError

log = logging.getLogger(__name__)


class Changes:
    """A `reply` is called once: now, or after the commit that it depends on."""

    def __init__(self, commits: CommitQueue, alarms: Alarms, time: Timekeeper) -> None:
        self._commits = commits
        self._alarms = alarms
        self._time = time
        # False once the server is stopping.
        self.are_taken = True

    def move(
        self, live: LiveTable, user: str, move: commands.Move, reply: Reply, lag: float
    ) -> None:
        """Play a person's move. `lag` is their round trip."""
        now = self._time.now()
        # A flag or a timer that is due comes first, however late its alarm is.
        if live.due_at <= now and live.working.is_timed:
            self.meet_deadlines(live)
        table = live.working
        room = table.room
        try:
            if table.closed or live.is_gone or self._commits.is_down or not self.are_taken:
                raise self._why_not(live)
            if room.parked or move.match is not None:
                check_match(room, move)
            position = moves.play(table, user, move, now)
            if position is None:
                self._queue(live, [], reply, None, waits=True)
                return
            if position.outcome or room.moves_need_draft or position.rules.is_drop_in:
                reach = partial(Draft.reach, position=position, turn=move.turn, lag=lag)
                self.act(live, reach, reply, is_move=True)
                return
            table = table.after(position, table.version + 1, now, move.turn, lag)
            writes = writes_for_entry(table, self._time.wall(), move.turn)
        except Exception as error:
            self._queue(live, [], reply, _as_refusal(error, live), waits=True)
            return
        live.working = table
        if table.game.tick_seconds:
            self._queue(live, writes, reply, None, waits=True)
            return
        self._commits.add(live, writes, reply)
        if position.gone:
            self._alarms.set(live)
            return
        # An alarm that rings too early only looks again, so it is never put back.
        if table.clocks and (flag := first_flag(table.clocks, room)) < live.due_at:
            self._alarms.bring_forward(live, flag)
        if position.arranged.timers and (due := first_due(table)) < live.due_at:
            self._alarms.bring_forward(live, due)

    def obey(self, live: LiveTable, action: Action, reply: Reply) -> None:
        """Carry out a person's other command. As with a move, what is due comes first."""
        # A tournament's match begins before any command can touch its seats.
        is_pressing = live.working.is_timed or live.working.room.tournament
        if is_pressing and live.due_at <= self._time.now():
            self.meet_deadlines(live)
        self.act(live, action, reply)

    def act(
        self, live: LiveTable, action: Action, reply: Reply | None, *, is_move: bool = False
    ) -> None:
        """Make a change on a draft of the table."""
        before, refusal = live.working, None
        draft = Draft(before, live.presence, self._time.now(), self._time.wall())
        try:
            if before.closed or live.is_gone or self._commits.is_down or not self.are_taken:
                raise self._why_not(live)
            action(draft)
            live.working = draft.finish()
        except Exception as error:
            refusal, draft.writes = _as_refusal(error, live), []
        table = live.working
        # Only the tick lets held moves out, so whatever comes between waits with them.
        waits = is_move or (live.held is not None and table.next_at == before.next_at)
        is_queued = self._queue(live, draft.writes, reply, refusal, waits=waits)
        if is_queued and (table.room is not before.room or not is_move or table.is_timed):
            self._alarms.set(live)

    def meet_deadlines(self, live: LiveTable) -> None:
        """Do whatever is due at a table: a flag, a tick, the end of a countdown."""
        now = self._time.now()
        while not (live.working.closed or live.is_gone or self._commits.is_down):
            before = live.working
            if live.due_at == before.next_at <= now and self._tick(live, now):
                return
            live.due_at, action = next_deadline(before, live.presence, now)
            if live.due_at > now:
                return
            # This sets the next alarm, and so `due_at`.
            self.act(live, action, None)
            if live.working is before or live.due_at > now:
                return

    def _tick(self, live: LiveTable, now: float) -> bool:
        """Make a tick that needs no draft, as most do. Returns whether this was one."""
        try:
            table = after_plain_tick(live.working, live.presence, now) if self.are_taken else None
            if table is None:
                return False
            writes = writes_for_entry(table, self._time.wall(), None)
        except RulesError:
            return False  # The draft will fail too, and end the match.
        live.working = table
        self._queue(live, writes, None, None, waits=False)
        self._alarms.bring_forward(live, table.next_at)
        return True

    def _queue(
        self,
        live: LiveTable,
        writes: list[Write],
        reply: Reply | None,
        refusal: Refusal | None,
        *,
        waits: bool,
    ) -> bool:
        """Queue a change, or return False if its reply need not wait for anything.

        A refusal waits behind the table's earlier changes, since it may depend on them. In a
        realtime match, a change that `waits` is held for the next tick.
        """
        if live.is_gone or (reply and not (writes or live.uncommitted or live.held)):
            if reply:
                reply(refusal)
            return False
        is_held = waits and live.working.game.tick_seconds and live.is_ticking
        if is_held or live.held:
            held = live.held = live.held or Held()
            held.writes += writes
            if reply:
                held.replies.append((reply, refusal))
            if not is_held:
                self._commits.add_held(live)
        else:
            self._commits.add(live, writes, reply, refusal)
        return True

    def _why_not(self, live: LiveTable) -> Refusal:
        if live.working.closed:
            return Refusal("not_found", "That table has closed.")
        return Moved() if live.is_gone or not self.are_taken else unavailable()


def _as_refusal(error: Exception, live: LiveTable) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, IllegalMove):
        return Refusal("illegal_move", str(error))
    if isinstance(error, BadOptions):
        return Refusal("forbidden", f"The game has changed, so open a new table. {error}")
    if isinstance(error, RulesError):
        game = live.working.game.name
        log.error("The rules of %s failed at table %s", game, live.id, exc_info=error.__cause__)
        return Refusal("rules_error", str(error))
    log.error("A command failed at table %s", live.id, exc_info=error)
    return server_error()
