"""Beside the board: who is playing, their clocks, and what has been done and said."""

from collections.abc import Callable, Sequence
from typing import Any

from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from turnhall import Seat
from turnhall.client import Event
from turnhall.client.terminal.scene import Scene
from turnhall.client.terminal.text import LOW_SECONDS, lines, shown, time_left, words

SHOWN_EVENTS = 60


class Lines(Static):
    """Text that is laid out again only when it changes. The clocks update ten times a second."""

    _shown = Content()

    def put(self, rows: Sequence[Content], *, layout: bool = True) -> bool:
        text = lines(rows)
        if text.is_same(self._shown):
            return False
        self._shown = text
        self.update(text, layout=layout)
        return True


class Roster(Lines):
    def show(self, scene: Scene, clocks: Sequence[float | None]) -> None:
        rows = []
        for seat, name in enumerate(scene.names):
            note = _note(scene, seat)
            if seat < len(clocks):
                note += _clock(clocks[seat], is_running=seat in scene.state.running)
            room = max(1, self.size.width - 4 - note.cell_length)
            style = "bold" if seat in scene.state.active else "$text-muted"
            label = shown(name, style).truncate(room, ellipsis=True, pad=True)
            rows.append(Content.assemble(scene.badge(seat), " ", label, note))
        self.put(rows, layout=len(rows) != self.size.height)


class Scroll(VerticalScroll, can_focus=False):
    """A list of lines that scrolls to keep the newest in view."""

    def __init__(self, title: str) -> None:
        self._text = Lines()
        super().__init__(self._text)
        self.border_title = title

    def show(self, rows: list[Content]) -> None:
        if self._text.put(rows):
            self.scroll_end(animate=False)


def move_lines(
    scene: Scene, events: Sequence[Event], name_move: Callable[[Any], str]
) -> list[Content]:
    def line(event: Any) -> Content:
        match event:
            case {"seat": int(seat), **rest} if seat in range(len(scene.names)):
                only_move = rest.keys() == {"move"}
                said = name_move(rest["move"]) if only_move else words(rest, scene.names)
                return scene.badge(seat) + shown(f" {said}")
            case _:
                return shown(words(event, scene.names))

    return [line(happening.event) for happening in events[-SHOWN_EVENTS:]]


def _note(scene: Scene, seat: Seat) -> Content:
    player, outcome = scene.room.players[seat], scene.state.outcome
    if player is None:
        return Content()
    if seat in scene.state.stand_ins:
        return shown(" bot", "$text-muted")
    if player.left or (seat in scene.state.out and not outcome):
        return shown(" left" if player.left else " out", "$text-muted")
    if player.user and not player.present:
        return shown(" away", "$text-warning")
    if player.ready and player.user and not scene.state.in_match:
        return shown(" ready", "$text-success")
    if outcome and outcome.scores and seat < len(outcome.scores):
        return shown(f" {outcome.scores[seat]:g}")
    if player.rating is not None:
        return shown(f" {player.rating}{'?' if player.provisional else ''}", "$text-muted")
    return Content()


def _clock(seconds: float | None, *, is_running: bool) -> Content:
    if seconds is None:
        return shown("  -:-- ", "$text-muted")
    running = "bold white on $error" if seconds < LOW_SECONDS else "bold $background on $foreground"
    style = running if is_running else "$text-muted"
    return Content.assemble(" ", shown(f" {time_left(seconds)} ", style))
