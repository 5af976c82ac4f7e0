"""What the hall asks of whatever runs its bots."""

from collections.abc import Callable
from typing import Protocol

from msgspec import Struct

from turnhall.bots.bot import Level
from turnhall.rules.match import Observation


class Job(Struct, frozen=True):
    """A request for one move, or for one judgement."""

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
    """Whatever runs bots: the pool on a server, or a fake in tests."""

    def think(self, job: Job, done: Callable[[Answer | None], None]) -> None:
        """Start a job and return. Call `done` later, exactly once, with None if the bot failed."""
