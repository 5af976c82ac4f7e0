"""The board for any game: its view as an outline, and its legal moves as a list."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Input, OptionList, Static

from turnhall.client.terminal.boards.board import Board
from turnhall.client.terminal.scene import Scene
from turnhall.client.terminal.text import lines, shown, spaced, words

# What is longer than this on one line gets a line for each of its parts.
SHORT = 44
# The screen says these in its own way.
_SAID_ELSEWHERE = ("seats", "out", "outcome")


class AnyBoard(Board):
    BINDINGS = [Binding("slash", "type", "Type a move")]

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self._view = Static()
        self._list = OptionList()
        self._list.border_title = "Your moves"
        self._field = Input(placeholder="A move, as a word or as JSON", compact=True)
        self._field.display = False
        self._moves: list[Any] = []

    @property
    def hint(self) -> str:
        state = self.scene.state
        return "Pick a move, or type one with /." if state.your_turn else ""

    def compose(self) -> ComposeResult:
        yield VerticalScroll(self._view, id="view")
        yield self._list
        yield self._field

    def take_keys(self) -> None:
        self._list.focus()
        self._field.display = False

    def show(self, scene: Scene) -> None:
        self.scene, view = scene, scene.state.view
        if isinstance(view, dict):
            view = {name: value for name, value in view.items() if name not in _SAID_ELSEWHERE}
        self._view.update(lines(list(outline(view, scene.names))))
        if scene.is_parked:
            self._list.display = self._field.display = False
        elif not self._list.display:
            self._list.display = True
            if not isinstance(self.screen.focused, Input):
                self.take_keys()
        if scene.state.moves != self._moves:
            was = self._moves[self._list.highlighted or 0] if self._moves else None
            moves = self._moves = scene.state.moves
            self._list.set_options([shown(self.name_move(move)) for move in moves])
            self._list.highlighted = moves.index(was) if was in moves else 0

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "type" or (bool(self.scene.mine) and not self.scene.is_parked)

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

    def _read_move(self, text: str) -> Any:
        for move in self._moves:
            if self.name_move(move).casefold() == text.casefold():
                return move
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
