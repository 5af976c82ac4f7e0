"""A node's life: take a lease, renew it, and step down as soon as it cannot serve its tables."""

import asyncio
import itertools
import logging
import secrets
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress

from msgspec.structs import replace
from sqlalchemy import Connection

from turnhall.cluster.peers import Peers, address_of
from turnhall.cluster.router import ClusterRouter
from turnhall.hall.hall import Hall
from turnhall.protocol.refusal import Refusal
from turnhall.server.running import drain
from turnhall.server.site import Site
from turnhall.store.hall_storage import DatabaseStorage
from turnhall.store.play import editions, nodes, ownership
from turnhall.store.play.loading import load_uptime

_RENEWALS_PER_LEASE = 5
# After a failover, a node has only a few seconds in which to put back its commits.
_REJOIN_SECONDS = 0.5
_REFRESH_SECONDS = 1.5
_FORGET_EVERY = 20
# A stopping node stays this long, to turn back what is already on its way.
_LINGER_SECONDS = 0.3

log = logging.getLogger(__name__)


class Cluster:
    """This node's membership. After stepping down it joins under a new id. Raises `BusError`."""

    def __init__(self, bus: str, lease_seconds: float) -> None:
        self._address = secrets.token_hex(8)
        self._peers = Peers(bus, self._address)
        self._bus = self._peers.bus
        self._lease_seconds = lease_seconds
        self._lease_numbers = itertools.count(1)
        self._members: set[str] = set()
        self._has_joined = asyncio.Event()
        # The editions that other nodes are running, and that are newer than this node's.
        self._newer = self._given_way_to = frozenset[bytes]()
        self._goes_last = False

    def router(self, hall: Hall) -> ClusterRouter:
        self._router = ClusterRouter(hall, self._peers)
        self._router.step_down()
        hall.loader.passes_on = True
        return self._router

    @asynccontextmanager
    async def held(self, site: Site, storage: DatabaseStorage) -> AsyncIterator[None]:
        self._site = self._peers.site = site
        self._storage = storage
        storage.writer = replace(storage.writer, in_cluster=True)
        async with AsyncExitStack() as stack:
            stack.push_async_callback(self._bus.close)
            await self._bus.connect()
            chores = self._bus.carry(), self._bus.stay_connected()
            for chore in (*chores, self._peers.beat(), self._refresh_lists()):
                stack.callback(asyncio.create_task(chore).cancel)
            stack.callback(self._router.close)
            stack.push_async_callback(self._retire)
            stack.callback(asyncio.create_task(self._keep_lease()).cancel)
            await self._has_joined.wait()
            yield

    async def _keep_lease(self) -> None:
        while True:
            if self._bus.is_up:
                had_lease = False
                try:
                    await self._join()
                    had_lease = True
                    while self._bus.is_up and self._router.lease_until:
                        await self._renew()
                        await self._pause()
                except (Refusal, nodes.LeaseLost, TimeoutError):
                    pass
                except Exception:
                    log.exception("Keeping the lease failed")
                if self._router.lease_until and not self._bus.is_up:
                    await drain(self._site.hall, 1)
                if self._has_joined.is_set() and had_lease:
                    cause = "PostgreSQL" if self._bus.is_up else "NATS"
                    log.warning("This node is out of touch with %s, and has no tables.", cause)
                await self._leave()
            await self._pause()

    async def _join(self) -> None:
        database, hall = self._site.database, self._site.hall
        node, asked_at = f"{self._address}.{next(self._lease_numbers)}", time.monotonic()
        await database.write_transient(editions.register, hall.games, self._lease_seconds)
        self._storage.writer = replace(self._storage.writer, node=node)
        hall.time.catch_up(await database.write_transient(load_uptime))
        await database.write_transient(nodes.join, node, self._lease_seconds)
        self._extend(asked_at)
        hall.commits.resume()
        log.info("This node has joined the cluster as %s.", node)

    async def _renew(self) -> None:
        """Renew the lease. While it lasts a failure is ignored, since the next try may work."""
        writer, asked_at = self._storage.writer, time.monotonic()
        node, seconds = writer.node, self._lease_seconds
        self._give_way_if_outdated()
        goes_last = self._goes_last

        def renew(db: Connection) -> tuple[list[str], editions.Newer, list[str]]:
            if goes_last:
                nodes.go_last(db, node)
            members = nodes.renew(db, node, seconds)
            editions.renew(db, writer.fingerprints, seconds)
            newer = editions.newer_than(db, list(writer.fingerprints.values()))
            return members, newer, ownership.to_let_go(db, writer, newer)

        renewal = self._site.database.write_transient(renew)
        try:
            members, newer, parked = await asyncio.wait_for(
                renewal, self._storage.lease_until - asked_at
            )
        except Refusal:
            return
        self._router.check_lease()
        if self._router.lease_until:
            self._extend(asked_at)
            self._router.set_leader(members[0], is_us=members[0] == node)
            addresses = set(map(address_of, members))
            self._peers.cut_off(self._members - addresses)
            self._members, self._router.others = addresses, addresses - {self._address}
            self._router.seeks.renew_lost()
            self._newer, self._goes_last = newer.running, False
            for table in parked:
                self._router.let_go(table)
            self._has_joined.set()

    def _give_way_if_outdated(self) -> None:
        """Stop leading if another node has newer games, since the leader opens tables for all.

        It gives way only once to each edition, since two nodes may each have what the other lacks.
        """
        self._given_way_to &= self._newer
        if self._router.is_leader and self._newer != self._given_way_to:
            self._given_way_to, self._goes_last = self._newer, True
            self._router.set_leader(None, is_us=False)
            self._site.hall.seeks.forget()

    def _extend(self, asked_at: float) -> None:
        """Extend the lease from when we asked, so that it ends here before the database's does."""
        self._router.lease_until = self._storage.lease_until = asked_at + self._lease_seconds

    async def _leave(self) -> None:
        """Give up the lease. If the database cannot be told, the lease runs out by itself."""
        self._router.step_down()
        with suppress(Refusal, TimeoutError):
            leaving = self._site.database.write_transient(nodes.leave, self._storage.writer.node)
            await asyncio.wait_for(leaving, 2)

    async def _retire(self) -> None:
        await self._leave()
        await asyncio.sleep(_LINGER_SECONDS)
        self._peers.close()
        await asyncio.sleep(0.01)

    async def _pause(self) -> None:
        with suppress(TimeoutError):
            seconds = self._lease_seconds / _RENEWALS_PER_LEASE
            if not self._router.lease_until:
                seconds = min(seconds, _REJOIN_SECONDS)
            await asyncio.wait_for(self._bus.changed.wait(), seconds)
        self._bus.changed.clear()

    async def _refresh_lists(self) -> None:
        """Have lists read again on a timer, since announcing each change would cost every node."""
        hall = self._site.hall
        for count in itertools.count(1):
            await asyncio.sleep(_REFRESH_SECONDS)
            hall.tables.lobby_changed.fire()
            for signal in list(hall.tables.user_signals.values()):
                signal.fire()
            if count % _FORGET_EVERY == 0:
                self._router.forget_idle()
