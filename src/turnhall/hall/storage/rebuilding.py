"""Work out what a log showed by playing it again, where only its entries can be trusted.

That is so of every match that 0.1.0 stored, and of one whose newest state is damaged.
"""

from turnhall.hall.catalogue import Offered
from turnhall.hall.table.clocks import new_clocks
from turnhall.hall.table.entries import log_entry, read_clocks
from turnhall.hall.table.play import Play
from turnhall.hall.table.writes import Opening, Rebuilt
from turnhall.records import runs
from turnhall.records.log import Logged, Run, entry_of
from turnhall.rules.replay import follow, start


class Rebuilder:
    """Raises `Disagreement` if these rules tell another story."""

    def __init__(self, game: Offered, opening: Opening, *, paired: bool = False) -> None:
        settings = opening.settings
        position = start(game.rules, settings.options, settings.seats, opening.seed, opening.digest)
        clocks = new_clocks(settings, game.tick_seconds, paired=paired)
        self.play = Play.start(position, opening.version, opening.first_turn, clocks)
        self._game = game
        self._opening = opening
        self._runs: list[Run] = []
        self._rows = [log_entry(game, opening.match, self.play, opening.at, opening.version, None)]

    def add(self, logged: Logged) -> None:
        # A parked match is aborted without its rules, so its state does not say so.
        digest = None if logged.kind == "abort" else logged.digest
        position = follow(self.play.position, entry_of(logged), digest)
        clocks = read_clocks(logged.clocks) if logged.clocks else None
        self.play = self.play.after(
            position, self._first_seat(logged), logged.version, logged.turn, clocks
        )
        row = log_entry(self._game, logged.match, self.play, logged.at, logged.version, logged.turn)
        self._rows.append(row)
        if runs.is_due(row):
            self._runs += runs.pack_runs(self._rows[: -runs.UNPACKED_ENTRIES])
            del self._rows[: -runs.UNPACKED_ENTRIES]

    def finish(self) -> Rebuilt:
        if self.play.position.outcome:
            return Rebuilt(self._opening.match, [*self._runs, *runs.pack_runs(self._rows)], [])
        return Rebuilt(self._opening.match, self._runs, self._rows)

    def _first_seat(self, logged: Logged) -> int | None:
        users = [player.user for player in self._opening.players]
        user = None if logged.seat is None else users[logged.seat]
        return users.index(user) if user else None
