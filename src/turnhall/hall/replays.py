"""A finished match, position by position, as one seat saw it."""

from typing import Any

from msgspec import UNSET, Raw, Struct, UnsetType

from turnhall.hall.ledger import Logged
from turnhall.hall.records import Archived
from turnhall.hall.recovery import entry_of
from turnhall.rules.drawing import drawing
from turnhall.rules.outcome import Outcome, Seat
from turnhall.rules.replay import follow, start
from turnhall.rules.rulebook import Rulebook

PAGE_BYTES = 1 << 20


class Frame(Struct, frozen=True):
    ply: int
    active: tuple[Seat, ...]
    view: Raw
    events: list["FrameEvent"]
    outcome: Outcome | None
    board: Any = UNSET
    # In a realtime game, it came between two ticks.
    instant: bool | UnsetType = UNSET


class FrameEvent(Struct, frozen=True):
    ply: int
    event: Raw


class ReplayPage:
    """The frames from ply `first` on, gathered as the log is followed. Raises `Disagreement`."""

    def __init__(
        self, match: Archived, rules: Rulebook, seat: Seat | None, first: int, most: int
    ) -> None:
        summary = match.summary
        self.frames: list[Frame] = []
        # The ply at which the next page starts.
        self.end = first + most
        self._first = first
        self._seat = seat
        self._bytes = 0
        self._position = start(rules, summary.options, summary.seats, match.seed, match.digest)
        self._add_frame()

    @property
    def has_more(self) -> bool:
        return self._position.snapshot.ply >= self.end

    def follow(self, logged: Logged) -> None:
        self._position = follow(self._position, entry_of(logged), logged.digest)
        if logged.kind == "takeback":
            del self.frames[max(0, self._position.snapshot.ply + 1 - self._first) :]
        else:
            self._add_frame()

    def _add_frame(self) -> None:
        position, seat = self._position, self._seat
        ply, entry = position.snapshot.ply, position.entry
        if not self._first <= ply < self.end:
            return
        heard = [FrameEvent(ply, Raw(e)) for hearer, e in position.events if hearer in (None, seat)]
        view, board = position.view(seat), drawing(position, seat, may_move=False)
        is_instant = bool(position.rules.game.tick_seconds and entry and entry.kind != "tick")
        self.frames.append(
            Frame(
                ply,
                position.active,
                view,
                heard,
                position.outcome,
                board or UNSET,
                is_instant or UNSET,
            )
        )
        self._bytes += len(view) + len(board or b"") + sum(len(told.event) for told in heard)
        if self._bytes > PAGE_BYTES:
            self.end = ply + 1
