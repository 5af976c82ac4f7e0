"""Play a plan on an author's rules, and say what everyone would see."""

from collections.abc import Callable
from typing import Any

import msgspec
from msgspec import Raw

from turnhall import bots
from turnhall.kit.checking.values import parts
from turnhall.kit.workbench.faults import fault_of
from turnhall.kit.workbench.messages import (
    NULL,
    About,
    Fault,
    Heard,
    Picture,
    Plan,
    Shown,
    Step,
    Viewer,
)
from turnhall.rules.drawing import draw, draws
from turnhall.rules.entry import Entry, method_of
from turnhall.rules.errors import BadOptions, IllegalMove, RulesError
from turnhall.rules.game import Game
from turnhall.rules.loading import source_files
from turnhall.rules.match import SEED_BYTES, observe
from turnhall.rules.native import to_json
from turnhall.rules.outcome import Seat
from turnhall.rules.position import Position
from turnhall.rules.rulebook import rulebook

THINK_SECONDS = 0.3
# The page lists no more of the log than this.
ENTRIES_SHOWN = 200


class Bench:
    """`begin` is called before each call into the author's code: with True before a bot's."""

    def __init__(self, game: type[Game[Any]], begin: Callable[[bool], None]) -> None:
        self._game = game
        self._rules = rulebook(game)
        self._begin = begin
        # The last line that was played, so that a step along it replays nothing.
        self._start: object = None
        self._log: list[Entry] = []
        self._positions: list[Position] = []
        self._about = About(
            game.name,
            game.title,
            list(game.seat_counts),
            game.tick_seconds,
            msgspec.json.schema(self._rules.options_type),
            [str(file.parent) for file in source_files(game)],
        )

    def show(self, plan: Plan) -> Picture:
        picture = Picture(self._about)
        try:
            self._set_up(plan)
        except (BadOptions, RulesError) as error:
            suspect = self._game.setup if isinstance(error, RulesError) else None
            picture.fault = fault_of(error, "Setting up the match", suspect)
            return picture
        pairs = enumerate(zip(self._log, plan.log, strict=False))
        kept = next((n for n, (a, b) in pairs if a != b), min(len(self._log), len(plan.log)))
        del self._log[kept:], self._positions[kept + 1 :]
        try:
            for entry in plan.log[kept:]:
                if fault := self._enter(entry):
                    picture.fault = fault
                    break
            else:
                self._take_steps(plan, picture)
        except IllegalMove as refusal:
            picture.fault = Fault(self._doing(), f"The rules now refuse it: {refusal}")
        picture.match = self._shown(picture)
        return picture

    def _set_up(self, plan: Plan) -> None:
        # A save may have taken away an option, or this number of seats.
        known = {field.encode_name for field in msgspec.structs.fields(self._rules.options_type)}
        options = self._rules.read_options({k: v for k, v in plan.options.items() if k in known})
        seats = self._rules.read_seats(plan.seats if plan.seats in self._game.seat_counts else None)
        is_hex = len(plan.seed) == 2 * SEED_BYTES
        seed = int(plan.seed, 16 if is_hex else 10).to_bytes(SEED_BYTES, "big")
        if (options, seats, seed) != self._start:
            self._positions = [Position.start(self._rules, options, seats, seed)]
            self._start, self._log = (options, seats, seed), []

    def _enter(self, entry: Entry) -> Fault | None:
        self._begin(False)
        try:
            self._positions.append(self._positions[-1].after(entry))
        except RulesError as error:
            suspect = getattr(self._game, method_of(entry))
            return fault_of(error, self._doing(), suspect)
        self._log.append(entry)
        return None

    def _doing(self) -> str:
        return f"Playing entry {len(self._log) + 1}"

    def _take_steps(self, plan: Plan, picture: Picture) -> None:
        for step in plan.steps:
            try:
                entry = self._entry(step, plan.level)
            except Exception as error:
                picture.fault = fault_of(error, "Asking a bot", self._game.imagine)
                return
            if entry is None:
                continue
            try:
                picture.fault = self._enter(entry)
            except IllegalMove as refusal:
                picture.refusal = f"{'The bot was refused: ' * (step.kind == 'bot')}{refusal}"
                return
            picture.added.append(entry)
            if picture.fault or self._positions[-1].outcome:
                return

    def _entry(self, step: Step, level: str) -> Entry | None:
        if step.kind != "bot":
            return Entry(step.kind, step.seat, step.move)
        position = self._positions[-1]
        if step.seat is None or step.seat not in position.active:
            return None
        seen = observe(position, step.seat)
        if not seen.moves:
            return None
        self._begin(True)
        seconds = min(THINK_SECONDS, (self._game.tick_seconds or 60) / (2 * position.seats))
        move = bots.make(self._game, level).choose(seen, seconds)
        return Entry("move", step.seat, Raw(to_json(move)))

    def _shown(self, picture: Picture) -> Shown:
        position = self._positions[-1]
        state = position.rules.unpack(position.snapshot.state)
        recent = list(enumerate(self._positions))[-ENTRIES_SHOWN:]
        return Shown(
            length=len(self._log),
            options=getattr(state, "options", {}),
            active=position.active,
            out=list(position.out),
            outcome=position.outcome,
            state=_as_json(state),
            viewers=[self._viewer(seat, picture) for seat in (*range(position.seats), None)],
            events=[Heard(n, to, Raw(event)) for n, past in recent for to, event in past.events],
        )

    def _viewer(self, seat: Seat | None, picture: Picture) -> Viewer:
        position, board = self._positions[-1], NULL
        # Once is enough to wait for a drawing that never ends.
        if draws(self._game) and not (picture.fault and picture.fault.doing.startswith("Drawing")):
            self._begin(False)
            try:
                board = draw(position, seat, may_move=True)
            except RulesError as error:
                who = "a spectator" if seat is None else f"seat {seat}"
                suspect = self._game.draw_board
                picture.fault = picture.fault or fault_of(error, f"Drawing for {who}", suspect)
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
