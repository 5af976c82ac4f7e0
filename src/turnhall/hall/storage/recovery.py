"""Bring tables into line with the store after a commit has failed."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from turnhall.hall.live import LiveTable
from turnhall.hall.storage.interface import Loaded, StoredTable
from turnhall.hall.storage.waking import Unreadable, wake
from turnhall.hall.table.table import Table
from turnhall.protocol.refusal import unavailable

if TYPE_CHECKING:
    from turnhall.hall.hall import Hall


class Recovery:
    def __init__(self, hall: "Hall") -> None:
        self._hall = hall
        self._in_doubt: set[LiveTable] = set()

    def failed(self, tables: set[LiveTable]) -> None:
        self._in_doubt |= tables
        now = self._hall.time.now()
        for live in self._hall.tables:
            if live.held:
                step, live.held = live.held, None
                step.answer(unavailable())
                if live not in self._in_doubt:
                    live.working = live.committed
            if _is_timed(live):
                live.show_state(now, stopped=True)

    def recover(self, done: Callable[[bool], None]) -> None:
        self._in_doubt = {live for live in self._in_doubt if not live.is_gone}
        ids = [live.id for live in self._in_doubt]
        self._hall.storage.reload(ids, partial(self._loaded, done))

    def resumed(self) -> None:
        hall = self._hall
        for live in hall.tables:
            if _is_timed(live):
                live.show_state(hall.time.now())
            hall.alarms.set(live)
            hall.bots.prompt(live)

    def _loaded(self, done: Callable[[bool], None], found: list[Loaded] | Exception) -> None:
        if isinstance(found, Exception):
            done(False)
            return
        stored = {one.table: one for one in found}
        for live in self._in_doubt:
            if not live.is_gone:
                self._settle(live, stored.get(live.id))
        self._in_doubt.clear()
        done(True)

    def _settle(self, live: LiveTable, stored: Loaded | None) -> None:
        """Take the store's word for what the failed commit did to this table."""
        hall, shown = self._hall, live.committed
        table = self._read(stored) if stored else None
        if table is None:
            table = replace(shown, closed=True)
        elif live.is_stored and table.version == shown.version:
            # No move was stored, so the clocks carry on from where they stopped.
            chat = ("players_chat", "spectators_chat", "mutes")
            room = replace(shown.room, **{name: getattr(table.room, name) for name in chat})
            table = replace(shown, room=room)
        live.working = table
        hall.show(live, table)

    def _read(self, stored: Loaded) -> Table | None:
        if isinstance(stored, StoredTable):
            stored = replace(stored, quiet_since=None)
        try:
            return wake(self._hall.games, stored, self._hall.time.now()).table
        except Unreadable as why:
            self._hall.loader.set_aside(stored, str(why))
            return None


def _is_timed(live: LiveTable) -> bool:
    table = live.committed
    return bool(table.play and table.play.clocks and table.room.status == "playing")
