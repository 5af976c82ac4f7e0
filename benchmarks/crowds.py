"""Put a server under `turnhall.load`, and say what that cost it."""

import asyncio
import gc
import os
import time
from contextlib import asynccontextmanager
from statistics import median
from typing import NamedTuple

import rig

from turnhall.load import Crowd
from turnhall.server.process import allow_many_sockets, new_loop


class Run(NamedTuple):
    speed: float
    p50: float
    p99: float
    worst: float
    costs: list[float]

    def __str__(self):
        return (
            f"{self.speed:,.0f} moves a second; to the opponent in {self.p50:.1f} ms, "
            f"p99 {self.p99:.1f}, worst {self.worst:.0f}; {self.costs[0]:.0f} µs of CPU a move"
        )


def run(work, core=rig.LOAD_CORE):
    allow_many_sockets()
    print(rig.machine())
    if core is not None:
        os.sched_setaffinity(0, {core})
    with asyncio.Runner(loop_factory=new_loop) as runner:
        runner.run(work)


def socket_url(server):
    return f"ws://127.0.0.1:{server.port}/ws"


@asynccontextmanager
async def seated(server, plan, **more):
    crowd = Crowd([socket_url(server)], **more)
    try:
        await crowd.seat(plan)
        yield crowd
    finally:
        crowd.leave()


async def until(is_so, seconds=120):
    """Returns how long it took."""
    started = time.monotonic()
    async with asyncio.timeout(seconds):
        while not is_so():  # noqa: ASYNC110
            await asyncio.sleep(0.02)
    return time.monotonic() - started


async def play(crowds, seconds, *meters):
    """The first crowd's figures, with the microseconds a move by each meter of CPU seconds."""
    # A pause in this process would be blamed on the server.
    gc.freeze()
    for settling in (True, False):
        for crowd in crowds:
            crowd.play()
        before = [meter() for meter in meters]
        await asyncio.sleep(0.5 if settling else seconds)
    moves = sum(crowd.tally.moves for crowd in crowds)
    costs = [1e6 * (meter() - old) / moves for meter, old in zip(meters, before, strict=True)]
    tally = crowds[0].tally
    speed = tally.moves / tally.seconds
    for crowd in crowds:
        crowd.pause()
        assert not crowd.tally.errors, crowd.tally.errors
    await asyncio.sleep(0.2)
    return Run(speed, *tally.percentiles(0.5, 0.99, 1), costs)


def middle(runs):
    """The median of each cost."""
    return [median(costs) for costs in zip(*(run.costs for run in runs), strict=True)]
