"""Delete old mail and reports, and unused guests a few at a time, in the background."""

import asyncio
import logging

from turnhall.protocol.settings import DAY
from turnhall.server.failures import surviving
from turnhall.server.site import Site
from turnhall.store import push
from turnhall.store.moderation import retention
from turnhall.store.rows import chunks
from turnhall.store.users import mails, pruning

# How many users are looked at, and so the most that one transaction deletes.
BATCH = 200
_PAUSE_SECONDS = 0.1
_ROUND_SECONDS = 3600
_ROUNDS_A_SWEEP = 24

log = logging.getLogger(__name__)


async def keep_pruning(site: Site) -> None:
    """Delete unused guests at the start and then daily, and whatever else is too old hourly.

    Every node does this, and protects the guests who are connected to it.
    """
    rounds_left = 0
    while True:
        with surviving(log, "Pruning failed"):
            await keep_connected_guests(site, site.hall.wall())
            if site.config.guest_days and rounds_left <= 0:
                await sweep(site, site.hall.wall())
                rounds_left = _ROUNDS_A_SWEEP
            await site.database.write_transient(mails.prune, site.hall.wall())
            await site.database.write_transient(push.prune, site.hall.wall())
            await site.database.write_transient(retention.prune, site.hall.wall())
        rounds_left -= 1
        await asyncio.sleep(_ROUND_SECONDS)


async def keep_connected_guests(site: Site, now: float) -> None:
    """Mark connected guests as in use. A socket shows its token only once, when it opens."""
    callers = [connection.caller for connection in site.connections.open if connection.caller]
    for some in chunks([caller.token for caller in callers if pruning.seems_away(caller, now)]):
        await site.database.write_at_once(pruning.mark_present, some, now)


async def sweep(site: Site, now: float) -> None:
    """Look at every user once."""
    database, since = site.database, now - site.config.guest_days * DAY
    after: str | None = ""
    total = 0
    while after is not None:
        unused, after = await database.read(pruning.unused_after, after, BATCH, since)
        if unused:
            count = await database.write_transient(pruning.prune, unused, since, now)
            site.metrics.guests_pruned.inc(count)
            total += count
        await asyncio.sleep(_PAUSE_SECONDS)
    if total:
        log.info("Unused guests deleted: %d.", total)
