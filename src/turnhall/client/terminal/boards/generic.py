"""The board for any game: its drawing or an outline of its view, and a list of its legal moves."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Input, OptionList, Static

from turnhall.client.terminal.boards.board import Board
from turnhall.client.terminal.boards.drawn import Drawing
from turnhall.client.terminal.scene import Scene
from turnhall.client.terminal.text import lines, shown, spaced, words

# What is longer than this on one line gets a line for each of its parts.
SHORT = 44
# The screen says these in its own way.
_SAID_ELSEWHERE = ("seats", "out", "outcome")
_AMOUNT = re.compile(r"[0-9][0-9,]{0,20}")


class AnyBoard(Board):
    BINDINGS = [Binding("slash", "type", "Type a move"), Binding("f", "lift", "Peek")]

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self._view = Static()
        self._list = OptionList()
        self._list.border_title = "Your moves"
        self._field = Input(placeholder="A move, as a word or as JSON", compact=True)
        self._field.display = False
        self._moves: list[Any] = []
        self._labels: list[str] = []
        self._drawing: Drawing | None = None
        self._is_lifted = False

    @property
    def hint(self) -> str:
        if not self.scene.state.your_turn:
            return ""
        if self._drawing and self._drawing.amounts:
            return f"{self._drawing.amounts}: press / and type it."
        return "Pick a move, or type one with /."

    def compose(self) -> ComposeResult:
        yield VerticalScroll(self._view, id="view")
        yield self._list
        yield self._field

    def take_keys(self) -> None:
        self._list.focus()
        self._field.display = False

    def show(self, scene: Scene) -> None:
        had_flaps = self._has_flaps
        self.scene, self._drawing = scene, Drawing.of(scene)
        self._draw()
        if had_flaps != self._has_flaps:
            self.refresh_bindings()
        if scene.is_parked:
            self._list.display = self._field.display = False
        elif not self._list.display:
            self._list.display = True
            if not isinstance(self.screen.focused, Input):
                self.take_keys()
        labels = [self._label(move) for move in scene.state.moves]
        if (scene.state.moves, labels) != (self._moves, self._labels):
            was = self._moves[self._list.highlighted or 0] if self._moves else None
            moves = self._moves = scene.state.moves
            self._labels = labels
            self._list.set_options(map(shown, labels))
            self._list.highlighted = moves.index(was) if was in moves else 0

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "lift":
            return self._has_flaps
        return action != "type" or (bool(self.scene.mine) and not self.scene.is_parked)

    def on_resize(self) -> None:
        self._draw()

    def action_lift(self) -> None:
        self._is_lifted = not self._is_lifted
        self._draw()

    def action_type(self) -> None:
        self._field.display = True
        self._field.focus()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        # A new list may have come since the key was pressed.
        if event.option in self._list.options:
            self.play(self._moves[event.option_index])

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        if text := event.value.strip():
            self.play(self._read_move(text))
            # Left in place in case it is refused, and replaced by whatever is typed next.
            self._field.select_all()
            if self._drawing and self._drawing.amounts:
                # An amount is typed only now and then, and the next move is likely a listed one.
                self.take_keys()

    @property
    def _has_flaps(self) -> bool:
        return bool(self._drawing and (self._drawing.flaps or self._drawing.explained))

    def _draw(self) -> None:
        self._is_lifted &= self._has_flaps
        if self._drawing:
            # Less the padding and a scroll bar.
            rows = self._drawing.lines(self.size.width - 3, lifted=self._is_lifted)
        else:
            view = self.scene.state.view
            if isinstance(view, dict):
                view = {name: value for name, value in view.items() if name not in _SAID_ELSEWHERE}
            rows = list(outline(view, self.scene.names))
        self._view.update(lines(rows))

    def _label(self, move: Any) -> str:
        return (self._drawing and self._drawing.name(move)) or self.name_move(move)

    def _read_move(self, text: str) -> Any:
        for move, label in zip(self._moves, self._labels, strict=True):
            if text.casefold() in (label.casefold(), self.name_move(move).casefold()):
                return move
        if self._drawing and self._drawing.amounts and _AMOUNT.fullmatch(text):
            return self._drawing.with_amount(int(text.replace(",", "")))
        try:
            return msgspec.json.decode(text)
        except (msgspec.DecodeError, RecursionError):
            return text


def outline(value: Any, names: Sequence[str], field: str = "", depth: int = 0) -> Iterator[Content]:
    label = shown("  " * (depth - 1) + f"{spaced(field)}  " if field else "", "$text-muted")
    text = words(value, names, field)
    is_flat = isinstance(value, list) and not any(isinstance(v, list | dict) for v in value)
    if not isinstance(value, list | dict) or is_flat or (depth and len(text) <= SHORT):
        yield label + shown(text)
        return
    if field:
        yield label
    for name, part in value.items() if isinstance(value, dict) else enumerate(value):
        yield from outline(part, names, str(name), depth + 1)
