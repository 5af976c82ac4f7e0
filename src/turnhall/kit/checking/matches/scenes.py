"""Setups and scenes: where a match starts from, and a point that it has reached."""

from collections.abc import Iterable, Iterator
from random import Random
from typing import Any, NamedTuple

from msgspec import Struct

from turnhall.rules.entry import Entry
from turnhall.rules.errors import IllegalMove, RulesError
from turnhall.rules.game import Game
from turnhall.rules.match import SEED_BYTES
from turnhall.rules.position import Position
from turnhall.rules.rulebook import Rulebook
from turnhall.rules.self_play import ROUNDING, seconds_to_timer

TICK = Entry("tick")


class Step(NamedTuple):
    """An entry, and the seconds that passed before it. They decide which timer is due first."""

    entry: Entry
    waited: float = 0.0


class Setup(NamedTuple):
    """All that a match starts from: its rules, options, seat count and seed."""

    rules: Rulebook
    options: Struct
    seats: int
    seed: int

    def start(self) -> "Scene":
        seed = self.seed.to_bytes(SEED_BYTES, "big")
        return Scene(self, Position.start(self.rules, self.options, self.seats, seed))


class Scene:
    """A position, linked to the scenes that led to it. This is what a probe tests."""

    __slots__ = ("before", "position", "setup", "waited")

    def __init__(
        self, setup: Setup, position: Position, before: "Scene | None" = None, waited: float = 0.0
    ) -> None:
        self.setup = setup
        self.position = position
        self.before = before
        self.waited = waited

    @property
    def rules(self) -> Rulebook:
        return self.setup.rules

    @property
    def length(self) -> int:
        return self.position.length

    @property
    def steps(self) -> list[Step]:
        return [Step(s.position.entry, s.waited) for s in self.history() if s.position.entry]

    @property
    def is_takeback(self) -> bool:
        """Whether it was reached by going back, so that no rule was run."""
        return bool(self.position.entry and self.position.entry.kind == "takeback")

    def history(self) -> list["Scene"]:
        """Every scene from the start to this one."""
        scenes = [self]
        while scenes[-1].before:
            scenes.append(scenes[-1].before)
        return scenes[::-1]

    def state(self) -> Game[Any]:
        """A copy of the game's state, which the caller may change."""
        return self.rules.unpack(self.position.state)

    def random(self) -> Random:
        """A generator seeded by the position, so that a reproduction makes the same choices."""
        return Random(self.position.digest)

    def after(self, entry: Entry, waited: float = 0.0) -> "Scene":
        return Scene(self.setup, self.position.after(entry, waited), self, waited)

    def again(self) -> Position:
        """Play the entry that led here once more."""
        if self.before and self.position.entry:
            return self.before.position.after(self.position.entry, self.waited)
        return self.setup.start().position


def is_timed(entry: Entry | None) -> bool:
    return entry is not None and entry.kind in ("timer", "deadline")


def is_seating(position: Position) -> bool:
    """Whether a `DropIn` match has yet to seat the fewest players that it starts with."""
    return bool(position.arranged.empty) and position.length < (position.rules.fewest_players or 0)


def is_between_timers(position: Position) -> bool:
    """Whether a timer has just run, and another is due at the same instant."""
    return is_timed(position.entry) and seconds_to_timer(position) <= ROUNDING


def players_can_act(position: Position) -> bool:
    return not (position.outcome or is_seating(position) or is_between_timers(position))


def next_moves(position: Position) -> list[Entry]:
    """Every listed move, and a tick if the game has them."""
    if not players_can_act(position):
        return []
    entries = [
        Entry("move", seat, move) for seat in position.active for move in position.listed(seat)
    ]
    return [*entries, TICK] if position.rules.game.tick_seconds else entries


def next_rulings(position: Position) -> list[Entry]:
    """What else may come next: a timer, a newcomer in the first or last free chair, or an undo."""
    if position.outcome:
        return []
    empty, timed = position.arranged.empty, position.next_timed()
    joins = [Entry("join", seat) for seat in sorted({*empty[:1], *empty[-1:]})]
    if is_seating(position):
        return joins
    timers = [timed] if timed else []
    if is_between_timers(position):
        return timers
    undos = [Entry("takeback", position.undo_seats[-1])] if position.undoable else []
    return [*timers, *joins, *undos]


def play_what_fits(scene: Scene, steps: Iterable[Step]) -> Iterator[Scene]:
    """Play a log that has parts missing, and yield each scene. An entry that fails is skipped."""
    for step in steps:
        if fitted := _fitted(scene.position, *step):
            try:
                scene = scene.after(*fitted)
            except (IllegalMove, RulesError):
                continue
            yield scene


def _fitted(position: Position, entry: Entry, waited: float) -> Step | None:
    """The nearest step that a real match could take here.

    A move out of turn is given to an active seat, and a timer stands for whichever is due first.
    """
    if is_seating(position):
        return Step(entry) if entry.kind == "join" else None
    if is_timed(entry) or is_between_timers(position):
        timed = position.next_timed()
        return Step(timed) if timed else None
    active = position.active
    if entry.kind in ("move", "timeout") and entry.seat not in active:
        if not active:
            return None
        entry = Entry(entry.kind, active[0], entry.move)
    if entry.kind == "timeout" and entry.seat in position.arranged.excused:
        return None
    is_in_time = position.arranged.timers and waited + 2 * ROUNDING < seconds_to_timer(position)
    return Step(entry, waited if is_in_time else 0.0)
