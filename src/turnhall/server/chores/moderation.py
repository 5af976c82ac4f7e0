"""End sanctions when their time is up, and notice an announcement that this node has missed."""

import asyncio
import logging

from turnhall.server.failures import surviving
from turnhall.server.site import Site
from turnhall.store.moderation import sanctions

_ROUND_SECONDS = 2

log = logging.getLogger(__name__)


async def keep_up(site: Site) -> None:
    while True:
        with surviving(log, "Ending sanctions or reading the announcement failed"):
            await site.announcer.read()
            now = site.hall.wall()
            if site.router.is_leader and (users := await site.database.read(sanctions.due, now)):
                await site.database.write_at_once(sanctions.expire, users, now)
        await asyncio.sleep(_ROUND_SECONDS)
