"""Mixed play with churn, to show that a server's memory and counts level off.

python benchmarks/soak.py [--minutes 20]
"""

import argparse
import asyncio
import random
import statistics
import sys
import time
from collections import Counter
from contextlib import suppress

import httpx
import psutil
import uvloop
from prometheus_client.parser import text_string_to_metric_families
from rig import machine, turnhall

from turnhall.load import Crowd, Plan

PARTIES = 8
POLLERS = 2
SAMPLE_SECONDS = 10
# A finished table lasts ten minutes, so only what comes after that can be level.
SETTLED = 0.6
LEVEL_MB_A_MINUTE = 0.1
PLANS = [
    Plan("connect4", 3, 12),
    Plan("connect4", 3, 12, {"clock": {"initial": 20, "increment": 1}, "public": True}),
    Plan("tictactoe", 4, 12, {"public": True}),
    Plan("hex", 3, 12, {"options": {"size": 7}, "clock": {"days": 1}}),
    Plan("war", 2, 12),
    Plan("risk", 1, 8, {"seats": 3}),
    Plan("trails", 1, 4),
]

done = Counter()


async def party(server):
    """New guests at new tables, who are watched, chat, seek, and mostly just vanish."""
    crowd = Crowd([f"ws://{server.address}/ws"])
    await crowd.seat(random.choice(PLANS))
    await crowd.add_spectators(crowd.tables[0].id, random.randrange(8))
    crowd.play()
    first, table = crowd.tables[0].players[0], crowd.tables[0].id
    await first.ask("watch_lobby")
    await first.ask("chat", table=table, text="Good luck")
    await first.ask("seek", game="connect4", clock={"initial": 60})
    await asyncio.sleep(random.uniform(2, 20))
    if random.random() < 0.3:
        await crowd.tidy_up()
    crowd.leave()
    done.update(moves=crowd.tally.moves, tables=len(crowd.tables), sockets=len(crowd.players))


async def poller(http):
    """A match against a bot over plain HTTP, then a long poll that is cut off."""
    token = (await http.post("/api/guests")).json()["token"]

    async def ask(method, path, **more):
        reply = await http.request(
            method, path, headers={"authorization": f"Bearer {token}"}, **more
        )
        done["requests"] += 1
        return reply.raise_for_status().json()

    settings = {"game": "tictactoe", "bots": ["random"], "countdown": 0, "ready": True}
    table = "/api/tables/" + (await ask("POST", "/api/tables", json=settings))["id"]
    done["tables"] += 1
    state = await ask("GET", f"{table}/state")
    while state["status"] != "over":
        if state["moves"]:
            move = {"turn": state["turn"], "move": random.choice(state["moves"])}
            state = await ask("POST", f"{table}/moves", json=move)
            done["moves"] += 1
        else:
            state = await ask(
                "GET", f"{table}/state", params={"after": state["version"], "wait": 9}
            )
    await ask("GET", f"/api/matches/{state['match']}")
    (await http.get("/")).raise_for_status()
    with suppress(httpx.ReadTimeout):
        query = {"after": state["version"], "wait": 50}
        await ask("GET", f"{table}/state", params=query, timeout=2)


async def sample(server, http):
    families = text_string_to_metric_families((await http.get("/metrics")).text)
    gauges = {one.name: one.value for family in families for one in family.samples}
    process = psutil.Process(server.process.pid)
    memory = process.memory_info()
    return {
        # Without the libraries' pages, which the kernel takes away and gives back as it likes.
        "MB": round((memory.rss - memory.shared) / 1e6, 1),
        "tables": int(gauges["turnhall_tables"]),
        "connections": int(gauges["turnhall_connections"]),
        "files": process.num_fds(),
        "threads": process.num_threads(),
    }


async def soak(server, minutes):
    started, memory = time.monotonic(), {}

    def minute():
        return (time.monotonic() - started) / 60

    async def repeat(work, *arguments):
        while minute() < minutes:
            await work(*arguments)

    async def watch():
        await asyncio.sleep(SAMPLE_SECONDS)
        now = await sample(server, http)
        memory[minute()] = now["MB"]
        if len(memory) % (60 // SAMPLE_SECONDS) == 0:
            print(f"minute {minute():2.0f}: {_listed(now)}; so far {_listed(done)}", flush=True)

    async with httpx.AsyncClient(base_url=server.url, timeout=60, trust_env=False) as http:
        async with asyncio.TaskGroup() as group:
            for work in [(party, server)] * PARTIES + [(poller, http)] * POLLERS + [(watch,)]:
                group.create_task(repeat(*work))
        # Long enough for every idle table to fall asleep, and every clock to run out.
        for _ in range(18):
            await asyncio.sleep(SAMPLE_SECONDS)
            if not (after := await sample(server, http))["tables"]:
                break
    late = {at: mb for at, mb in memory.items() if SETTLED * minutes <= at <= minutes}
    slope = statistics.linear_regression(list(late), list(late.values())).slope
    print(f"In all: {_listed(done)}.\nOnce all had gone: {_listed(after)}.")
    print(f"From minute {SETTLED * minutes:g}, memory changed by {slope:+.3f} MB a minute.")
    return slope < LEVEL_MB_A_MINUTE and not (after["tables"] or after["connections"])


def _listed(counts):
    return ", ".join(f"{count:,} {name}" for name, count in counts.items())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=20)
    minutes = parser.parse_args().minutes
    print(machine())
    with turnhall(core=None) as server:
        sys.exit(0 if uvloop.run(soak(server, minutes)) else "It did not level off.")
