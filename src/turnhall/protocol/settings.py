"""What a table is set up to play."""

import math
from collections.abc import Mapping
from typing import Annotated, Any

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType
from msgspec.structs import replace

from turnhall.protocol.refusal import Refusal
from turnhall.rules.clocks import clocks_of
from turnhall.rules.errors import BadGame, BadOptions
from turnhall.rules.rulebook import Rulebook

DAY = 86_400
# The seconds for each move of a rated match that has no clock.
MOVE_LIMIT = 600

_KINDS = "A clock is {initial, increment} in seconds, {per_turn} in seconds, or {days} a move."


class TimeControl(Struct, frozen=True):
    """A clock: seconds to start with and to add for each turn, days a move, or seconds a turn."""

    initial: Annotated[float, Meta(ge=1, le=DAY)] | UnsetType = UNSET
    increment: Annotated[float, Meta(ge=0, le=3600)] | UnsetType = UNSET
    days: Annotated[int, Meta(ge=1, le=30)] | UnsetType = UNSET
    per_turn: Annotated[float, Meta(ge=1, le=DAY)] | UnsetType = UNSET

    @property
    def allowance(self) -> float:
        return self.initial or self.per_turn or (self.days or 0) * DAY

    @property
    def expected_seconds(self) -> float:
        """What one player would use in a match of forty moves."""
        if self.per_turn:
            return 40 * self.per_turn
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
        """Whether the allowance is for each move, and not for a turn or the whole match."""
        return self.clock is None or self.is_correspondence


def read_settings(
    rules: Rulebook,
    options: Mapping[str, Any] | None,
    seats: int | None,
    clock: TimeControl | None,
    *,
    rated: bool,
) -> Settings:
    try:
        whole = spelt_out(rules.read_options(options))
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


def with_every_option(rules: Rulebook, settings: Settings) -> Settings:
    """Stored settings, with the defaults of any options that the game has gained since."""
    return replace(settings, options=spelt_out(rules.default_options) | settings.options)


def suited_clocks(rules: Rulebook) -> list[TimeControl | None]:
    """The clocks that suit a game, with the usual one first. Raises `BadGame`."""
    suited: list[TimeControl | None] = []
    for given in clocks_of(rules.game):
        try:
            if unknown := set(given or ()) - set(TimeControl.__struct_fields__):
                raise ValueError(f"A clock has no {unknown.pop()!r}. {_KINDS}")
            clock = msgspec.convert(given, TimeControl | None)
            suited.append(clock and _read_clock(rules, clock))
        except (ValueError, Refusal) as error:
            raise BadGame(f"{rules.game.__name__} has {given} in @clocks. {error}") from None
    return list(dict.fromkeys(suited))


def _read_clock(rules: Rulebook, clock: TimeControl) -> TimeControl:
    if rules.game.tick_seconds:
        raise Refusal("bad_request", f"{rules.game.name} runs in real time, so it has no clock.")
    kinds = sum(map(bool, (clock.initial, clock.per_turn, clock.days)))
    if kinds != 1 or (clock.increment and not clock.initial):
        raise Refusal("bad_request", _KINDS)
    if clock.initial:
        return TimeControl(clock.initial, clock.increment or 0)
    return TimeControl(days=clock.days, per_turn=clock.per_turn)


def spelt_out(options: Struct) -> dict[str, Any]:
    """Every option as plain JSON, even those that `omit_defaults` leaves out."""
    pairs = zip(options.__struct_encode_fields__, msgspec.structs.astuple(options), strict=True)
    every = {name: value for name, value in pairs if value is not msgspec.UNSET}
    whole: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(every))
    return whole
