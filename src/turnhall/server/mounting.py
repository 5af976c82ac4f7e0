"""The hooks of an application that has the site mounted inside it."""

import asyncio
import inspect
import logging
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any
from uuid import UUID

from turnhall.accounts.accounts import Caller, Token
from turnhall.protocol.refusal import server_error
from turnhall.records.record import write_record
from turnhall.server.config import HostUser
from turnhall.server.open_connections import HOST_TOKEN
from turnhall.server.site import Site
from turnhall.store.play import history
from turnhall.store.users import hosted

# The wait after the hook for finished matches has failed, and between looks for other nodes'.
RETRY_SECONDS = 5.0
# An id goes in the path of its user's profile.
_ID = re.compile(r"[\w.:@+|=~-]{1,100}")

log = logging.getLogger(__name__)


async def vouched_for(site: Site, scope: Mapping[str, Any]) -> Caller | None:
    """The host's own user, if it knows who is asking."""
    if site.config.identify is None:
        return None
    try:
        given = _vet(await _call(site.config.identify, scope["turnhall.host_scope"]))
    except Exception:
        log.exception("identify failed")
        raise server_error() from None
    if given is None:
        return None
    wanted = f"{hosted.HOSTED}{given.id}", given.name
    user = await site.database.read(hosted.known, *wanted)
    user = user or await site.database.write(hosted.admit, *wanted, site.hall.wall())
    return Caller(user, Token(HOST_TOKEN, b"", user.id, "", program=False, created=0))


def _vet(given: object) -> HostUser | None:
    if given is None:
        return None
    if not isinstance(given, HostUser):
        raise TypeError(f"identify must return a HostUser or None, not a {type(given).__name__}.")
    # Every anonymous visitor's id is None in Django, and they must not become one player.
    if not (isinstance(given.id, str | int | UUID) and _ID.fullmatch(str(given.id))):
        raise ValueError(
            "A HostUser's id is a number, a UUID, or up to 100 letters, digits and _-.:@+|=~, "
            f"not {given.id!r:.120}."
        )
    if not isinstance(given.name, str):
        raise TypeError(f"A HostUser's name is a str, not {given.name!r:.120}.")
    return given


async def report_matches(site: Site) -> None:
    """A match is queued in the transaction that ends it, and stays until the hook has returned."""
    if site.config.on_finish is None:
        return
    has_news = asyncio.Event()
    site.hall.publisher.match_ended.add(has_news.set)
    while True:
        has_news.clear()
        try:
            if site.router.is_leader:
                await _report(site, site.config.on_finish)
        except Exception:
            log.exception("Finished matches could not be reported")
        with suppress(TimeoutError):
            await asyncio.wait_for(has_news.wait(), RETRY_SECONDS)


async def _report(site: Site, hook: Callable[[Any], Any]) -> None:
    """A match that the hook fails on does not hold up those behind it."""
    for match in await site.database.read(hosted.unreported):
        if archived := await site.database.read(history.archived, match):
            try:
                await _call(hook, await asyncio.to_thread(write_record, archived))
            except Exception:
                log.exception("on_finish failed for match %s, and will be called again", match)
                continue
        await site.database.write(hosted.reported, match)


async def _call(hook: Callable[[Any], Any], argument: Any) -> Any:
    """A plain function may block, so it runs on a thread, as it would in FastAPI."""
    if inspect.iscoroutinefunction(hook):
        return await hook(argument)
    result = await asyncio.to_thread(hook, argument)
    return await result if inspect.isawaitable(result) else result
