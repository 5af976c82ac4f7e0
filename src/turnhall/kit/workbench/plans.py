"""Play a plan on an author's rules, and say what everyone would see."""

from collections.abc import Callable
from typing import Any

import msgspec
from msgspec import Raw
from msgspec.structs import replace

from turnhall import bots
from turnhall.kit.checking.values import parts
from turnhall.kit.workbench.faults import fault_of, migration_fault
from turnhall.kit.workbench.messages import (
    NULL,
    Fault,
    GameInfo,
    Plan,
    Reply,
    SentEvent,
    ShownMatch,
    Step,
    StoredState,
    Viewer,
)
from turnhall.rules.drawing import draw, draws
from turnhall.rules.entry import Entry, method_of
from turnhall.rules.errors import BadOptions, Disagreement, IllegalMove, RulesError
from turnhall.rules.game import Game
from turnhall.rules.loading import source_files
from turnhall.rules.match import SEED_BYTES, observe
from turnhall.rules.migrations import carry_on
from turnhall.rules.native import to_json
from turnhall.rules.outcome import Seat
from turnhall.rules.position import Position
from turnhall.rules.rulebook import rulebook

THINK_SECONDS = 0.3


class PlanPlayer:
    """Plays the page's plans on one game.

    `begin` restarts the timeout. It is called before each call into the author's code, with True
    before a bot's.
    """

    def __init__(self, game: type[Game[Any]], begin: Callable[[bool], None]) -> None:
        self._game = game
        self._rules = rulebook(game)
        self._begin = begin
        # The position that the current plan has reached.
        self._position: Position
        self._about = GameInfo(
            game.name,
            game.title,
            list(game.seat_counts),
            game.tick_seconds,
            msgspec.json.schema(self._rules.options_type),
            [str(file.parent) for file in source_files(game)],
        )

    def show(self, plan: Plan) -> Reply:
        reply = Reply(self._about)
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
            for entry in plan.log:
                self._enter(entry, reply)
                if reply.fault:
                    break
            else:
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

    def _enter(self, entry: Entry, reply: Reply) -> None:
        self._begin(False)
        try:
            self._reach(self._position.after(entry), reply)
        except RulesError as error:
            suspect = getattr(self._game, method_of(entry))
            reply.fault = fault_of(error, self._doing(), suspect)

    def _reach(self, position: Position, reply: Reply) -> None:
        self._position = position
        # The page goes back through its own states, so it needs none for takebacks.
        snapshot = replace(position.snapshot, undo=())
        events = [SentEvent(snapshot.length, to, Raw(event)) for to, event in position.events]
        reply.kept.append(StoredState(snapshot.length, position.revision, snapshot, events))

    def _doing(self) -> str:
        return f"Playing entry {self._position.length + 1}"

    def _take_steps(self, plan: Plan, reply: Reply) -> None:
        for step in plan.steps:
            try:
                entry = self._entry(step, plan.level)
            except Exception as error:
                reply.fault = fault_of(error, "Asking a bot", self._game.imagine)
                return
            if entry is None:
                continue
            try:
                self._enter(entry, reply)
            except IllegalMove as refusal:
                reply.refusal = f"{'The bot was refused: ' * (step.kind == 'bot')}{refusal}"
                return
            reply.added.append(entry)
            if reply.fault or self._position.outcome:
                return

    def _entry(self, step: Step, level: str) -> Entry | None:
        if step.kind != "bot":
            return Entry(step.kind, step.seat, step.move)
        position = self._position
        if step.seat is None or step.seat not in position.active:
            return None
        seen = observe(position, step.seat)
        if not seen.moves:
            return None
        self._begin(True)
        seconds = min(THINK_SECONDS, (self._game.tick_seconds or 60) / (2 * position.seats))
        move = bots.make(self._game, level).choose(seen, seconds)
        return Entry("move", step.seat, Raw(to_json(move)))

    def _shown(self, reply: Reply) -> ShownMatch:
        position = self._position
        state = position.rules.unpack(position.state)
        return ShownMatch(
            length=position.length,
            options=getattr(state, "options", {}),
            active=position.active,
            out=list(position.out),
            outcome=position.outcome,
            state=_as_json(state),
            viewers=[self._viewer(seat, reply) for seat in (*range(position.seats), None)],
        )

    def _viewer(self, seat: Seat | None, reply: Reply) -> Viewer:
        position, board = self._position, NULL
        # After one drawing has failed, skip the rest: each might take the whole timeout.
        if draws(self._game) and not (reply.fault and reply.fault.doing.startswith("Drawing")):
            self._begin(False)
            try:
                board = draw(position, seat, may_move=True)
            except RulesError as error:
                who = "a spectator" if seat is None else f"seat {seat}"
                suspect = self._game.draw_board
                reply.fault = reply.fault or fault_of(error, f"Drawing for {who}", suspect)
        moves = NULL if seat is None else position.moves.get(seat, NULL)
        return Viewer(seat, position.view(seat), moves, board)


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
