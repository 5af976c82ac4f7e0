"""Turn one room's changes into TurnyJS's events."""

import asyncio
import math
from collections.abc import Callable

from turnhall.protocol.messages import State, TableMessage
from turnhall.protocol.vocabulary import Status


class Narrator:
    def __init__(self, emit: Callable[..., None]) -> None:
        self._emit = emit
        self._was_full = False
        self._table_status: Status | None = None
        self._last: State | None = None
        self._countdown: list[asyncio.TimerHandle] = []

    def see_table(self, table: TableMessage) -> bool:
        """Take in a `table` message, and return whether the ready check has failed."""
        seated = sum(not player.left for player in table.players if player)
        # Where players come and go, enough will do, and a match goes on with fewer.
        is_full = seated >= (table.fewest_players or table.seats) or bool(
            table.fewest_players and table.status in ("countdown", "playing")
        )
        was_full, before = self._was_full, self._table_status
        self._was_full, self._table_status = is_full, table.status
        is_rejoining = before is None and table.status in ("playing", "over")
        if is_full and not (was_full or is_rejoining or before == "playing"):
            self._emit("game:ready")
        # A player who leaves in mid-match forfeits it, which the state will tell.
        has_failed = was_full and not is_full and before != "playing"
        if has_failed:
            self.stop()
            self._emit("game:failed")
        return has_failed

    def see_state(self, state: State) -> None:
        last, self._last = self._last, state
        if state.match is None:
            return
        if last is None or last.match != state.match:
            self._emit("game:initial-state", state)
            last = None
        before = last.status if last else None
        if state.status == "countdown":
            if state.starts_in and not (last and last.starts_in):
                self._count_down(state.starts_in)
            return
        self.stop()
        if before == "countdown" and state.outcome and not state.outcome.places:
            return
        if before in (None, "countdown"):
            self._emit("game:started")
        if last is None or _progress(last) != _progress(state):
            self._emit("game:update-state", state)
        if state.outcome and before != "over":
            self._emit("game:over", state.outcome)

    def stop(self) -> None:
        while self._countdown:
            self._countdown.pop().cancel()

    def _count_down(self, seconds: float) -> None:
        call_later, first = asyncio.get_running_loop().call_later, math.ceil(seconds)
        self._emit("game:will-start-in", first)
        self._countdown = [
            call_later(seconds - left, self._emit, "game:will-start-in", left)
            for left in range(1, first)
        ]


def _progress(state: State) -> object:
    """The parts of a state whose change is news. A rematch offer alone changes none."""
    return state.status, state.ply, state.running
