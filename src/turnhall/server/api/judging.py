"""The request that asks a bot to judge a position, and its limits."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from msgspec import Meta

from turnhall.analysis.analyst import NoJudgement
from turnhall.analysis.appraisal import ReviewJudgement
from turnhall.hall.signal import Signal
from turnhall.protocol.limits import Rate
from turnhall.protocol.refusal import Refusal
from turnhall.server.api.fair_play import refuse_if_running
from turnhall.server.api.operation import MAX_WAIT, Call, Wait, operation
from turnhall.server.api.variations import OnVariation, follow

# In seconds of thought.
THINKING = Rate(0.5, 600, "positions judged")
THINKING_BY_ADDRESS = Rate(2, 2400, "positions judged for this address")
WAITS_PER_USER = 3
WAITS_PER_ADDRESS = 30
WAITS_IN_ALL = 100


class Judge(OnVariation, kw_only=True):
    """A bot's view of a variation's last position, and of the move that led there."""

    seconds: Annotated[float, Meta(ge=0.01, le=3)] = 0.4
    wait: Wait = MAX_WAIT


@operation("POST", "/api/analysis/judgements")
async def judge(call: Call, request: Judge) -> ReviewJudgement:
    path = await follow(call, request)
    await refuse_if_running(call, path)
    analyst, seconds = call.site.analyst, request.seconds
    with _admitted(call, analyst.cost(path, seconds)):
        work = asyncio.create_task(analyst.appraise(path, seconds, call.user_id or call.address))
        try:
            await _wait_for(call, work, request.wait)
            if not work.done():
                raise Refusal(
                    "unavailable", "The bot is busy or starting, and has not got to this yet."
                )
            return work.result()
        except NoJudgement:
            raise Refusal("rules_error", "This game's bot could not judge the position.") from None
        finally:
            work.cancel()


@contextmanager
def _admitted(call: Call, seconds: float) -> Iterator[None]:
    limits, waiting = call.site.limits, call.site.analyst.waiting
    asker = call.user_id, call.address
    if call.user_id:
        mine = sum(user == call.user_id for user, _ in waiting)
        limits.cap(mine, WAITS_PER_USER, "positions being judged")
    nearby = sum(address == call.address for _, address in waiting)
    limits.cap(nearby, WAITS_PER_ADDRESS, "positions being judged for this address")
    if len(waiting) >= WAITS_IN_ALL:
        raise Refusal("rate_limited", "The analysis is busy. Wait a little, then try again.")
    limits.spend(THINKING, call.user_id or call.address, seconds)
    limits.spend(THINKING_BY_ADDRESS, call.address, seconds)
    waiting.append(asker)
    try:
        yield
    finally:
        waiting.remove(asker)


async def _wait_for(call: Call, work: asyncio.Task[ReviewJudgement], seconds: float) -> None:
    """Wait until the work is done, the time is up or, over HTTP, the client has gone."""
    await asyncio.sleep(0)
    if call.send:
        await asyncio.wait([work], timeout=min(seconds, MAX_WAIT))
    else:
        finished = Signal()
        work.add_done_callback(lambda _: finished.fire())
        await call.wait(finished, work.done, seconds)
