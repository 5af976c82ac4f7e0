"""Takes a request to whichever node has its table, or to the leader."""

import asyncio
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial
from typing import Any

from turnhall.cluster.messages import RunRequest
from turnhall.cluster.peers import Peers
from turnhall.cluster.remote_seeks import RemoteSeeks
from turnhall.cluster.remote_table import RemoteTable
from turnhall.cluster.requester import numbers
from turnhall.cluster.responder import RemoteSocket
from turnhall.hall.catalogue import Offered
from turnhall.hall.hall import Hall
from turnhall.hall.live import LiveTable, Reply, Viewer
from turnhall.hall.storage.interface import Elsewhere
from turnhall.protocol.commands import Command, Request, Seek
from turnhall.protocol.messages import encode
from turnhall.protocol.refusal import Moved, Refusal
from turnhall.protocol.text import table_key
from turnhall.protocol.user import User
from turnhall.server.api.seeks import Unseek
from turnhall.server.router import RoutedCall, Router

# A request to every node does not wait for one that has gone silent.
_EVERYWHERE_SECONDS = 1.0


class ClusterRouter(Router):
    is_leader = is_alone = False

    def __init__(self, hall: Hall, peers: Peers) -> None:
        super().__init__(hall)
        self.seeks = RemoteSeeks(peers)
        # By this machine's monotonic clock. None while this node has no lease.
        self.lease_until: float | None = None
        # The addresses of the other nodes.
        self.others: set[str] = set()
        self._peers = peers
        self._remote: dict[str, RemoteTable] = {}
        self._remote_codes: dict[str, str] = {}
        self._leader: str | None = None

    def check_lease(self) -> None:
        """Step down if the lease has run out. After a pause, a request may precede any timer."""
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
        self._remote = {
            table: remote for table, remote in self._remote.items() if not remote.is_idle
        }
        self._remote_codes = {
            table: c for table, c in self._remote_codes.items() if table in self._remote
        }

    def close(self) -> None:
        for remote in self._remote.values():
            remote.close()

    def at_hand(self, name: str) -> str | None:
        self.check_lease()
        return name if name in self._remote else super().at_hand(name)

    def watched_as(self, name: str, tables: Collection[str]) -> str | None:
        key = table_key(name)
        remote = (table for table in tables if key in (table, self._remote_codes.get(table)))
        return next(remote, None) or super().watched_as(name, tables)

    def game_at(self, name: str) -> Offered | None:
        return self._remote[name].game if name in self._remote else super().game_at(name)

    def follow(self, place: Elsewhere) -> str:
        table = place.table
        if table not in self._remote and self.hall.tables.peek(table) is None:
            done = partial(self._forget, table)
            self._remote[table] = RemoteTable(self.hall, place, self._peers.reach, done)
            self._remote_codes[table] = place.code
        return table

    def command(self, table: str, user: User, command: Command, reply: Reply, lag: float) -> None:
        self.check_lease()
        if remote := self._remote.get(table):
            remote.command(user, command, reply, lag)
        else:
            super().command(table, user, command, reply, lag)

    def watch(
        self,
        table: str,
        viewer: Viewer,
        user: str | None,
        after: int | None,
        patches: bool,
        lines: bool,
        reply: Reply,
    ) -> None:
        if remote := self._remote.get(table):
            remote.watch(viewer, user, after, patches, lines, reply)
        else:
            super().watch(table, viewer, user, after, patches, lines, reply)

    def unwatch(self, table: str, viewer: Viewer) -> None:
        if remote := self._remote.get(table):
            remote.unwatch(viewer)
        else:
            super().unwatch(table, viewer)

    def socket_closed(self, user: str, send: Callable[[bytes], None]) -> None:
        self.seeks.socket_closed(send)

    async def run_at_table(self, table: str, call: RoutedCall, request: Request) -> Any:
        remote = self._remote.get(table)
        if remote is None:
            return await call.run_here(request)
        requester = remote.current_requester()
        try:
            if requester is None:
                raise Moved
            return await requester.run(call, request)
        except Moved:
            remote.lose(requester)
            raise

    async def run_at_leader(self, call: RoutedCall, request: Request) -> Any:
        """Forward a request to the leader, even if that is us, so that recovery is the same."""
        self.check_lease()
        if self._leader is None:
            raise Moved
        requester = self._peers.reach(self._leader)
        if call.send and isinstance(request, Seek | Unseek):
            return await self.seeks.run(requester, call, call.send, request)
        return await requester.run(call, request)

    async def run_everywhere(self, call: RoutedCall, request: Request) -> list[Any]:
        async def ask(address: str) -> None:
            with suppress(Refusal, TimeoutError):
                async with asyncio.timeout(_EVERYWHERE_SECONDS):
                    replies.append(await self._peers.reach(address).run(call, request))

        replies = await super().run_everywhere(call, request)
        await asyncio.gather(*map(ask, self.others))
        return replies

    def tell_others(self, request: Request) -> None:
        text = encode(request)
        for address in self.others:
            self._peers.reach(address).stream.send(
                RunRequest(next(numbers), None, "", text, False, None)
            )

    def _send_watchers_after(self, live: LiveTable) -> None:
        room, watches, live.watches = live.committed.room, live.watches, {}
        for viewer, watch in watches.items():
            if isinstance(viewer, RemoteSocket):
                viewer.table_moved()
            else:
                self.follow(Elsewhere(live.id, table_key(room.code), room.settings.game, None))
                self._remote[live.id].watch(
                    viewer, watch.user, watch.version, watch.takes_patches, watch.adds_lines, None
                )

    def _forget(self, table: str) -> None:
        self._remote.pop(table, None)
        self._remote_codes.pop(table, None)
