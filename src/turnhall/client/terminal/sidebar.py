"""Beside the board: who is playing, their clocks, and what has been done and said."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from turnhall import Seat
from turnhall.client import Event, Timer
from turnhall.client.terminal.scene import Scene
from turnhall.client.terminal.text import LOW_SECONDS, lines, shown, time_left, words

SHOWN_EVENTS = 60
SHOWN_TIMERS = 3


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
    def show(self, scene: Scene, times: Mapping[Seat, Content]) -> None:
        """List the seats. If too many for the screen, the viewer's and the movers' come first."""
        room, most = scene.room, max(4, self.screen.size.height // 3)
        seats = list(range(len(scene.names)))
        if len(seats) > most:
            active = scene.awaited
            seats.sort(key=lambda s: (s not in room.yours, s not in active, not room.players[s]))
            # In a match, the moves and the chat need the lines more.
            seats = sorted(seats[: most - 1 if scene.is_gathering else max(3, most // 2 - 1)])
        rows, has_space = [], 2 * len(seats) <= most
        for seat in seats:
            titles = scene.titles(seat)
            beside = () if has_space else titles
            rows.append(seat_line(scene, seat, beside, self.size.width, times.get(seat)))
            if titles and has_space:
                below = shown(f"    {' · '.join(titles)}", "$text-muted")
                rows.append(below.truncate(max(1, self.size.width), ellipsis=True))
        if more := len(scene.names) - len(seats):
            rows.append(shown(f"    {more} more: press p", "$text-muted"))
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


def seat_line(
    scene: Scene, seat: Seat, titles: Sequence[str], width: int, time: Content | None = None
) -> Content:
    note = _note(scene, seat) + (time or "")
    name = shown(scene.names[seat], "bold" if seat in scene.awaited else "$text-muted")
    beside = shown("".join(f" · {title}" for title in titles), "$text-muted")
    room = max(1, width - 4 - note.cell_length)
    # A long name gives way to what the rules call the seat, but keeps its first letters.
    name = name.truncate(max(6, room - beside.cell_length), ellipsis=True)
    label = (name + beside).truncate(room, ellipsis=True, pad=True)
    return Content.assemble(scene.badge(seat), " ", label, note)


def seat_times(
    scene: Scene, clocks: Sequence[float], timers: Sequence[Timer], *, is_known: bool
) -> dict[Seat, Content]:
    """Each seated player's clock, or their deadline if that comes sooner."""
    players, running = scene.room.players, {*scene.state.running}
    times = {s: left for s, left in enumerate(clocks[: len(players)]) if players[s]}
    for timer in timers:
        if timer.seat is not None and timer.left < times.get(timer.seat, math.inf):
            times[timer.seat] = timer.left
            running.add(timer.seat)
    return {s: _clock(t if is_known else None, is_running=s in running) for s, t in times.items()}


def timer_lines(scene: Scene, timers: Sequence[Timer]) -> list[Content]:
    """The rules' countdowns, and the viewer's own deadline."""
    return [
        shown(
            f"{timer.label or 'Move within'} {time_left(timer.left)}",
            "$text-warning" if timer.left < LOW_SECONDS else "",
        )
        for timer in timers
        if timer.label or timer.seat in scene.room.yours
    ][:SHOWN_TIMERS]


def move_lines(
    scene: Scene, events: Sequence[Event], name_move: Callable[[Any], str]
) -> list[Content]:
    def line(event: Any) -> Content:
        match event:
            case {"seat": int(seat), "text": str(text), **rest} if seat in range(len(scene.names)):
                more = (words(value, scene.names, str(field)) for field, value in rest.items())
                return scene.badge(seat) + shown(" ".join(("", scene.names[seat], text, *more)))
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
