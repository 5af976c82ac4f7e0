"""Work out what a log showed by playing it again, where only its entries can be trusted.

That is so of every match that 0.1.0 stored, and of one whose newest state is damaged.
"""

from msgspec.structs import replace

from turnhall.hall.catalogue import Offered
from turnhall.hall.table.clocks import new_clocks
from turnhall.hall.table.entries import log_entry, read_clocks
from turnhall.hall.table.room import Chair, Room
from turnhall.hall.table.table import Table
from turnhall.hall.table.writes import Opening, Rebuilt
from turnhall.protocol.user import User
from turnhall.records import runs
from turnhall.records.log import Logged, Run, entry_of
from turnhall.rules.replay import follow, start


class Rebuilder:
    """Raises `Disagreement` if these rules tell another story."""

    def __init__(self, game: Offered, opening: Opening, *, paired: bool = False) -> None:
        settings = opening.settings
        position = start(game.rules, settings.options, settings.seats, opening.seed, opening.digest)
        chairs = tuple(Chair(User(p.user, "")) if p.user else None for p in opening.players)
        room = Room(
            id=opening.table,
            code="",
            created=opening.at,
            settings=settings,
            chairs=chairs,
            match=opening.match,
            paired=paired,
        )
        clocks, version = new_clocks(room, game.tick_seconds), opening.version
        # Its room has only what the log's rows are made from.
        self.table = Table(game, room, 0, 0).with_match(
            position, version, opening.first_turn, clocks
        )
        self.position = position
        self._match = opening.match
        self._runs: list[Run] = []
        self._rows = [log_entry(self.table, opening.at, None)]

    def add(self, logged: Logged) -> None:
        # A parked match is aborted without its rules, so its state does not say so.
        digest = None if logged.kind == "abort" else logged.digest
        self.position = follow(self.position, entry_of(logged), digest)
        table = self.table.after(self.position, logged.version, 0, logged.turn, 0)
        self.table = replace(table, clocks=read_clocks(logged.clocks) if logged.clocks else None)
        row = log_entry(self.table, logged.at, logged.turn)
        self._rows.append(row)
        if runs.is_due(row):
            kept = runs.rows_to_keep(row)
            self._runs += runs.pack_runs(self._rows[:-kept])
            del self._rows[:-kept]

    def finish(self) -> Rebuilt:
        if self.position.outcome:
            return Rebuilt(self._match, [*self._runs, *runs.pack_runs(self._rows)], [])
        return Rebuilt(self._match, self._runs, self._rows)
