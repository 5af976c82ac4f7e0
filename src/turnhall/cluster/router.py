"""Takes a request to whichever node has its table, or to the leader."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

from turnhall.cluster.far_seeks import FarSeeks
from turnhall.cluster.far_table import FarTable
from turnhall.cluster.host import Visitor
from turnhall.cluster.switchboard import Switchboard
from turnhall.hall.catalogue import Offered
from turnhall.hall.hall import Hall
from turnhall.hall.live import LiveTable, Viewer
from turnhall.hall.storage.commit_queue import Reply
from turnhall.hall.storage.interface import Elsewhere
from turnhall.protocol.commands import Command, Request, Seek
from turnhall.protocol.refusal import Moved
from turnhall.protocol.text import table_key
from turnhall.protocol.user import User
from turnhall.server.api.operation import Call
from turnhall.server.api.seeks import Unseek
from turnhall.server.router import Router


class ClusterRouter(Router):
    is_leader = is_alone = False

    def __init__(self, hall: Hall, switchboard: Switchboard) -> None:
        super().__init__(hall)
        self.seeks = FarSeeks()
        # By this machine's monotonic clock. None while this node has no lease.
        self.lease_until: float | None = None
        self._switchboard = switchboard
        self._far: dict[str, FarTable] = {}
        self._far_codes: dict[str, str] = {}
        self._leader: str | None = None

    def check_lease(self) -> None:
        """A node that was paused may be asked something before its timers tell it so."""
        if self.lease_until is not None and time.monotonic() >= self.lease_until:
            self.step_down()

    def step_down(self) -> None:
        """Drop every table. Those who were watching one follow it to its next node."""
        self.lease_until = None
        self.set_leader(None, is_us=False)
        for live in self.hall.give_up_tables():
            self._send_watchers_after(live)

    def let_go(self, table: str) -> None:
        """Give up a parked table, for other rules to try."""
        live = self.hall.tables.peek(table)
        if live and live.committed.room.parked:
            self.hall.loader.let_go(live)
            if live.is_gone:
                live.changed.fire()
                self._send_watchers_after(live)

    def set_leader(self, leader: str | None, *, is_us: bool) -> None:
        if leader != self._leader:
            self._leader, self.is_leader = leader, is_us
            self.seeks.leader_changed()

    def forget_idle(self) -> None:
        self._far = {table: far for table, far in self._far.items() if not far.is_idle}
        self._far_codes = {table: c for table, c in self._far_codes.items() if table in self._far}

    def close(self) -> None:
        for far in self._far.values():
            far.close()

    def at_hand(self, name: str) -> str | None:
        self.check_lease()
        return name if name in self._far else super().at_hand(name)

    def watched_as(self, name: str, tables: set[str]) -> str | None:
        key = table_key(name)
        far = (table for table in tables if key in (table, self._far_codes.get(table)))
        return next(far, None) or super().watched_as(name, tables)

    def game_at(self, name: str) -> Offered | None:
        return self._far[name].game if name in self._far else super().game_at(name)

    def follow(self, place: Elsewhere) -> str:
        table = place.table
        if table not in self._far and self.hall.tables.peek(table) is None:
            done = partial(self._forget, table)
            self._far[table] = FarTable(self.hall, place, self._switchboard.reach, done)
            self._far_codes[table] = place.code
        return table

    def command(self, table: str, user: User, command: Command, reply: Reply, lag: float) -> None:
        if far := self._far.get(table):
            far.command(user, command, reply, lag)
        else:
            super().command(table, user, command, reply, lag)

    def watch(
        self, table: str, viewer: Viewer, user: str | None, after: int | None, reply: Reply
    ) -> None:
        if far := self._far.get(table):
            far.watch(viewer, user, after, reply)
        else:
            super().watch(table, viewer, user, after, reply)

    def unwatch(self, table: str, viewer: Viewer) -> None:
        if far := self._far.get(table):
            far.unwatch(viewer)
        else:
            super().unwatch(table, viewer)

    def socket_closed(self, user: str, send: Callable[[bytes], None]) -> None:
        self.seeks.socket_closed(send)

    async def run_at_table(self, table: str, call: Call, request: Request) -> Any:
        far = self._far.get(table)
        if far is None:
            return await call.run_here(request)
        guest = far.line()
        try:
            if guest is None:
                raise Moved
            return await guest.run(call, request)
        except Moved:
            far.lose(guest)
            raise

    async def run_at_leader(self, call: Call, request: Request) -> Any:
        """Over a line even when the leader is this node, so that there is one way to recover."""
        self.check_lease()
        if self._leader is None:
            raise Moved
        guest = self._switchboard.reach(self._leader)
        if call.send and isinstance(request, Seek | Unseek):
            return await self.seeks.run(guest, call, call.send, request)
        return await guest.run(call, request)

    def _send_watchers_after(self, live: LiveTable) -> None:
        room, watches, live.watches = live.committed.room, live.watches, {}
        for viewer, watch in watches.items():
            if isinstance(viewer, Visitor):
                viewer.table_moved()
            else:
                self.follow(Elsewhere(live.id, table_key(room.code), room.settings.game, None))
                self._far[live.id].watch(viewer, watch.user, watch.version, None)

    def _forget(self, table: str) -> None:
        self._far.pop(table, None)
        self._far_codes.pop(table, None)
