"""What a move costs a cluster, and whether that grows with the number of nodes.

    python benchmarks/cluster_cost.py

It needs PostgreSQL, NATS and nginx. Clients go straight to the nodes, and everything shares the
machine's cores. The rates leave those some room, since a busy node gathers more moves into each
commit and so looks cheaper. Every player of a forwarded match is away from its table's node.
"""

import argparse
import sys
from contextlib import AsyncExitStack
from pathlib import Path
from statistics import median

import psutil
import rig
from crowds import middle, play, run, seated, socket_url, until

from turnhall.load import Plan

sys.path.insert(0, str(Path(__file__).parents[1]))
from scripts import local_cluster

FLAGS = "--no-rate-limits", "--lease", 30


def meters(cluster):
    """Of the nodes, NATS and PostgreSQL."""

    def meter(*services):
        return lambda: sum(rig.cpu_seconds(service.process.pid) for service in services)

    return meter(*cluster.nodes), meter(cluster.nats), meter(cluster.postgres)


async def move_to(crowd, nodes):
    """The tables stay where they were opened."""
    marks = [player.state for player in crowd.players]
    crowd.urls = [socket_url(node) for node in nodes]
    for player in crowd.players:
        player.hang_up()
    await until(lambda: all(p.state is not m for p, m in zip(crowd.players, marks, strict=True)))


def describe(costs):
    return "{:.0f} µs in the nodes, {:.0f} in NATS and {:.0f} in PostgreSQL".format(*costs)


async def forwarding(rate):
    with local_cluster.running(*FLAGS, nodes=2) as cluster:
        (home, away), plan = cluster.nodes, Plan("connect4", 400, rate)
        async with seated(home, plan) as near, seated(home, plan) as far:
            await move_to(far, [away])
            rounds = [[await play([c], 2, *meters(cluster)) for c in (near, far)] for _ in range(5)]
            memory = psutil.Process(away.process.pid).memory_info().rss / 1e6
            [[row_bytes]] = cluster.postgres.query(
                """SELECT pg_database_size('postgres') / ((SELECT count(*) FROM entries)
                    + (SELECT coalesce(sum(last), 0) FROM runs))"""
            )
    print(f"At {rate:,} moves a second ({row_bytes} bytes stored a move; {memory:.0f} MB a node):")
    for name, runs in zip(("local", "forwarded"), zip(*rounds, strict=True), strict=True):
        print(f"  {name}: {describe(middle(runs))}; p99 {median(r.p99 for r in runs):.1f} ms")
    ours = median(sum(b.costs[:2]) / sum(a.costs[:2]) for a, b in rounds)
    print(f"  In the nodes and NATS, a forwarded move costs {ours:.2f} times a local one.")


async def more_nodes(count):
    """Each node has the same load: 100 tables, 200 sockets and 30 moves a second."""
    with local_cluster.running(*FLAGS, nodes=count) as cluster:
        async with AsyncExitStack() as stack:
            crowds = []
            for node in cluster.nodes:
                crowd = await stack.enter_async_context(seated(node, Plan("connect4", 100, 30)))
                await move_to(crowd, [other for other in cluster.nodes if other is not node])
                crowds.append(crowd)
            runs = [await play(crowds, 8, *meters(cluster)) for _ in range(3)]
    print(f"{count} nodes, a forwarded move: {describe(middle(runs))}")


async def main():
    await forwarding(1000)
    for count in (2, 4, 8):
        await more_nodes(count)


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    run(main(), core=None)
