"""What a long log costs in CPU time: for a page of its replay, and for waking its table.

python benchmarks/long_match.py
"""

import argparse
import asyncio
import http.client
import time
from contextlib import closing
from pathlib import Path
from statistics import median

import rig
from crowds import run, seated, until

from turnhall import load_game
from turnhall.hall.catalogue import Catalogue
from turnhall.hall.storage.waking import wake
from turnhall.load import Plan
from turnhall.store.database import Database
from turnhall.store.play.loading import load_tables

MARATHON = Path(__file__).with_name("marathon.py")
LENGTHS = 20, 1000, 5000
PAGE, ROUNDS, TIMES = 100, 7, 20


async def main():
    with rig.turnhall(MARATHON) as server:
        running = [await played(server, length) for length in LENGTHS]
        _, ended = await played(server, LENGTHS[-1], to_the_end=True)
        await asyncio.to_thread(replay_pages, server, ended)
        server.kill()
        with closing(Database(server.db)) as database:
            await database.read(waking, running)


async def played(server, length, *, to_the_end=False):
    """A table with a log of about this length, and its last state."""

    def stop_in_time(player, state):
        if state.ply >= length:
            crowd.pause()

    async with seated(server, Plan("marathon", 1), witness=stop_in_time) as crowd:
        [table] = crowd.tables
        crowd.play()
        await until(lambda: not crowd.is_playing, 600)
        if to_the_end:
            await table.players[0].ask("resign", table=table.id)
        return table.id, table.players[0].state


def replay_pages(server, state):
    """The server's CPU time, over HTTP."""
    with closing(http.client.HTTPConnection(server.address)) as client:

        def page(first):
            client.request("GET", f"/api/matches/{state.match}/replay?cursor={first}&limit={PAGE}")
            body = client.getresponse().read()
            assert body.count(b'"view"') == PAGE, body[:200]

        firsts = 0, state.ply - PAGE
        for first, cost in zip(firsts, costs(page, firsts, server.cpu_seconds), strict=True):
            print(f"A page of {PAGE} frames from ply {first:,} of {state.ply:,}: {cost:.2f} ms")


def waking(db, tables):
    """Reading a table and making it ready to play, in this process."""
    games = Catalogue([load_game(MARATHON)])

    def wake_up(table):
        [stored] = load_tables(db, [table])
        assert wake(games, stored, 0).fault is None

    each = costs(wake_up, [table for table, _ in tables], time.process_time)
    for (_, state), cost in zip(tables, each, strict=True):
        print(f"Waking a table with {state.ply:,} entries: {cost:.2f} ms")


def costs(work, cases, cpu_seconds):
    """The median milliseconds for each case. They take turns, since speed drifts."""

    def timed(case):
        before = cpu_seconds()
        for _ in range(TIMES):
            work(case)
        return 1000 * (cpu_seconds() - before) / TIMES

    rounds = [[timed(case) for case in cases] for _ in range(ROUNDS)]
    return [median(column) for column in zip(*rounds, strict=True)]


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    run(main())
