"""Time a match by its log. Its stopwatch starts with the first move."""

from turnhall.records.log import Logged
from turnhall.rules.outcome import Seat


class Timing:
    """The times of the entries that stand, gathered from a log in its order."""

    def __init__(self) -> None:
        # The number of the newest entry.
        self.length = 0
        # The time of day of the first move.
        self.began: float | None = None
        # For each ply, its seconds on the stopwatch, and its seat if it is a move.
        self._plies: list[tuple[float, Seat | None]] = [(0.0, None)]

    def add(self, logged: Logged) -> None:
        self.length = logged.number
        if logged.kind == "takeback":
            while self._plies.pop()[1] != logged.seat:
                pass
            return
        is_move = logged.kind == "move"
        if is_move and self.began is None:
            self.began = logged.at
        self._plies.append((self.seconds_at(logged.at) or 0.0, logged.seat if is_move else None))

    def seconds_at(self, moment: float) -> float | None:
        """The stopwatch at a time of day. It never runs back, though a server's clock may."""
        if self.began is None:
            return None
        # Each is rounded as a packed log rounds it, so that packing changes no time.
        return max(self._plies[-1][0], round(round(moment, 3) - round(self.began, 3), 3))

    @property
    def plies(self) -> list[float]:
        return [seconds for seconds, _ in self._plies]

    @property
    def last_moves(self) -> dict[Seat, float]:
        return {seat: seconds for seconds, seat in self._plies if seat is not None}
