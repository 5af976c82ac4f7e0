"""Bring tables into line with the store after a commit has failed."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from turnhall.hall.alarms import Alarms
from turnhall.hall.bot_seats import BotSeats
from turnhall.hall.catalogue import Catalogue
from turnhall.hall.directory import Directory
from turnhall.hall.live import LiveTable
from turnhall.hall.publisher import Publisher
from turnhall.hall.storage.interface import Loaded, Storage, StoredTable
from turnhall.hall.storage.loader import Loader
from turnhall.hall.storage.waking import Unreadable, wake
from turnhall.hall.table.table import Table
from turnhall.hall.timekeeper import Timekeeper


class Recovery:
    def __init__(
        self,
        games: Catalogue,
        tables: Directory,
        storage: Storage,
        loader: Loader,
        publisher: Publisher,
        alarms: Alarms,
        bots: BotSeats,
        time: Timekeeper,
    ) -> None:
        self._games = games
        self._tables = tables
        self._storage = storage
        self._loader = loader
        self._publisher = publisher
        self._alarms = alarms
        self._bots = bots
        self._time = time
        self._in_doubt: set[LiveTable] = set()

    def failed(self, tables: set[LiveTable]) -> None:
        self._in_doubt |= tables
        now = self._time.now()
        for live in self._tables:
            if live.held:
                live.drop_held()
                if live not in self._in_doubt:
                    live.working = live.committed
            if _is_timed(live):
                live.show_state(now, stopped=True)

    def recover(self, done: Callable[[bool], None]) -> None:
        self._in_doubt = {live for live in self._in_doubt if not live.is_gone}
        ids = [live.id for live in self._in_doubt]
        self._storage.reload(ids, partial(self._loaded, done))

    def resumed(self) -> None:
        for live in self._tables:
            live.presence.interrupted |= live.members - live.presence.connections.keys()
            if _is_timed(live):
                live.show_state(self._time.now())
            self._alarms.set(live)
            self._bots.prompt(live)

    def _loaded(self, done: Callable[[bool], None], found: list[Loaded] | Exception) -> None:
        if isinstance(found, Exception):
            done(False)
            return
        stored = {one.table: one for one in found}
        for live in self._in_doubt:
            if not live.is_gone:
                self._adopt(live, stored.get(live.id))
        self._in_doubt.clear()
        done(True)

    def _adopt(self, live: LiveTable, stored: Loaded | None) -> None:
        """Take the store's word for what the failed commit did to this table."""
        shown = live.committed
        table = self._read(stored) if stored else None
        if table is None:
            table = replace(shown, closed=True)
        elif live.is_stored and table.version == shown.version:
            # No move was stored, so the clocks carry on from where they stopped.
            room = replace(shown.room, mutes=table.room.mutes)
            table = replace(shown, room=room, chat=table.chat)
        live.working = table
        self._publisher.show(live, table, self._time.now())

    def _read(self, stored: Loaded) -> Table | None:
        if isinstance(stored, StoredTable):
            stored = replace(stored, quiet_since=None)
        try:
            return wake(self._games, stored, self._time.now()).table
        except Unreadable as why:
            self._loader.set_aside(stored, str(why))
            return None


def _is_timed(live: LiveTable) -> bool:
    table = live.committed
    return bool(table.clocks and table.room.status == "playing")
