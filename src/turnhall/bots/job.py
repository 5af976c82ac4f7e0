"""What the hall asks of whatever runs its bots."""

from collections.abc import Callable
from typing import Protocol

from msgspec import Struct

from turnhall.bots.bot import Level
from turnhall.rules.match import Observation


class Job(Struct, frozen=True):
    # Names one seat of one match, so that the same bot can be asked again and keep its plans.
    key: str
    level: Level
    observation: Observation
    seconds: float
    # Asks for a `Judgement`, not for a move.
    judging: bool = False
    # Who it is for. Owners are served in turn.
    owner: str = ""


class Answer(Struct, frozen=True):
    move: bytes  # JSON
    pace: float


class Thinker(Protocol):
    def think(self, job: Job, done: Callable[[Answer | None], None]) -> None:
        """Return at once, and call `done` later, exactly once: with None if the bot failed."""
