"""What a table is set up to play."""

import math
from collections.abc import Mapping
from typing import Annotated, Any

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from turnhall.protocol.refusal import Refusal
from turnhall.rules.errors import BadOptions
from turnhall.rules.rulebook import Rulebook

DAY = 86_400
# The seconds for each move of a rated match that has no clock.
MOVE_LIMIT = 600


class TimeControl(Struct, frozen=True):
    """A clock: seconds to start with and seconds added for each move, or else days a move."""

    initial: Annotated[float, Meta(ge=1, le=DAY)] | UnsetType = UNSET
    increment: Annotated[float, Meta(ge=0, le=3600)] | UnsetType = UNSET
    days: Annotated[int, Meta(ge=1, le=30)] | UnsetType = UNSET

    @property
    def allowance(self) -> float:
        return self.initial or (self.days or 0) * DAY

    @property
    def expected_seconds(self) -> float:
        """What one player would use in a match of forty moves."""
        return self.allowance + 40 * (self.increment or 0)


class Settings(Struct, frozen=True, kw_only=True):
    game: str
    options: dict[str, Any]
    seats: int
    rated: bool = False
    clock: TimeControl | None = None
    public: bool = False
    countdown: float = 3
    # How many must be ready, if the game is a `DropIn`.
    fewest_players: int | None = None

    @property
    def terms(self) -> tuple[object, ...]:
        """What a player agrees to by sitting down."""
        return self.game, self.options, self.seats, self.rated, self.clock

    @property
    def is_correspondence(self) -> bool:
        return bool(self.clock and self.clock.days)

    @property
    def allowance(self) -> float:
        """The seconds that a seat starts with."""
        return self.clock.allowance if self.clock else MOVE_LIMIT if self.rated else math.inf

    @property
    def times_each_move(self) -> bool:
        """Whether the allowance is for each move, and not for the whole match."""
        return not (self.clock and self.clock.initial)


def read_settings(
    rules: Rulebook,
    options: Mapping[str, Any] | None,
    seats: int | None,
    clock: TimeControl | None,
    *,
    rated: bool,
) -> Settings:
    try:
        whole = msgspec.json.decode(msgspec.json.encode(rules.read_options(options)))
        seats = rules.read_seats(seats)
    except BadOptions as error:
        raise Refusal("bad_request", str(error)) from None
    if rated and not rules.game.refereed:
        raise Refusal("bad_request", f"Nobody referees {rules.game.name}, so it is never rated.")
    if rated and rules.is_drop_in:
        raise Refusal(
            "bad_request", f"Players come and go in {rules.game.name}, so it is never rated."
        )
    if rated and seats < 2:
        raise Refusal("bad_request", "A rated match needs at least two players.")
    clock = clock and _read_clock(rules, clock)
    return Settings(
        game=rules.game.name,
        options=whole,
        seats=seats,
        rated=rated,
        clock=clock,
        fewest_players=rules.fewest_players,
    )


def _read_clock(rules: Rulebook, clock: TimeControl) -> TimeControl:
    if rules.game.tick_seconds:
        raise Refusal("bad_request", f"{rules.game.name} runs in real time, so it has no clock.")
    if clock.days and not (clock.initial or clock.increment):
        return TimeControl(days=clock.days)
    if clock.initial and not clock.days:
        return TimeControl(clock.initial, clock.increment or 0)
    raise Refusal("bad_request", "A clock is {initial, increment} in seconds, or {days} a move.")
