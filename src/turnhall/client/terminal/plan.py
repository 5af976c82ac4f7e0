"""The form that says what to play, made from a game's description."""

from collections.abc import Iterator, Mapping
from typing import Any, TypedDict

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import HorizontalGroup, VerticalScroll
from textual.widget import Widget
from textual.widgets import Input, Label, Static

from turnhall.bots import LADDER
from turnhall.client import Clock, GameInfo, Refusal
from turnhall.client.terminal.clock_field import ClockField
from turnhall.client.terminal.pick import Pick
from turnhall.client.terminal.text import has_levels, plain, shown, spaced, usual_level, words
from turnhall.protocol.wording import bot_name, capital

PEOPLE = {
    "seek": "Someone of your rating",
    "public": "Anyone, from the lobby",
    "friend": "A friend, by code",
    "one_screen": "Someone at this keyboard",
}
_READERS = {"integer": int, "number": float, "string": str}


class Chosen(TypedDict):
    options: Mapping[str, Any]
    seats: int
    rated: bool
    clock: Clock | None


class TermsForm(VerticalScroll, can_focus=False):
    """A table's players, clock, stakes and options."""

    BINDINGS = [
        Binding("up", "app.focus_previous", show=False),
        Binding("down", "app.focus_next", show=False),
    ]

    def __init__(
        self,
        game: GameInfo,
        clock: Clock | None,
        seats: int | None,
        options: Mapping[str, Any],
        *,
        rated: bool,
    ) -> None:
        super().__init__()
        self.game = game
        counts = game.seat_counts or [2]
        self.clock = ClockField(game.clocks, clock)
        seats = seats if seats and seats in counts else counts[0]
        self.seats = Pick({count: str(count) for count in sorted(counts)}, seats, "seats")
        self._custom = _row("Custom clock", self.clock.typed)
        self._rated = Pick({False: "Casual", True: "Rated"}, rated, "rated")
        self._limit = Static("A rated match limits each move's time.", classes="summary")
        self._options = {
            name: (shape, _field(shape, options.get(name, shape.get("default"))))
            for name, shape in _options(game.options)
        }

    @property
    def may_be_rated(self) -> bool:
        return not self.game.fewest_players

    def compose(self) -> ComposeResult:
        self.on_pick_changed()
        if len(self.game.seat_counts) > 1:
            yield _row("Players", self.seats)
        if not self.game.tick_seconds:
            yield _row("Clock", self.clock.pick)
            yield self._custom
        yield _row("Stakes", self._rated)
        yield self._limit
        for shape, field in self._options.values():
            if field:
                yield _row(shape["title"], field)

    def on_pick_changed(self) -> None:
        self._rated.disabled = not self.may_be_rated
        if self._rated.disabled:
            self._rated.value = False
        self._custom.display = self.clock.is_custom
        is_timed = self.clock.is_custom or self.clock.listed or self.game.tick_seconds
        self._limit.display = self._rated.value and not is_timed

    def terms(self) -> Chosen:
        """Read the form. Raises a `Refusal` for an option or a clock that is unreadable."""
        return Chosen(
            options={
                n: _read(shape, field) for n, (shape, field) in self._options.items() if field
            },
            seats=self.seats.value,
            rated=self._rated.value,
            clock=None if self.game.tick_seconds else self.clock.read(),
        )


class Plan(TermsForm):
    """The terms of a new table, and whom to play."""

    def __init__(self, game: GameInfo, before: "Plan | None") -> None:
        """Keep the opponent of the form `before` it, and its clock if that suits this game."""
        way, clock = (before.wanted, before.clock.listed) if before else ("medium", None)
        super().__init__(game, clock if clock in game.clocks else None, None, {}, rated=False)
        bots: dict[str, str] = {each: bot_name(each, has_levels(game)) for each in game.bot_levels}
        ways = bots | PEOPLE
        self._inherited: str = way
        self._offered: str = way if way in ways else usual_level(game) or "seek"
        self.opponent: Pick[str] = Pick(ways, self._offered, "opponent")

    @property
    def wanted(self) -> str:
        """The opponent that was last chosen. A level that this game lacks is kept for the next."""
        return self._inherited if self.opponent.value == self._offered else self.opponent.value

    @property
    def may_be_rated(self) -> bool:
        return super().may_be_rated and self.opponent.value not in (*LADDER, "one_screen")

    def compose(self) -> ComposeResult:
        yield Static(shown(self.game.summary), classes="summary")
        yield _row("Against", self.opponent)
        yield from super().compose()


def _row(label: str, field: Widget) -> Widget:
    return HorizontalGroup(Label(shown(label)), field)


def _options(schema: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each option's schema, flattened, with `nullable` and a title."""
    for name, given in schema.get("properties", {}).items():
        branches = given.get("anyOf", [given])
        real = [branch for branch in branches if branch.get("type") != "null"]
        if len(real) == 1:
            target = schema.get("$defs", {}).get(real[0].get("$ref", "").rpartition("/")[2], {})
            extra = {"title": capital(spaced(name)), "nullable": len(branches) > 1}
            yield name, target | extra | real[0] | given


def _field(shape: dict[str, Any], usual: Any) -> Input | Pick[Any] | None:
    """Make the field for an option. None if a form cannot ask for it, so it keeps its default."""
    choices = [True, False] if shape.get("type") == "boolean" else shape.get("enum")
    if choices:
        choices = choices if usual in choices else [usual, *choices]
        return Pick({choice: capital(words(choice)) for choice in choices}, usual)
    if shape.get("type") in _READERS:
        return Input("" if usual is None else plain(str(usual)), compact=True)
    return None


def _read(shape: dict[str, Any], field: Input | Pick[Any]) -> Any:
    if isinstance(field, Pick):
        return field.value
    if shape["nullable"] and not field.value.strip():
        return None
    try:
        value = _READERS[shape["type"]](field.value)
    except ValueError:
        whole = "whole " if shape["type"] == "integer" else ""
        raise Refusal("bad_request", f"{shape['title']} must be a {whole}number.") from None
    least, most = shape.get("minimum"), shape.get("maximum")
    if least is not None and most is not None and not least <= value <= most:
        raise Refusal("bad_request", f"{shape['title']} must be from {least} to {most}.")
    return value
