"""A match, position by position, as one seat saw it."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import msgspec
from msgspec import UNSET, Raw, Struct, UnsetType

from turnhall.records.log import Logged, read_kept, read_seen, shown_snapshot
from turnhall.rules.arrangements import SeatName
from turnhall.rules.drawing import drawing, draws
from turnhall.rules.errors import Disagreement
from turnhall.rules.migrations import carry_on
from turnhall.rules.outcome import Outcome, Seat
from turnhall.rules.position import view_of
from turnhall.rules.rulebook import Rulebook

PAGE_BYTES = 1 << 20

# Gives the board for an entry and one viewer's view of it, if there is one.
Drawer: TypeAlias = Callable[[Logged, Seat | None, Raw], Raw | None]
# The ply at which someone took a chair, and the one at which they left it, if they have.
Span: TypeAlias = tuple[int, int | None]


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
    excused: tuple[Seat, ...] | UnsetType = UNSET
    # The seat was not the reader's at this ply, so this is what a spectator saw.
    spectating: bool | UnsetType = UNSET


class FrameEvent(Struct, frozen=True):
    ply: int
    event: Raw


class ReplayPage:
    """The frames from ply `first` on, gathered from a log's entries in their order.

    With `stays`, the seat's own view is given only during those.
    """

    def __init__(
        self,
        seat: Seat | None,
        first: int,
        end: int,
        draw: Drawer,
        stays: Sequence[Span] | None = None,
    ) -> None:
        self.frames: list[Frame] = []
        self.first = first
        # The ply at which the next page starts.
        self.end = end
        self._seat = seat
        self._plies = range(first, end) if stays is None else _plies_of(stays, first, end)
        self._draw = draw
        self._bytes = 0

    def add(self, logged: Logged) -> None:
        """Add an entry's frame. It replaces the frame of a ply that was taken back."""
        if logged.kind == "takeback" or logged.seen is None:
            return
        seen = read_seen(logged.seen)
        if not self.first <= seen.ply < self.end:
            return
        seat = self._seat if seen.ply in self._plies else None
        heard = [
            FrameEvent(seen.ply, Raw(e)) for hearer, e in seen.events if hearer in (None, seat)
        ]
        view = view_of(seen.views, seat)
        board = self._draw(logged, seat, view)
        is_instant = seen.is_realtime and logged.kind not in ("start", "tick")
        shown = seen.ply, seen.active, view, heard, seen.outcome
        arranged = seen.names or UNSET, seen.empty or UNSET, seen.excused or UNSET
        seating = *arranged, seat != self._seat or UNSET
        frame = Frame(*shown, seen.revision, board or UNSET, is_instant or UNSET, *seating)
        self.frames[seen.ply - self.first :] = [frame]
        self._bytes += len(view) + len(board or b"") + sum(len(told.event) for told in heard)
        if self._bytes > PAGE_BYTES:
            self.end = seen.ply + 1


def _plies_of(stays: Sequence[Span], first: int, end: int) -> set[int]:
    """Those of a page's plies that fall within these stays."""
    spans = (range(max(first, joined), min(end, vacated or end)) for joined, vacated in stays)
    return {ply for span in spans for ply in span}


def drawer(rules: Rulebook | None, seed: bytes, is_open: bool) -> Drawer:
    """Make a function that draws today's Python board from a stored state.

    It draws only if the result shows what the viewer saw at the time.
    """

    def draw(logged: Logged, seat: Seat | None, view: Raw) -> Raw | None:
        if not (rules and draws(rules.game) and logged.kept):
            return None
        kept = read_kept(logged.kept)
        try:
            position = carry_on(rules, seed, shown_snapshot(kept), kept.revision)
        except Disagreement:
            return None
        # Today's view may tell more than the seat was told, of a match that is not open to all.
        today = position.view(seat)
        if today == view or (is_open and _values(view) <= _values(today)):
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
