"""Start a site on the running event loop, and stop it."""

import asyncio
import secrets
import time
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, closing
from functools import partial
from typing import Protocol

from turnhall.bots.pool import Pool
from turnhall.hall.hall import Hall
from turnhall.limits.limiter import Limits
from turnhall.protocol.refusal import Refusal
from turnhall.server import mounting
from turnhall.server.api import Call
from turnhall.server.api.inbox import InboxesChanged
from turnhall.server.api.lobby import ListTables, ListWanted
from turnhall.server.api.rebuilding import rebuild_old_matches
from turnhall.server.api.renaming import follow_up
from turnhall.server.chores import moderation
from turnhall.server.chores.backups import Backups
from turnhall.server.chores.low_clocks import LowClocks
from turnhall.server.chores.overload import watch_for_overload
from turnhall.server.chores.pruning import keep_pruning
from turnhall.server.config import Config
from turnhall.server.guards import descriptors
from turnhall.server.inbox.feed import InboxFeed
from turnhall.server.lobby import LobbyFeed
from turnhall.server.open_connections import OpenConnections
from turnhall.server.router import Router
from turnhall.server.site import Site
from turnhall.store.database import Database
from turnhall.store.errors import StoreError, cause_of
from turnhall.store.hall_storage import DatabaseStorage
from turnhall.store.play import nodes, ownership
from turnhall.store.play.committing import Writer
from turnhall.store.play.loading import load_uptime
from turnhall.store.tournaments.storage import DatabaseTournaments
from turnhall.tournaments.director import Director
from turnhall.tournaments.pairer import BackgroundPairer

_DRAIN_SECONDS = 5


class Membership(Protocol):
    """How a site joins a cluster."""

    def router(self, hall: Hall) -> Router: ...
    def held(self, site: Site, storage: DatabaseStorage) -> AbstractAsyncContextManager[None]: ...


class _EventLoop:
    """The running loop, with a clock that is read afresh: uvloop's stands still in a stall."""

    def __init__(self) -> None:
        loop = asyncio.get_running_loop()
        self.call_soon, self.call_later = loop.call_soon, loop.call_later
        self.time: Callable[[], float] = time.monotonic
        self.wall: Callable[[], float] = time.time


@asynccontextmanager
async def open_site(config: Config, cluster: Membership | None = None) -> AsyncIterator[Site]:
    async with AsyncExitStack() as stack:
        database = await asyncio.to_thread(Database, config.db, "node" if cluster else "hall")
        stack.callback(database.close)
        writer = Writer(
            secrets.token_hex(8), config.on_finish is not None, config.games.fingerprints()
        )
        try:
            if cluster is None:
                await database.write(nodes.take_all, writer.node)
            await database.write(ownership.recheck, writer.fingerprints)
            # Not by a reader, since those are turned away for a moment after a failover.
            uptime = await database.write_transient(load_uptime)
        except Refusal as refusal:
            cause = cause_of(refusal.__cause__ or refusal)
            raise StoreError(f"Cannot use the database {database.backend.name}: {cause}.") from None
        storage, pool = DatabaseStorage(database, writer), Pool(config.workers)
        stack.push_async_callback(pool.close)
        limits = Limits(time.monotonic, time.thread_time, enabled=config.rate_limits)
        hall = Hall(config.games, storage, _EventLoop(), pool, limits, uptime)
        stack.callback(hall.close)
        site = Site(config, database, cluster.router(hall) if cluster else Router(hall), pool)
        own_call = Call(site, None, "")
        site.connections = OpenConnections(database, site.router, partial(follow_up, own_call))
        await site.connections.read_restrictions()
        site.lobby = LobbyFeed(
            hall, partial(own_call.run, ListTables()), partial(own_call.run, ListWanted())
        )
        site.director = _direct_tournaments(stack, site, storage)
        site.inboxes = InboxFeed(
            config,
            database,
            lambda users: site.router.tell_others(InboxesChanged(users=users)),
        )
        storage.on_commit = site.metrics.committed
        database.on_outage = hall.commits.halt
        storage.on_loss = partial(hall.commits.halt, in_doubt=hall.tables)
        for watch in (database.maintain(), descriptors.watch()):
            stack.callback(asyncio.create_task(watch).cancel)
        if cluster:
            await stack.enter_async_context(cluster.held(site, storage))
        stack.push_async_callback(site.users.uses.save_at_close)
        stack.push_async_callback(site.pusher.close)
        stack.push_async_callback(drain, hall)
        stack.callback(site.connections.end_all)
        chores = site.connections.follow_changes(), site.lobby.feed(), watch_for_overload(site)
        upkeep = [rebuild_old_matches(own_call), keep_pruning(site), moderation.keep_up(site)]
        upkeep.append(LowClocks(site).keep_warning())
        if site.mailer:
            stack.push_async_callback(site.mailer.close)
            upkeep.append(site.mailer.keep_sending())
        if site.provider:
            stack.push_async_callback(site.provider.close)
        if config.backups:
            upkeep.append(Backups(site, config.backups).keep_making(hall.wall))
        for chore in (
            *chores,
            *upkeep,
            mounting.report_matches(site),
            site.inboxes.feed(),
            site.pusher.keep_pushing(lambda: site.router.is_leader, hall.wall),
            site.users.uses.keep_saving(),
        ):
            stack.callback(asyncio.create_task(chore).cancel)
        yield site


def _direct_tournaments(stack: AsyncExitStack, site: Site, storage: DatabaseStorage) -> Director:
    def term() -> tuple[str, int] | None:
        site.router.check_lease()
        redo = site.database.redo
        return (storage.writer.node, redo.losses if redo else 0) if site.router.is_leader else None

    tournaments = stack.enter_context(closing(DatabaseTournaments(site.database)))
    pairer = stack.enter_context(closing(BackgroundPairer()))
    return stack.enter_context(
        closing(Director(site.hall, tournaments, pairer, _EventLoop(), term))
    )


async def drain(hall: Hall, seconds: float = _DRAIN_SECONDS) -> None:
    """Take no more changes, and wait for those that were taken to be stored and shown."""
    hall.stop_taking_changes()
    until = time.monotonic() + seconds
    while not hall.commits.is_idle and time.monotonic() < until:  # noqa: ASYNC110
        await asyncio.sleep(0.01)
