"""Ask for a move whenever a bot's seat is active, and play it at a pace that people can follow."""

import logging
import random
from functools import partial

import msgspec
from msgspec import Raw, Struct

from turnhall.bots.bot import Level, nearest
from turnhall.bots.job import Answer, Job, Thinker
from turnhall.hall.changes import Changes
from turnhall.hall.live import LiveTable
from turnhall.hall.storage.commit_queue import CommitQueue
from turnhall.hall.table.draft import Draft
from turnhall.hall.table.hurry import HURRIED_PACE, is_hurried
from turnhall.hall.table.table import Table
from turnhall.hall.timekeeper import Timekeeper
from turnhall.limits.limiter import Limits
from turnhall.protocol.messages import NO_MOVES
from turnhall.protocol.refusal import Refusal
from turnhall.rules.entry import Entry
from turnhall.rules.errors import RulesError
from turnhall.rules.match import observe
from turnhall.rules.outcome import Seat
from turnhall.rules.position import Position

# The level of the bot that plays on for someone who has gone.
STAND_IN: Level = "medium"
_SECONDS: dict[Level, float] = {"random": 0.05, "easy": 0.3, "medium": 0.6, "strong": 1.5}
_TRIES = 5

log = logging.getLogger(__name__)


class _Question(Struct, frozen=True):
    live: LiveTable
    seat: Seat
    position: Position
    asked_at: float
    failures: int
    joined: int | None


class BotSeats:
    def __init__(
        self,
        thinker: Thinker,
        changes: Changes,
        commits: CommitQueue,
        limits: Limits,
        time: Timekeeper,
    ) -> None:
        self._changes = changes
        self._commits = commits
        self._limits = limits
        self._time = time
        self._thinker = thinker

    def prompt(self, live: LiveTable) -> None:
        """Ask each bot that is to move here, and is not thinking already."""
        table = live.committed
        is_paused = table.game.tick_seconds and not live.is_ticking
        if (position := table.position) and table.room.status == "playing" and not is_paused:
            for seat in position.active:
                if seat not in live.thinking and (level := _level(table, seat)):
                    self._ask_when_paid_for(live, seat, position, level)

    def _ask_when_paid_for(
        self, live: LiveTable, seat: Seat, position: Position, level: Level
    ) -> None:
        if delay := self._limits.delay_for_table(live.members):
            live.thinking.add(seat)
            self._time.call_at(self._time.now() + delay, partial(self._look_again, live, seat))
        else:
            self._limits.run_for_table(
                live.members, partial(self._ask, live, seat, position, level)
            )

    def _ask(self, live: LiveTable, seat: Seat, position: Position, level: Level) -> None:
        if position.moves[seat] == NO_MOVES:
            if _is_stuck(position):
                self._changes.act(live, _end_if_stuck, None)
            return
        live.thinking.add(seat)
        joined = _joined(live.committed, seat)
        question = _Question(live, seat, position, self._time.now(), 0, joined)
        try:
            observation = observe(position, seat)
        except RulesError:
            log.exception("The rules failed to show a bot its view at table %s", live.id)
            self._time.call_at(question.asked_at, partial(self._play, question, None))
            return
        # A bot that takes a chair remembers nothing of the last one that had it.
        key = f"{live.committed.room.match}/{seat}" + (f"/{joined}" if joined else "")
        owner = min(live.committed.room.members(), default="")
        job = Job(key, level, observation, _seconds(live.committed, level), owner=owner)
        self._thinker.think(job, partial(self._answered, question))

    def _answered(self, question: _Question, answer: Answer | None) -> None:
        table, position = question.live.committed, question.position
        has_company = any(_level(table, s) is None for s in range(position.seats))
        if answer and has_company and not table.game.tick_seconds:
            play = partial(self._play, question, answer.move)
            pace = answer.pace
            if is_hurried(table, question.live.presence, self._time.now()):
                pace = min(pace, HURRIED_PACE)
            self._time.call_at(question.asked_at + pace, play)
        else:
            self._play(question, answer.move if answer else None)

    def _play(self, question: _Question, move: bytes | None) -> None:
        """With no move, or after one that was refused, any legal move will do."""
        if move is None:
            moves = msgspec.json.decode(question.position.moves[question.seat], type=list[Raw])
            move = bytes(random.choice(moves))
        live = question.live
        action, reply = partial(_enter, question, move), partial(self._played, question)
        self._limits.run_for_table(
            live.members, partial(self._changes.act, live, action, reply, is_move=True)
        )

    def _played(self, question: _Question, refusal: Refusal | None) -> None:
        live = question.live
        is_current = live.working.position is question.position
        if refusal and refusal.code in ("illegal_move", "rules_error") and is_current:
            log.warning("A bot's move was refused at table %s: %s", live.id, refusal.message)
            self._play(msgspec.structs.replace(question, failures=question.failures + 1), None)
        else:
            self._look_again(live, question.seat)

    def _look_again(self, live: LiveTable, seat: Seat) -> None:
        live.thinking.discard(seat)
        if not (live.is_gone or self._commits.is_down):
            self.prompt(live)


def _enter(question: _Question, move: bytes, draft: Draft) -> None:
    asked = question.position
    position = draft.table.position
    if position is None or position.seed != asked.seed or draft.room.status != "playing":
        raise Refusal("stale_turn", "The match has moved on.")
    if _joined(draft.table, question.seat) != question.joined:
        raise Refusal("stale_turn", "The bot has left its chair.")
    # Where seats act independently, the others' moves do not make this one stale.
    is_independent = len(asked.active) > 1 or draft.before.game.tick_seconds
    # Nor does a timer that left its choices alone, or quick timers would never let it move.
    is_same_choice = position.moves.get(question.seat) == asked.moves[question.seat]
    if position is not asked and not (is_independent or (asked.arranged.timers and is_same_choice)):
        raise Refusal("stale_turn", "The match has moved on.")
    gives_up = question.failures >= _TRIES
    draft.enter(Entry("abort") if gives_up else Entry("move", question.seat, Raw(move)))


def _is_stuck(position: Position) -> bool:
    """Whether the match waits only for players who have gone, and lists no move for a stand-in."""
    if position.outcome or position.arranged.timers or position.rules.game.tick_seconds:
        return False
    is_idle = [s in position.departed and position.moves[s] == NO_MOVES for s in position.able]
    return bool(is_idle) and all(is_idle)


def _end_if_stuck(draft: Draft) -> None:
    """End the match as if everyone had left, so that the sides still in play come first."""
    position = draft.table.position
    if not (position and draft.room.status == "playing" and _is_stuck(position)):
        raise Refusal("stale_turn", "The match has moved on.")
    draft.enter(Entry("abandon"))


def _joined(table: Table, seat: Seat) -> int | None:
    chair = table.room.chairs[seat]
    return chair.joined if chair else None


def _level(table: Table, seat: Seat) -> Level | None:
    """The level of the bot that plays this seat, if one does."""
    chair = table.room.chairs[seat]
    if chair and chair.bot:
        return chair.bot
    if not (table.position and seat in table.position.departed and table.game.rules.game.refereed):
        return None
    # A game without bots may still wait for this seat's moves, so they are made by lot.
    return STAND_IN if table.game.rules.has_bots else "random"


def _seconds(table: Table, level: Level) -> float:
    """A bot is not timed, but hurries at a quick table."""
    seconds, clock = _SECONDS[nearest(level)], table.room.settings.clock
    if table.game.tick_seconds:
        return min(seconds, 0.3 * table.game.tick_seconds)
    return min(seconds, clock.expected_seconds / 80) if clock else seconds
