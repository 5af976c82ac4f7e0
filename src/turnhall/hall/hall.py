"""Every table on this server, and the path that each change takes: apply, store, show."""

import logging
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from turnhall.bots.job import Thinker
from turnhall.hall.alarms import Alarms
from turnhall.hall.attendance import Attendance
from turnhall.hall.bot_seats import BotSeats
from turnhall.hall.catalogue import Catalogue
from turnhall.hall.directory import Directory
from turnhall.hall.live import LiveTable
from turnhall.hall.matchmaking.seeks import Matchmaker
from turnhall.hall.signal import Signal
from turnhall.hall.storage.commit_queue import CommitQueue, Reply, Step
from turnhall.hall.storage.interface import Storage
from turnhall.hall.storage.loader import Loader
from turnhall.hall.storage.recovery import Recovery
from turnhall.hall.table import absence, chat, moves, offers, seating
from turnhall.hall.table.deadlines import Action
from turnhall.hall.table.room import Chair, Room
from turnhall.hall.table.table import Draft, Table
from turnhall.hall.timekeeper import Loop, Timekeeper
from turnhall.limits.limiter import Limits
from turnhall.protocol import commands
from turnhall.protocol.limits import CHAT, LISTED_PER_USER, NEW_TABLES, TABLES_PER_USER
from turnhall.protocol.messages import encode
from turnhall.protocol.refusal import Moved, Refusal, server_error, unavailable
from turnhall.protocol.settings import Settings, read_settings
from turnhall.protocol.user import User
from turnhall.records.ratings import Rating
from turnhall.rules.errors import BadOptions, IllegalMove, RulesError

log = logging.getLogger(__name__)

COMMANDS: dict[type[commands.Command], Callable[[Draft, User, Any], None]] = {
    commands.Move: moves.move,
    commands.Join: seating.join,
    commands.Leave: seating.leave,
    commands.AddBot: seating.add_bot,
    commands.Ready: seating.ready,
    commands.Unready: seating.unready,
    commands.Colour: seating.colour,
    commands.Resign: moves.resign,
    commands.Abort: moves.abort,
    commands.Claim: absence.claim,
    commands.Draw: offers.draw,
    commands.Takeback: offers.takeback,
    commands.Chat: chat.chat,
    commands.Mute: chat.mute,
}
# Each of these may start a match.
_STARTERS = frozenset((commands.Ready, commands.Join, commands.AddBot))
# All that a parked table takes.
_WITHOUT_RULES = commands.Abort, commands.Resign, commands.Leave, commands.Chat, commands.Mute
_HEARTBEAT_SECONDS = 60
# What it costs to store and show a change, beside making it.
_COMMIT_SECONDS = 0.0003


class Hall:
    """Nothing here blocks or awaits. A request's `reply` is called once, now or after a commit."""

    def __init__(
        self,
        games: Catalogue,
        storage: Storage,
        loop: Loop,
        thinker: Thinker,
        limits: Limits,
        uptime: float = 0.0,
    ) -> None:
        self.games = games
        self.storage = storage
        self.limits = limits
        self.wall = loop.wall
        self.time = Timekeeper(loop, uptime)
        self.tables = Directory()
        self.alarms = Alarms(self)
        self.attendance = Attendance(self)
        self.seeks = Matchmaker(self)
        self.bots = BotSeats(self, thinker)
        self.commits = CommitQueue(storage, loop, self.time, self.show, Recovery(self))
        self.loader = Loader(self, loop)
        # For the users who are waiting to hear of a change to their tables or their seek.
        self.user_signals: dict[str, Signal] = {}
        self.match_ended = Signal()
        self.takes_changes = True
        self.time.call_at(uptime + _HEARTBEAT_SECONDS, self._beat)

    def close(self) -> None:
        self.commits.suspend()
        self.loader.close()
        self.time.close()

    def stop_taking_changes(self) -> None:
        """What was taken is still stored and shown, the moves that wait for a tick included."""
        self.takes_changes = False
        for live in self.tables:
            self.commits.add_held(live)
        self.commits.flush()

    def give_up_tables(self) -> list[LiveTable]:
        """Stop until the commit queue is resumed. The tables still list those who were watching."""
        tables = list(self.tables)
        for live in tables:
            self.tables.remove(live)
        self.takes_changes = True
        self.commits.suspend()
        self.loader.forget()
        self.seeks.forget()
        for live in tables:
            if live.held:
                live.held.answer(unavailable())
            live.changed.fire()
        return tables

    def create(
        self,
        user: User,
        create: commands.Create,
        code: str,
        done: Callable[[LiveTable | Refusal], None],
        gateway: str | None = None,
    ) -> None:
        """Open a table for a user. Raises a `Refusal` of the request itself."""
        game = self.games.find(create.game)
        terms = read_settings(
            game.rules, create.options, create.seats, create.clock, rated=create.rated
        )
        if create.one_screen and game.tick_seconds:
            raise Refusal("bad_request", "A realtime game needs a screen for each player.")
        if create.bots:
            seating.admit_bots(game.rules)
        settings = replace(terms, public=create.public, countdown=create.countdown)
        chairs = seating.first_chairs(settings, user, create, gateway)
        self.check_room_for(user)
        if settings.public and None in chairs:
            rooms = (live.working.room for live in self.tables.tables_of(user.id))
            listed = sum(room.shelf == "waiting" for room in rooms)
            self.limits.cap(listed, LISTED_PER_USER, "public tables that wait for players")
        self.limits.spend(NEW_TABLES, user.id)
        self.open_table(settings, chairs, code, done)

    def open_table(
        self,
        settings: Settings,
        chairs: Sequence[Chair | None],
        code: str | None,
        done: Callable[[LiveTable | Refusal], None],
        *,
        paired: bool = False,
    ) -> None:
        table_id, code = self.tables.new_names(code)
        room = Room(
            id=table_id,
            code=code,
            created=self.wall(),
            settings=settings,
            chairs=tuple(chairs),
            paired=paired,
        )
        now = self.time.now()
        table = Table(self.games.find(settings.game), room, 0, None, now)
        live = LiveTable(table, now, is_stored=False)
        self.tables.add(live)
        for user in room.members():
            live.presence.linger(user, now)

        def opened(refusal: Refusal | None) -> None:
            if refusal and live.working is table and not live.is_gone:
                self.tables.remove(live)
            done(refusal or live)

        self.act(live, seating.open_up, opened)

    def command(
        self,
        live: LiveTable,
        user: User,
        command: commands.Command,
        reply: Reply,
        lag: float = 0,
        gateway: str | None = None,
    ) -> None:
        """Carry out a player's command. `lag` is the round trip that the server measured."""
        presence = live.presence
        if not presence.is_connected(user.id):
            self.attendance.touch(live, user.id)
        presence.lag[user.id] = lag
        # A flag that is due falls first, however late its alarm is.
        if live.working.play and live.working.play.clocks and live.due_at <= self.time.now():
            self.alarms.meet_deadlines(live)
        kind = type(command)
        action = partial(self._obey, user, command, gateway)
        self.act(live, action, reply, is_move=kind is commands.Move)
        if kind is commands.Join:
            self.attendance.touch(live, user.id)
        elif kind is commands.Colour:
            self.attendance.refresh(live)
        elif kind in (commands.Leave, commands.Resign):
            # If that was the last person, the match ends in the same commit.
            self.alarms.meet_deadlines(live)

    def act(
        self, live: LiveTable, action: Action, reply: Reply | None, *, is_move: bool = False
    ) -> None:
        """Apply an action to a table's working state, and queue the result to be stored."""
        before, refusal = live.working, None
        draft = Draft(before, live.presence, self.time.now(), self.wall())
        try:
            if before.closed:
                raise Refusal("not_found", "That table has closed.")
            if live.is_gone or not self.takes_changes:
                raise Moved
            if self.commits.is_down:
                raise unavailable()
            action(draft)
            table = live.working = draft.finish()
        except Exception as error:
            refusal, table, draft.writes = _as_refusal(error, live), before, []
        if live.is_gone or (reply and not (draft.writes or live.uncommitted or live.held)):
            if reply:
                reply(refusal)
            return
        step, live.held = live.held, None
        # Only the tick lets held moves out, so whatever comes between waits with them.
        waits = is_move or (step is not None and table.next_at == before.next_at)
        if step:
            step.table = table
            step.writes += draft.writes
        else:
            step = Step(live, table, draft.writes)
        if reply:
            step.replies.append((reply, refusal))
        if waits and table.game.tick_seconds and live.is_ticking:
            live.held = step
        else:
            self.commits.add(step)
        if table.room is not before.room or not is_move or (table.play and table.play.clocks):
            self.alarms.set(live)

    def run_unasked(self, live: LiveTable, work: Callable[[], object]) -> None:
        """Do what no request is paying for, such as a tick, at the cost of the table's people."""
        if (budgets := self.limits.budgets) is None:
            work()
            return
        people, started = live.members, budgets.cpu_time()
        work()
        budgets.charge_table(people, budgets.cpu_time() - started + _COMMIT_SECONDS)

    def delay_at(self, live: LiveTable) -> float:
        """How long such work must wait, for people who have used up their budgets."""
        return self.limits.budgets.table_delay(live.members) if self.limits.budgets else 0.0

    def show(self, live: LiveTable, table: Table, *, is_news: bool = True) -> None:
        """Make a stored state the one that everyone sees."""
        old = live.committed if live.is_stored else None
        if table is old:
            return
        live.committed, live.is_stored = table, True
        old_room, room = old.room if old else None, table.room
        if room is not old_room or table.closed:
            self._room_changed(live, old_room, None if table.closed else room)
            if is_news and (room.shelf or (old_room and old_room.shelf)):
                self.tables.lobby_changed.fire()
        if table.closed:
            return
        if old is None or table.version != old.version:
            if table.game.draws:
                # Drawing a board runs the author's code, and may cost far more than the move.
                self.run_unasked(live, partial(live.show_state, self.time.now()))
            else:
                live.show_state(self.time.now())
            if not live.presence.are_connected(live.members):
                # The turn may have passed to someone who is away, or from them.
                self.attendance.refresh(live)
            if self.user_signals and is_news:
                for user in room.members():
                    self.tell_user(user)
        if room.has_bots or (table.play and table.play.position.gone):
            self.bots.prompt(live)

    def check_room_for(self, user: User) -> None:
        if self.limits.enabled:
            self.limits.check_capacity()
            tables = self.tables.tables_of(user.id)
            unfinished = sum(live.committed.room.status != "over" for live in tables)
            self.limits.cap(unfinished, TABLES_PER_USER, "tables")

    def tell_user(self, user: str) -> None:
        if signal := self.user_signals.get(user):
            signal.fire()

    def _obey(
        self, user: User, command: commands.Command, gateway: str | None, draft: Draft
    ) -> None:
        if command.match is not None and command.match != draft.room.match:
            raise Refusal("stale_turn", "That match is no longer at this table.")
        kind = type(command)
        if draft.room.parked and kind not in _WITHOUT_RULES:
            raise Refusal("unavailable", f"{draft.room.parked} It is kept safe meanwhile.")
        if kind is commands.Chat or kind is commands.Mute:
            self.limits.spend(CHAT, user.id)
        elif kind is commands.Join and not draft.room.held_by(user.id):
            self.check_room_for(user)
        elif kind is commands.Ready and draft.room.status == "over":
            self.check_room_for(user)
            if budget := self.limits.budget_of(user.id, None):
                # Each match stores the options again.
                budget.store(len(encode(draft.room.settings)))
        elif kind in _STARTERS and not draft.room.in_match:
            self.limits.check_capacity()
        if isinstance(command, commands.Join):
            seating.join(draft, user, command, gateway)
        else:
            COMMANDS[kind](draft, user, command)

    def _room_changed(self, live: LiveTable, old: Room | None, room: Room | None) -> None:
        before = live.members
        self.tables.refile(live, room)
        for user in set(before).difference(live.members):
            self.tell_user(user)
        if room is None:
            self.tables.remove(live)
            live.dismiss(Refusal("not_found", "The table has closed."))
            return
        self.attendance.refresh(live)
        has_ended = room.status == "over" and (old is None or old.status != "over")
        if has_ended:
            self.match_ended.fire()
        if room.settings.rated and (has_ended or room.members() - live.ratings.keys()):
            done = partial(self._show_ratings, live)
            self.storage.ratings(room.settings.game, list(room.members()), done)

    def _show_ratings(self, live: LiveTable, ratings: dict[str, Rating] | Exception) -> None:
        if not isinstance(ratings, Exception) and live in self.tables:
            live.ratings = ratings
            self.attendance.refresh(live)
            if live.committed.room.shelf:
                self.tables.lobby_changed.fire()

    def _beat(self) -> None:
        """Store the hall's time now and then, even when nothing else is."""
        self.commits.flush()
        self.time.call_at(self.time.now() + _HEARTBEAT_SECONDS, self._beat)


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
