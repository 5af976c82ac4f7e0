"""Play 500 rated matches on three nodes while things break, and check what every client saw.

    python benchmarks/cluster_chaos.py

It needs PostgreSQL, NATS and nginx. Each mishap is followed until every table has moved again.
"""

import argparse
import asyncio
import signal
import sys
import time
from functools import partial
from pathlib import Path

from crowds import run, seated, until

from turnhall.load import Plan

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.support.clusters import cabled_cluster
from tests.support.witness import Witness

MATCHES, TABLES, RATE = 500, 60, 200
BROKEN_SECONDS = 7


def mishaps(cluster):
    """A name, the node that must lose its tables, how to break things and how to mend them."""

    def busiest():
        return max(cluster.nodes, key=lambda node: len(cluster.tables_of(node)))

    def lose(share):
        for node in cluster.nodes:
            node.to_nats.loss = share

    for name, choose in ("the busiest node", busiest), ("the leader", cluster.leader):
        node = choose()
        yield f"kill -9 {name}", node, node.kill, node.start
    node = busiest()
    stop, go_on = (partial(node.send, number) for number in (signal.SIGSTOP, signal.SIGCONT))
    yield "SIGSTOP a node past its lease", node, stop, go_on
    node = busiest()
    yield "cut a node off from PostgreSQL", node, node.to_postgres.pull, node.to_postgres.plug
    node = busiest()
    yield "cut a node off from NATS", node, node.to_nats.pull, node.to_nats.plug
    yield "lose 2% of NATS's messages", None, partial(lose, 0.02), partial(lose, 0)
    for name, service in ("PostgreSQL", cluster.postgres), ("NATS", cluster.nats):
        yield f"stop {name}", None, service.stop, service.start
    node = busiest()
    yield "SIGTERM a node", node, node.stop, node.start


async def every_table_moves(crowd):
    marks = {player: player.state.version + 3 for player in crowd.players}
    await until(lambda: all(player.state.version > mark for player, mark in marks.items()))


async def suffer(cluster, crowd, name, node, do, mend):
    await asyncio.sleep(2)
    tables, started, taken = cluster.tables_of(node) if node else set(), time.monotonic(), ""
    others = [other for other in cluster.nodes if other is not node]
    await asyncio.to_thread(do)
    if node:
        await until(lambda: tables <= set().union(*map(cluster.tables_of, others)))
        taken = f"{len(tables)} in {time.monotonic() - started:.1f} s"
    await asyncio.sleep(1 if node else BROKEN_SECONDS)
    await asyncio.to_thread(mend)
    mended = time.monotonic()
    await every_table_moves(crowd)
    print(f"| {name} | {taken} | {time.monotonic() - mended:.1f} s |", flush=True)


async def main():
    witness = Witness()
    with cabled_cluster() as cluster:
        plan = Plan("connect4", TABLES, RATE, {"rated": True, "clock": {"initial": 600}})
        async with seated(cluster, plan, witness=witness) as crowd:
            crowd.play()
            print(
                "| mishap | tables taken over | once mended, every table has made four moves in |"
            )
            for mishap in mishaps(cluster):
                await suffer(cluster, crowd, *mishap)
            await until(lambda: len(witness.finished) >= MATCHES, 600)
            print(
                f"Refused: {dict(crowd.tally.errors)}. Reconnections: {crowd.tally.reconnections}."
            )
        figures = witness.check(cluster.postgres.url())
        figures["faults"] += [node.log for node in cluster.nodes if "Traceback" in node.log]
    print(f"Matches finished: {len(witness.finished)}.", figures)
    sys.exit(bool(figures["faults"]))


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    run(main(), core=None)
