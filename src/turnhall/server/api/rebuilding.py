"""Rebuild the replays of matches from 0.1.0, which stored no views, while their rules are here."""

import asyncio
import logging
import time

from turnhall.hall.storage.rebuilding import Rebuilder
from turnhall.protocol.refusal import Refusal
from turnhall.rules.errors import Disagreement
from turnhall.server.api.operation import Call
from turnhall.store.play import history, runs

# The share of a core that the chore takes.
_SHARE = 0.25
_RETRY_SECONDS = 5.0

log = logging.getLogger(__name__)


async def rebuilt_last_ply(call: Call, match: str) -> int:
    """A finished match's last ply, once its replay is stored."""
    read = call.site.database.read
    if (ply := await read(runs.last_ply, match)) is None:
        try:
            await _rebuild(call, match)
        except Disagreement:
            raise Refusal(
                "not_found", "This match was stored as its moves alone, and its rules have changed."
            ) from None
        ply = await read(runs.last_ply, match)
    return ply or 0


async def rebuild_old_matches(call: Call) -> None:
    """Rebuild every old replay in the background. One that fails is tried at the next start."""
    after, rebuilt, passed = -1, 0, 0
    while True:
        try:
            if not call.site.router.is_leader:
                await asyncio.sleep(_RETRY_SECONDS)
                continue
            found, after_these = await call.site.database.read(history.without_replays, after)
            for match in found:
                started = time.monotonic()
                try:
                    await _rebuild(call, match)
                    rebuilt += 1
                except (Disagreement, ValueError, TypeError):
                    passed += 1
                await asyncio.sleep((time.monotonic() - started) * (1 / _SHARE - 1))
        except Refusal:
            await asyncio.sleep(_RETRY_SECONDS)
            continue
        if after_these is None:
            break
        after = after_these
    if rebuilt:
        log.info("Upgrading is done: %d matches from 0.1.0 have their replays stored.", rebuilt)
    if passed:
        log.warning(
            "%d matches from 0.1.0 have no replay, until their own rules are served.", passed
        )


async def _rebuild(call: Call, match: str) -> None:
    database = call.site.database
    opening = await database.read(history.opening_of, match)
    game = call.hall.games.get(opening.settings.game)
    if game is None:
        raise Disagreement("Its game is not being served.")
    rebuilder, number = Rebuilder(game, opening), 0
    while some := await database.read(runs.log_after, match, number):
        for logged in some:
            rebuilder.add(logged)
            await call.give_way()
        number = some[-1].number
    if rebuilder.position.outcome is None:
        raise Disagreement("Its log does not reach the end.")
    await database.write_transient(runs.replace_logs, [rebuilder.finish()])
