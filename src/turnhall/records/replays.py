"""A finished match, position by position, as one seat saw it."""

from collections import Counter
from collections.abc import Callable
from typing import Any, TypeAlias

import msgspec
from msgspec import UNSET, Raw, Struct, UnsetType

from turnhall.records.log import Logged, read_kept, read_seen, shown_snapshot
from turnhall.records.record import Archived
from turnhall.rules.arrangements import SeatName
from turnhall.rules.drawing import drawing, draws
from turnhall.rules.errors import Disagreement
from turnhall.rules.migrations import carry_on
from turnhall.rules.outcome import Outcome, Seat
from turnhall.rules.position import view_of
from turnhall.rules.rulebook import Rulebook

PAGE_BYTES = 1 << 20

# Gives the board for an entry and one viewer's view of it, if there is one.
Drawer: TypeAlias = Callable[[Logged, Raw], Raw | None]


class Frame(Struct, frozen=True):
    ply: int
    active: tuple[Seat, ...]
    view: Raw
    events: list["FrameEvent"]
    outcome: Outcome | None
    # Of the rules that gave this view.
    revision: int
    board: Any = UNSET
    # In a realtime game, it came between two ticks.
    instant: bool | UnsetType = UNSET
    seat_names: tuple[SeatName, ...] | UnsetType = UNSET
    empty: tuple[Seat, ...] | UnsetType = UNSET


class FrameEvent(Struct, frozen=True):
    ply: int
    event: Raw


class ReplayPage:
    """The frames from ply `first` on, gathered from a log's entries in their order."""

    def __init__(self, seat: Seat | None, first: int, end: int, draw: Drawer) -> None:
        self.frames: list[Frame] = []
        self.first = first
        # The ply at which the next page starts.
        self.end = end
        self._seat = seat
        self._draw = draw
        self._bytes = 0

    def add(self, logged: Logged) -> None:
        """Add an entry's frame. It replaces the frame of a ply that was taken back."""
        if logged.kind == "takeback" or logged.seen is None:
            return
        seen, seat = read_seen(logged.seen), self._seat
        if not self.first <= seen.ply < self.end:
            return
        heard = [
            FrameEvent(seen.ply, Raw(e)) for hearer, e in seen.events if hearer in (None, seat)
        ]
        view = view_of(seen.views, seat)
        board = self._draw(logged, view)
        is_instant = seen.is_realtime and logged.kind not in ("start", "tick")
        shown = seen.ply, seen.active, view, heard, seen.outcome
        seating = seen.names or UNSET, seen.empty or UNSET
        frame = Frame(*shown, seen.revision, board or UNSET, is_instant or UNSET, *seating)
        self.frames[seen.ply - self.first :] = [frame]
        self._bytes += len(view) + len(board or b"") + sum(len(told.event) for told in heard)
        if self._bytes > PAGE_BYTES:
            self.end = seen.ply + 1


def drawer(rules: Rulebook | None, match: Archived, seat: Seat | None) -> Drawer:
    """Make a function that draws today's Python board from a stored state.

    It draws only if the result shows what the viewer saw at the time.
    """

    def draw(logged: Logged, view: Raw) -> Raw | None:
        if not (rules and draws(rules.game) and logged.kept):
            return None
        kept = read_kept(logged.kept)
        try:
            position = carry_on(rules, match.seed, shown_snapshot(kept), kept.revision)
        except Disagreement:
            return None
        # Today's view may tell more than the seat was told, of a match that is not open to all.
        today = position.view(seat)
        if today == view or (match.is_open and _values(view) <= _values(today)):
            return drawing(position, seat, may_move=False)
        return None

    return draw


def _values(view: Raw) -> Counter[object]:
    """Collect a view's values. A rename or a new field keeps them, and a new meaning does not."""
    values, left = Counter[object](), [msgspec.json.decode(view)]
    while left:
        part = left.pop()
        if isinstance(part, dict | list):
            left += part.values() if isinstance(part, dict) else part
        else:
            values[part] += 1
    return values
