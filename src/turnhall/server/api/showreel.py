"""Something to show of a game that nobody is playing: a recent public match, or a demonstration."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from functools import partial
from random import Random
from typing import Any

import msgspec
from msgspec import UNSET, Raw, Struct
from msgspec.structs import replace

from turnhall.hall.catalogue import Offered
from turnhall.protocol.commands import Request
from turnhall.protocol.messages import encode
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.replies import MatchSummary
from turnhall.records.replays import Frame
from turnhall.rules.drawing import drawing
from turnhall.rules.errors import IllegalMove, RulesError
from turnhall.rules.match import SEED_BYTES
from turnhall.rules.position import Position
from turnhall.rules.self_play import random_entry, seated
from turnhall.server.api.matches import FramePage, Replay
from turnhall.server.api.operation import Call, operation
from turnhall.store.play import history, runs

_MOST_FRAMES = 60
_MOST_BYTES = 64 << 10
# A match that is shorter than this was given up, and is not worth showing.
_FEWEST_PLIES = 5
_DEMONSTRATION_ENTRIES = 100
# A demonstration of slow rules is cut short.
_DEMONSTRATION_SECONDS = 1.0
_RECENT_SECONDS = 60
_DEMONSTRATION_KEPT_SECONDS = 3600


class GetShowreel(Request, tag="showreel", kw_only=True):
    """The end of a recent public match of a game, or else of one that is played at random."""

    game: str


class Showreel(Struct, frozen=True):
    """Frames as a spectator sees them. `match` is null for a demonstration."""

    match: MatchSummary | None
    options: dict[str, Any]
    seats: int
    frames: list[Frame]


@operation("GET", "/api/games/{game}/showreel")
async def showreel(call: Call, request: GetShowreel) -> Showreel:
    game, memo = call.hall.games.find(request.game), call.site.memo
    recent = partial(_recent, Call(call.site, None, ""), game)
    return await memo.get(("recent", game.name), _RECENT_SECONDS, recent) or await memo.get(
        ("demonstration", game.name), _DEMONSTRATION_KEPT_SECONDS, partial(_demonstration, game)
    )


async def _recent(nobody: Call, game: Offered) -> Showreel | None:
    if game.rules.is_drop_in:
        return None  # Who sat where changes from frame to frame.
    read = nobody.site.database.read
    for match in await read(history.recent_public, game.name):
        last = await read(runs.last_ply, match.id) or 0
        if last < _FEWEST_PLIES or not match.outcome.places:
            continue
        try:
            first = str(max(0, last + 1 - _MOST_FRAMES))
            page: FramePage = await nobody.run(Replay(match=match.id, cursor=first))
        except Refusal:
            continue
        # Today's board may not understand what other rules showed.
        if all(frame.revision == game.rules.game.revision for frame in page.items):
            return Showreel(match, match.options, match.seats, await _ending(_stored(page)))
    return None


async def _stored(page: FramePage) -> AsyncIterator[Frame]:
    for frame in reversed(page.items):
        yield replace(frame, events=[])


async def _demonstration(game: Offered) -> Showreel:
    rules, random, loop = game.rules, Random(), asyncio.get_running_loop()
    seats = next((count for count in rules.game.seat_counts if count > 1), 1)
    positions, until = [], loop.time() + _DEMONSTRATION_SECONDS
    # Rules that fail, or that do not list their moves, are shown as far as they got.
    with suppress(IllegalMove, RulesError):
        start = Position.start(rules, rules.default_options, seats, random.randbytes(SEED_BYTES))
        positions.append(position := seated(start))
        while not position.outcome and len(positions) < _DEMONSTRATION_ENTRIES:
            positions.append(position := position.after(random_entry(position, random)))
            await asyncio.sleep(0)
            if loop.time() > until:
                break
    options = msgspec.json.decode(encode(rules.default_options))
    return Showreel(None, options, seats, await _ending(_drawn(positions)))


async def _drawn(positions: list[Position]) -> AsyncIterator[Frame]:
    for position in reversed(positions):
        yield Frame(
            position.ply,
            position.active,
            Raw(position.view(None)),
            [],
            position.outcome,
            position.rules.game.revision,
            drawing(position, None, may_move=False) or UNSET,
            seat_names=position.arranged.names or UNSET,
        )
        await asyncio.sleep(0)


async def _ending(newest_first: AsyncIterator[Frame]) -> list[Frame]:
    """The last frames, in order: as many as a slow phone can afford to fetch."""
    frames, size = [], 0
    async for frame in newest_first:
        frames.append(frame)
        size += len(encode(frame))
        if len(frames) == _MOST_FRAMES or size > _MOST_BYTES:
            break
    return frames[::-1]
