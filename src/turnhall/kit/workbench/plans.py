"""Play a plan on an author's rules, and say what everyone would see."""

from collections.abc import Callable
from typing import Any

import msgspec
from msgspec import Raw
from msgspec.structs import replace

from turnhall import bots
from turnhall.kit.checking.values import parts
from turnhall.kit.pictures import BadPicture, vet_pictures
from turnhall.kit.workbench.faults import fault_of, migration_fault
from turnhall.kit.workbench.messages import (
    NULL,
    Fault,
    GameInfo,
    Logged,
    PendingTimer,
    Plan,
    Reply,
    SentEvent,
    ShownChannel,
    ShownMatch,
    Step,
    StoredState,
    Viewer,
)
from turnhall.protocol.options import options_schema
from turnhall.rules.arrangements import Timer
from turnhall.rules.drawing import draw, draws
from turnhall.rules.entry import Entry, method_of
from turnhall.rules.errors import BadOptions, Disagreement, IllegalMove, RulesError
from turnhall.rules.game import Game
from turnhall.rules.match import SEED_BYTES, observe
from turnhall.rules.migrations import carry_on
from turnhall.rules.native import to_json
from turnhall.rules.outcome import Seat
from turnhall.rules.position import Position
from turnhall.rules.rulebook import rulebook
from turnhall.rules.self_play import seconds_to_timer, timers_within
from turnhall.web.game_files import folders_of, pictures_in

THINK_SECONDS = 0.3
# The most timers that one wait runs. The page keeps a state for each.
_MOST_TIMERS = 500


class PlanPlayer:
    """Plays the page's plans on one game.

    `begin` restarts the timeout. It is called before each call into the author's code, with True
    before a bot's.
    """

    def __init__(self, game: type[Game[Any]], begin: Callable[[bool], None]) -> None:
        self._game = game
        self._rules = rulebook(game)
        self._begin = begin
        # The position that the current plan has reached, and the seconds since.
        self._position: Position
        self._waited = 0.0
        self._about = GameInfo(
            game.name,
            game.title,
            list(game.seat_counts),
            game.tick_seconds,
            self._rules.is_drop_in,
            options_schema(self._rules),
            [str(folder) for folder in folders_of(game)],
            draws(game),
            bool(pictures_in(folders_of(game))),
        )

    def show(self, plan: Plan) -> Reply:
        reply, self._waited = Reply(self._about), 0.0
        try:
            self._start(plan, reply)
        except (BadOptions, RulesError) as error:
            suspect = self._game.setup if isinstance(error, RulesError) else None
            reply.fault = fault_of(error, "Setting up the match", suspect)
            return reply
        except Disagreement as why:
            reply.fault = migration_fault(why)
            return reply
        try:
            for logged in plan.log:
                self._enter(logged, reply)
                if reply.fault:
                    break
            else:
                self._waited = plan.waited
                self._take_steps(plan, reply)
        except IllegalMove as refusal:
            reply.fault = Fault(self._doing(), f"The rules now refuse it: {refusal}")
        reply.match = self._shown(reply)
        return reply

    def _start(self, plan: Plan, reply: Reply) -> None:
        is_hex = len(plan.seed) == 2 * SEED_BYTES
        seed = int(plan.seed, 16 if is_hex else 10).to_bytes(SEED_BYTES, "big")
        if plan.start:
            self._position = carry_on(self._rules, seed, plan.start.snapshot, plan.start.revision)
            return
        # A save may have taken away an option, or this number of seats.
        known = {field.encode_name for field in msgspec.structs.fields(self._rules.options_type)}
        options = self._rules.read_options({k: v for k, v in plan.options.items() if k in known})
        seats = self._rules.read_seats(plan.seats if plan.seats in self._game.seat_counts else None)
        self._reach(Position.start(self._rules, options, seats, seed), reply)

    def _enter(self, logged: Logged, reply: Reply) -> None:
        self._begin(False)
        try:
            self._reach(self._position.after(logged.entry, logged.waited), reply)
        except RulesError as error:
            self._blame(logged.entry, error, reply)

    def _blame(self, entry: Entry, error: RulesError, reply: Reply) -> None:
        suspect = getattr(self._game, method_of(entry), None)
        reply.fault, self._waited = fault_of(error, self._doing(), suspect), 0.0

    def _reach(self, position: Position, reply: Reply) -> None:
        self._position, self._waited = position, 0.0
        # The page goes back through its own states, so it needs only those for the game's undos.
        snapshot = position.snapshot
        snapshot = replace(snapshot, undo=snapshot.undo[len(snapshot.undo) - snapshot.undoable :])
        events = [SentEvent(snapshot.length, to, Raw(event)) for to, event in position.events]
        reply.kept.append(StoredState(snapshot.length, position.revision, snapshot, events))

    def _doing(self) -> str:
        return f"Playing entry {self._position.length + 1}"

    def _take_steps(self, plan: Plan, reply: Reply) -> None:
        for step in plan.steps:
            try:
                self._take(step, plan.level, reply)
            except IllegalMove as refusal:
                reply.refusal = f"{'The bot was refused: ' * (step.kind == 'bot')}{refusal}"
            if reply.fault or reply.refusal or self._position.outcome:
                return

    def _take(self, step: Step, level: str, reply: Reply) -> None:
        match step.kind:
            case "wait":
                self._wait(self._waited + step.seconds, reply)
            case "next_timer":
                if self._position.next_timed():
                    self._wait(seconds_to_timer(self._position), reply)
            case "first_joins":
                for seat in self._position.arranged.empty:
                    self._add(Entry("join", seat), reply)
            case "bot":
                try:
                    entry = self._bots_move(step.seat, level)
                except Exception as error:
                    reply.fault = fault_of(error, "Asking a bot", self._game.imagine)
                else:
                    if entry:
                        self._add(entry, reply)
            case kind:
                if kind == "tick":
                    self._wait(self._waited + (self._game.tick_seconds or 0), reply)
                self._add(Entry(kind, step.seat, step.move), reply)

    def _add(self, entry: Entry, reply: Reply) -> None:
        """Play a new entry, unless this plan has already met a fault or ended the match."""
        if not (reply.fault or (reply.added and self._position.outcome)):
            logged = Logged(entry.kind, entry.seat, entry.move, self._waited)
            self._enter(logged, reply)
            reply.added.append(logged)

    def _wait(self, until: float, reply: Reply) -> None:
        """Let time pass, until so many seconds after the last entry."""
        due = timers_within(self._position, until)
        while entry := self._position.next_timed():
            if len(reply.added) >= _MOST_TIMERS:
                reply.refusal = f"Time was stopped after {_MOST_TIMERS} timers."
                return
            self._begin(False)
            try:
                reached = next(due, None)
            except RulesError as error:
                self._blame(entry, error, reply)
                reply.added.append(Logged(entry.kind, entry.seat, entry.move))
                return
            if reached is None:
                self._waited = until
                return
            position, until = reached
            self._reach(position, reply)
            reply.added.append(Logged(entry.kind, entry.seat, entry.move))

    def _bots_move(self, seat: Seat | None, level: str) -> Entry | None:
        position = self._position
        if seat is None or seat not in position.active:
            return None
        seen = observe(position, seat)
        if not seen.moves:
            return None
        self._begin(True)
        seconds = min(THINK_SECONDS, (self._game.tick_seconds or 60) / (2 * position.seats))
        move = bots.make(self._game, level).choose(seen, seconds)
        return Entry("move", seat, Raw(to_json(move)))

    def _shown(self, reply: Reply) -> ShownMatch:
        position = self._position
        state, arranged = position.rules.unpack(position.state), position.arranged
        return ShownMatch(
            length=position.length,
            options=getattr(state, "options", {}),
            active=position.active,
            out=list(position.out),
            outcome=position.outcome,
            state=_as_json(state),
            viewers=[self._viewer(seat, reply) for seat in (*range(position.seats), None)],
            waited=self._waited,
            timers=[_pending(timer, arranged.time + self._waited) for timer in arranged.timers],
            channels=[ShownChannel(c.name, c.hear, c.speak) for c in arranged.channels],
            seat_names=arranged.names,
            empty=arranged.empty,
            excused=arranged.excused,
            undoer=position.undo_seats[-1] if position.undoable else None,
        )

    def _viewer(self, chair: Seat | None, reply: Reply) -> Viewer:
        position, board = self._position, NULL
        # Whoever is about to take an empty chair is still a spectator.
        seat = None if chair in position.arranged.empty else chair
        # After one drawing has failed, skip the rest: each might take the whole timeout.
        if draws(self._game) and not (reply.fault and reply.fault.doing.startswith("Drawing")):
            self._begin(False)
            try:
                board = draw(position, seat, may_move=True)
                vet_pictures(self._game, board)
            except (RulesError, BadPicture) as error:
                who = "a spectator" if seat is None else f"seat {seat}"
                suspect = self._game.draw_board
                reply.fault = reply.fault or fault_of(error, f"Drawing for {who}", suspect)
        moves = NULL if seat is None else position.moves.get(seat, NULL)
        return Viewer(chair, position.view(seat), moves, board)


def _pending(timer: Timer, now: float) -> PendingTimer:
    args = msgspec.json.decode(timer.call)["args"] if timer.call else [timer.seat]
    left = round(max(0.0, timer.due - now), 3)
    return PendingTimer(method_of(timer.entry), args, timer.label, timer.seat, left, timer.seconds)


def _as_json(state: Game[Any]) -> Raw:
    try:
        return Raw(msgspec.json.encode(state))
    except TypeError:  # A state may have keys that JSON cannot, such as a row and a column.
        return Raw(msgspec.json.encode(_with_text_keys(state)))


def _with_text_keys(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_with_text_keys(item) for item in value]
    inside = parts(value)
    return value if inside is None else {str(key): _with_text_keys(part) for key, part in inside}
