"""End sanctions when their time is up, and notice an announcement that this node has missed."""

import asyncio
from contextlib import suppress

from turnhall.protocol.refusal import Refusal
from turnhall.server.site import Site
from turnhall.store.moderation import sanctions

_ROUND_SECONDS = 2


async def keep_up(site: Site) -> None:
    while True:
        # The database has logged why, and the next round tries again.
        with suppress(Refusal):
            await site.announcer.read()
            now = site.hall.wall()
            if site.router.is_leader and (users := await site.database.read(sanctions.due, now)):
                await site.database.write_at_once(sanctions.expire, users, now)
        await asyncio.sleep(_ROUND_SECONDS)
