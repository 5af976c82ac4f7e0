"""Latency, other games, spectators, capacity, restart and growth, on the real `turnhall serve`.

    python benchmarks/serving.py [MEASURE ...]

The server has one core and the load has another. The game is Connect 4 unless it says.
"""

import argparse
import asyncio
import resource
import shutil
import subprocess
import sys
import time
from contextlib import AsyncExitStack
from pathlib import Path
from statistics import median

import rig
from big_site import fill
from crowds import play, run, seated, until
from returning import bring_back

from turnhall.load import Plan

MARATHON = Path(__file__).with_name("marathon.py")
DRAWN = Path(__file__).with_name("drawn4.py")
STORED, ENTRIES = 1_000_000, 10


async def latency(folder):
    for rate in (1000, 2500, 5000):
        with rig.turnhall() as server:
            async with seated(server, Plan("connect4", 1000, rate)) as crowd:
                print(f"Asked for {rate:,}:", await play([crowd], 15, server.cpu_seconds))


async def games(folder):
    """Random moves with a clock, as fast as 200 matches can make them. The games take turns."""
    timed = {"clock": {"initial": 600, "increment": 2}}
    with rig.turnhall(DRAWN) as server:
        costs = {"connect4": [], "drawn4": [], "risk": []}
        for _ in range(5):
            for game, runs in costs.items():
                async with seated(server, Plan(game, 200, settings=timed)) as crowd:
                    runs.append((await play([crowd], 3, server.cpu_seconds)).costs[0])
                    await crowd.tidy_up()
    for game, runs in costs.items():
        ratio = median(a / b for a, b in zip(runs, costs["connect4"], strict=True))
        print(f"{game}: {median(runs):.0f} µs a move, {ratio:.1f} times Connect 4")


async def spectators(folder):
    """They are another process, so that reading their messages does not hold up the players'."""
    with rig.turnhall() as server:
        async with seated(server, Plan("connect4", 200, rate=1000)) as crowd:
            print("No spectators:", await play([crowd], 10, server.cpu_seconds))
            watch = [Path(__file__).with_name("watchers.py"), *crowd.urls, crowd.tables[0].id]
            watchers = await asyncio.create_subprocess_exec(
                "nice",
                sys.executable,
                *watch,
                "2000",
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
            )
            await watchers.stdout.readline()
            print("2,000 at one table:", await play([crowd], 10, server.cpu_seconds))
            print("They saw:", (await watchers.communicate(b"\n"))[0].decode().strip())


async def capacity(folder):
    """And then a restart."""
    _, files = resource.getrlimit(resource.RLIMIT_NOFILE)
    matches = min(10_000, (files - 120) // 2)
    with rig.Process(rig.serve_command(history(folder, STORED))) as server:
        async with seated(server, Plan("connect4", matches, rate=2500)) as crowd:
            print(
                f"{2 * matches:,} sockets in {matches:,} matches:",
                await play([crowd], 20, server.cpu_seconds),
            )
            print(f"Memory: {server.megabytes():.0f} MB")
            assert crowd.tally.reconnections == 0
            await restart(server, crowd)


async def restart(server, crowd):
    """One table's players return at once. When they have moved, so does everyone else."""
    first, everyone = crowd.tables[0].players, crowd.players
    crowd.has_left = True
    server.kill()
    await asyncio.sleep(2)
    crowd.has_left = False
    crowd.set_pace(0)
    crowd.play()
    started = time.monotonic()
    await asyncio.to_thread(server.start)
    await asyncio.gather(*(player.connect() for player in first))
    await until(lambda: crowd.tally.moves)
    print(f"After kill -9, a move is played in {time.monotonic() - started:.1f} s")
    crowd.pause()
    own_cpu = time.process_time()
    sockets = await asyncio.to_thread(bring_back, set(everyone).difference(first), server.port)
    print(
        f"All have their boards in {time.monotonic() - started:.1f} s. CPU seconds: "
        f"the server {server.cpu_seconds():.1f}, the load {time.process_time() - own_cpu:.1f}"
    )
    for each in sockets:
        each.close()


async def growth(folder):
    plan = Plan("connect4", 200, rate=3000)
    more = Plan("connect4", 2000, rate=3000)
    await compare("200 and 2,000 matches", (folder / "a.db", plan), (folder / "b.db", more))
    long = Plan("marathon", 50, rate=3000)
    logs = (folder / "c.db", long, 200), (folder / "d.db", long, 4700)
    await compare("Logs of about 500 and 5,000 entries", *logs)
    small, large = history(folder, STORED // 10), history(folder, STORED)
    await compare("100,000 and 1,000,000 stored matches", (small, plan), (large, plan))


async def compare(title, *cases):
    """At one rate, so that commits are shared alike, and in turns, since speed drifts."""
    async with AsyncExitStack() as stack:
        entrants = [await enter(stack, *case) for case in cases]
        rounds = [
            [(await play([crowd], 1.5, server.cpu_seconds)).costs[0] for server, crowd in entrants]
            for _ in range(5)
        ]
    first, second = map(median, zip(*rounds, strict=True))
    ratio = median(b / a for a, b in rounds)
    print(f"{title}: {first:.0f} and {second:.0f} µs a move, {ratio:.2f} times")


async def enter(stack, db, plan, head_start=0):
    server = stack.enter_context(rig.Process(rig.serve_command(db, MARATHON)))
    crowd = await stack.enter_async_context(seated(server, plan))
    if head_start:
        pace = crowd.tables[0].pace
        crowd.set_pace(0)
        crowd.play()
        await until(lambda: crowd.tally.moves >= head_start * plan.matches)
        crowd.pause()
        crowd.set_pace(pace)
    return server, crowd


def history(folder, matches):
    filled = folder / f"{matches}.db"
    if not filled.exists():
        fill(filled, matches, ENTRIES)
    return shutil.copy(filled, folder / f"{matches}-{time.monotonic_ns()}.db")


async def main(measures):
    with rig.scratch() as folder:
        for measure in measures:
            await measure(folder)


if __name__ == "__main__":
    known = {each.__name__: each for each in (latency, games, spectators, capacity, growth)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measures", nargs="*", metavar="MEASURE", help=", ".join(known))
    names = parser.parse_args().measures or known
    if set(names) - set(known):
        parser.error(f"the measures are {', '.join(known)}")
    run(main([known[name] for name in names]))
