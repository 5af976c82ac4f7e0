"""Warn players whose slow clocks are running low, in their inboxes and by mail."""

import asyncio
import logging

from turnhall.server.failures import surviving
from turnhall.server.site import Site
from turnhall.store.play import low_clocks
from turnhall.store.rows import chunks

_FIRST_SECONDS, _ROUND_SECONDS = 10, 60
_PAUSE_SECONDS = 0.05

log = logging.getLogger(__name__)


class LowClocks:
    """Each node looks at the tables that it has, and the leader at those that are asleep."""

    def __init__(self, site: Site) -> None:
        self._site = site
        # When a sleeping table next needs a look, by its id and the time at which it will wake.
        self._next_look: dict[tuple[str, float], float] = {}

    async def keep_warning(self) -> None:
        # The players who return after a restart come first.
        await asyncio.sleep(_FIRST_SECONDS)
        while True:
            with surviving(log, "Looking for low clocks failed"):
                await self.look()
            await asyncio.sleep(_ROUND_SECONDS)

    async def look(self) -> None:
        site, known = self._site, self._next_look
        database, now = site.database, site.hall.time.now()
        asleep = (
            await database.read(low_clocks.asleep_and_near, now) if site.router.is_leader else []
        )
        awake = (live.committed.room for live in site.hall.tables)
        tables = [room.id for room in awake if room.in_match and room.settings.is_correspondence]
        tables += [key[0] for key in asleep if known.get(key, 0) <= now]
        next_low: dict[str, float] = {}
        for some in chunks(tables):
            low, later = await database.read(low_clocks.low_clocks_at, some, now)
            if low and (new := await database.read(low_clocks.unwarned, low, now)):
                asked = [clock.table for clock in new], now, site.hall.wall(), bool(site.mailer)
                await database.write_at_once(low_clocks.warn, *asked)
                if site.mailer:
                    site.mailer.wake()
            next_low |= later
            await asyncio.sleep(_PAUSE_SECONDS)
        self._next_look = {key: next_low.get(key[0], known.get(key, 0)) for key in asleep}
