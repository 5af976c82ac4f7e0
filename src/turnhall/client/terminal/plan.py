"""The form that says what to play, made from a game's description."""

from collections.abc import Iterator
from typing import Any

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import HorizontalGroup, VerticalScroll
from textual.widget import Widget
from textual.widgets import Input, Label, Static

from turnhall.bots import LEVELS
from turnhall.client import Clock, GameInfo, Refusal
from turnhall.client.client import Terms
from turnhall.client.terminal.pick import Pick
from turnhall.client.terminal.text import has_levels, plain, shown, spaced, words
from turnhall.protocol.wording import bot_name, capital, clock_name

PEOPLE = {
    "seek": "Someone of your rating",
    "public": "Anyone, from the lobby",
    "friend": "A friend, by code",
    "one_screen": "Someone at this keyboard",
}
CLOCKS = (
    None,
    *(Clock(60 * minutes, gain) for minutes, gain in ((1, 0), (3, 2), (5, 3), (10, 5), (30, 20))),
    Clock(days=1),
    Clock(days=3),
)
_READERS = {"integer": int, "number": float, "string": str}


class Plan(VerticalScroll, can_focus=False):
    BINDINGS = [
        Binding("up", "app.focus_previous", show=False),
        Binding("down", "app.focus_next", show=False),
    ]

    def __init__(self, game: GameInfo, before: "Plan | None") -> None:
        """Make the form, with the opponent and clock that the form `before` it had."""
        super().__init__()
        self.game = game
        way, clock = (before.opponent.value, before.clock.value) if before else ("medium", None)
        counts = game.seat_counts or [2]
        bots: dict[str, str] = {level: bot_name(level, has_levels(game)) for level in LEVELS}
        if len(set(bots.values())) == 1:
            # The level is kept for the next game that has levels.
            level = way if way in bots else "medium"
            bots = {level: bots[level]}
        self.opponent: Pick[str] = Pick(bots | PEOPLE, way, "opponent")
        self.clock: Pick[Clock | None] = Pick({c: clock_name(c) for c in CLOCKS}, clock, "clock")
        self.seats = Pick({count: str(count) for count in sorted(counts)}, counts[0], "seats")
        self._rated = Pick({False: "Casual", True: "Rated"}, False, "rated")
        self._limit = Static("A rated match limits each move's time.", classes="summary")
        self._options = {name: (shape, _field(shape)) for name, shape in _options(game.options)}
        self.on_pick_changed()

    def compose(self) -> ComposeResult:
        yield Static(shown(self.game.summary), classes="summary")
        yield _row("Against", self.opponent)
        if len(self.game.seat_counts) > 1:
            yield _row("Players", self.seats)
        if not self.game.tick_seconds:
            yield _row("Clock", self.clock)
        yield _row("Stakes", self._rated)
        yield self._limit
        for shape, field in self._options.values():
            if field:
                yield _row(shape["title"], field)

    def on_pick_changed(self) -> None:
        self._rated.disabled = self.opponent.value in (*LEVELS, "one_screen")
        if self._rated.disabled:
            self._rated.value = False
        is_untimed = self.clock.value is None and not self.game.tick_seconds
        self._limit.display = self._rated.value and is_untimed

    def terms(self) -> Terms:
        """Read the form as a match's terms. Raises a `Refusal` for an option that is unreadable."""
        return Terms(
            options={
                n: _read(shape, field) for n, (shape, field) in self._options.items() if field
            },
            seats=self.seats.value,
            rated=self._rated.value,
            clock=None if self.game.tick_seconds else self.clock.value,
        )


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


def _field(shape: dict[str, Any]) -> Input | Pick[Any] | None:
    """Make the field for an option. None if a form cannot ask for it, so it keeps its default."""
    usual = shape.get("default")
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
