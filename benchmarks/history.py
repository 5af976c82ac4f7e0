"""How fast history, profiles and leaderboards answer on a large site. The target is 50 ms.

Fills a database with 100,000 users and 1,000,000 finished matches, of which one busy user played
50,000, and then times a real `turnhall serve` over HTTP. The matches have no entries, since
these pages read none.
"""

import argparse
import http.client
import random
import statistics
import time
from contextlib import closing

import rig
from big_site import fill

MATCHES, REQUESTS = 1_000_000, 40


def main():
    with rig.scratch() as folder:
        server = rig.Process(rig.serve_command(folder / "hall.db"))
        ids = fill(folder / "hall.db", MATCHES)
        busy, chance = ids[0], random.Random(2)
        cases = {
            "history, first page": lambda: f"/api/users/{chance.choice(ids)}/matches",
            "history, busy user": lambda: f"/api/users/{busy}/matches",
            "history, busy user, 49,000 deep": lambda: f"/api/users/{busy}/matches?cursor=40000",
            "the same, one game": lambda: f"/api/users/{busy}/matches?game=hex&cursor=40000",
            "profile": lambda: f"/api/users/{chance.choice(ids)}",
            "rating chart, busy user": lambda: f"/api/users/{busy}/ratings/hex",
            "totals and ranks, busy user": lambda: f"/api/users/{busy}/stats",
            "profile page, busy user": lambda: f"/u/{busy}",
            "leaderboard, first page": lambda: "/api/leaderboards/hex",
            "leaderboard, 99,900 deep": lambda: "/api/leaderboards/hex?cursor=99900",
            "leaderboard page, 99,900 deep": lambda: "/leaderboards/hex?cursor=99900",
        }
        with server, closing(http.client.HTTPConnection("127.0.0.1", server.port)) as client:
            for name, path in cases.items():
                first, *times = (timed(client, path()) for _ in range(REQUESTS + 1))
                median, worst = statistics.median(times), max(times)
                print(f"{name}: median {median:.1f} ms, worst {worst:.1f} ms, first {first:.1f} ms")


def timed(client, path):
    started = time.perf_counter()
    client.request("GET", path)
    reply = client.getresponse()
    body = reply.read()
    assert reply.status == 200, body
    assert b'"items":[]' not in body, path
    return 1000 * (time.perf_counter() - started)


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    main()
