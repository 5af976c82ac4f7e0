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

TICK = Entry("tick")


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

    __slots__ = ("before", "position", "setup")

    def __init__(self, setup: Setup, position: Position, before: "Scene | None" = None) -> None:
        self.setup = setup
        self.position = position
        self.before = before

    @property
    def rules(self) -> Rulebook:
        return self.setup.rules

    @property
    def length(self) -> int:
        return self.position.length

    @property
    def log(self) -> list[Entry]:
        return [scene.position.entry for scene in self.history() if scene.position.entry]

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

    def after(self, entry: Entry) -> "Scene":
        return Scene(self.setup, self.position.after(entry), self)

    def again(self) -> Position:
        """Play the entry that led here once more."""
        if self.before and self.position.entry:
            return self.before.position.after(self.position.entry)
        return self.setup.start().position


def next_entries(position: Position) -> list[Entry]:
    """Every listed move, and a tick if the game has them."""
    entries = [
        Entry("move", seat, move) for seat in position.active for move in position.listed(seat)
    ]
    ticks = position.rules.game.tick_seconds and not position.outcome
    return [*entries, TICK] if ticks else entries


def play_what_fits(scene: Scene, log: Iterable[Entry]) -> Iterator[Scene]:
    """Play a log that has parts missing, and yield each scene.

    A move out of turn is given to an active seat. An entry that fails is skipped.
    """
    for entry in log:
        active = scene.position.active
        if entry.kind == "move" and active and entry.seat not in active:
            entry = Entry("move", active[0], entry.move)
        try:
            scene = scene.after(entry)
        except (IllegalMove, RulesError):
            continue
        yield scene
