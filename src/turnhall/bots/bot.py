"""The `Bot` interface, and the types of a bot's judgement."""

import random
from abc import ABC, abstractmethod
from typing import Any, Literal, TypeAlias, get_args

from msgspec import Struct

from turnhall.rules.match import Observation

Level: TypeAlias = Literal[
    "random", "beginner", "easy", "casual", "medium", "skilled", "advanced", "tough", "strong"
]
# Every level, weakest first, and the four that every bot plays.
LADDER: tuple[Level, ...] = get_args(Level)
LEVELS: tuple[Level, ...] = ("random", "easy", "medium", "strong")
_NEAREST: dict[Level, Level] = {
    "beginner": "easy",
    "casual": "easy",
    "skilled": "medium",
    "advanced": "strong",
    "tough": "strong",
}


def nearest(level: Level) -> Level:
    """The one of `LEVELS` that stands in for a level which a bot does not have."""
    return _NEAREST.get(level, level)


class Candidate(Struct, frozen=True):
    """A move, and a bot's estimate of it."""

    move: Any
    # The mover's chance of winning after this move.
    chance: float
    # Its share of the bot's attention, from 0 to 1.
    weight: float
    # Plies to a proven end, counting this move.
    ends_in: int | None = None
    # Whether `chance` is the exact result. `ends_in` implies it.
    proven: bool = False


class Judgement(Struct, frozen=True):
    """A bot's estimate of a position."""

    # For each seat, from 0 (a loss) to 1 (a win). A draw counts as a share.
    chances: list[float]
    # Best first. Moves that the bot never considered may be left out.
    candidates: list[Candidate]
    # The moves expected next, from the best candidate on.
    line: list[Any]
    # Plies to a proven end.
    ends_in: int | None = None
    # Whether `chances` is the exact result. `ends_in` implies it.
    proven: bool = False
    # Whether it was cut short, or made without the bot's own engine. A review does not keep it.
    provisional: bool = False


class Bot(ABC):
    """Chooses moves from what its seat can see, and nothing else."""

    # The least time that a move should appear to take at a table. The hall does the waiting.
    pace: float = 0.4

    def __init__(self, level: Level = "medium", seed: int | None = None) -> None:
        self.level = level
        self.random = random.Random(seed)

    @abstractmethod
    def choose(self, observation: Observation, seconds: float = 1.0) -> Any:
        """A legal move, within `seconds`."""

    def prepare(self) -> None:  # noqa: B027
        """Block until the bot is at full strength, for example compiled.

        A bot must also be able to play without this call.
        """

    def judge(self, observation: Observation, seconds: float = 1.0) -> Judgement:
        """Estimate a position in which this seat has a move, within `seconds`. Optional."""
        raise NotImplementedError

    def review(self, observation: Observation, seconds: float = 1.0, seed: int = 0) -> Judgement:
        """Like `judge`, but by a fixed amount of work, which takes an idle core about `seconds`.

        The same arguments should give the same judgement, however busy the machine. Optional.
        """
        return self.judge(observation, seconds)


class RandomBot(Bot):
    def choose(self, observation: Observation, seconds: float = 1.0) -> Any:
        return self.random.choice(observation.moves)
