"""What one guest can do to everyone else, on a site with its default limits.

The guest tries each way in `greed.py`, and then all at once. Meanwhile ten pairs play Connect 4,
and each second a newcomer loads the home page, becomes a guest, opens a table and logs in.
"""

import argparse
import asyncio
import itertools
import json
import multiprocessing
import os
import random
import sys
import time
from contextlib import suppress

import psutil
from greed import COMMAND, CUT_OFF, WAYS, Greed, Visitor, send
from rig import LOAD_CORE, Process, drawn_games, machine, scratch, serve_command

from turnhall.server.process import allow_many_sockets

PAIRS = 10
LOGIN = {"name": "Ada", "password": "correct horse"}
GUESTS_LOGIN = {"name": "Mallory", "password": "correct horse"}


async def guest_at(port, address="127.0.0.1"):
    nobody = Visitor(port, address)
    return nobody.holding((await nobody.post("/api/guests"))["token"])


async def next_state(socket):
    while (message := json.loads(await socket.recv()))["type"] != "state":
        assert message["type"] != "error", message
    return message


async def finished_match(port, game, count, choose):
    player = await guest_at(port)
    settings = {"game": game, "one_screen": True, "ready": True, "countdown": 0}
    table = (await player.post("/api/tables", **settings))["id"]
    async with player.socket() as socket:
        await send(socket, "watch", table=table)
        state = await next_state(socket)
        while state["ply"] < count and not state["outcome"]:
            await send(socket, "move", table=table, turn=state["turn"], move=choose(state))
            state = await next_state(socket)
    await player.post(f"/api/tables/{table}/leave")
    return state["match"]


async def prepare(port):
    """A long match, a large one and two accounts, made with the limits lifted."""
    for login in (LOGIN, GUESTS_LOGIN):
        await Visitor(port, "127.0.0.1").post("/api/users", **login)
    chance = random.Random(1)
    long = await finished_match(port, "risk", 3000, lambda state: chance.choice(state["moves"]))
    return long, await finished_match(port, "lockstep", 250, lambda _: COMMAND)


def be_greedy(port, address, matches, orders):
    """In a process of its own, which gives way to the one that times the players."""

    async def obey():
        greed = Greed(await guest_at(port, address), *matches, GUESTS_LOGIN)
        while order := await asyncio.to_thread(orders.recv):
            ways, seconds = order
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await asyncio.gather(*(keep_at(way, greed) for way in ways))
            orders.send("done")
            await greed.tidy()
            orders.send("tidy")

    async def keep_at(way, greed):
        while True:
            with suppress(*CUT_OFF):
                await way(greed)
            await asyncio.sleep(0.5)

    os.nice(10)
    asyncio.run(obey())


class Others:
    def __init__(self, server):
        self.server = server
        self.moves, self.arrivals, self.turned_away, self.megabytes = [], [], 0, 0

    def start_afresh(self):
        self.moves, self.arrivals, self.turned_away, self.megabytes = [], [], 0, 0

    async def play(self, columns):
        """Each move is timed from its sending until the opponent's socket has it."""
        pair = [await guest_at(self.server.port) for _ in range(2)]
        async with pair[0].socket() as first, pair[1].socket() as second:
            table = (await pair[0].post("/api/tables", game="connect4", countdown=0))["id"]
            await pair[1].post(f"/api/tables/{table}/join")
            for socket in (first, second):
                await send(socket, "watch", table=table)
            while True:
                states = {}
                for socket in (first, second):
                    await send(socket, "ready", table=table)
                for socket in (first, second):
                    while (state := await next_state(socket))["status"] != "playing":
                        pass
                    states[socket] = state
                movers = sorted(states, key=lambda socket: states[socket]["seat"])
                for ply, column in enumerate(columns):
                    await asyncio.sleep(random.uniform(0.1, 0.3))
                    mover, other, sent = movers[ply % 2], movers[1 - ply % 2], time.perf_counter()
                    await send(mover, "move", table=table, turn=states[mover]["turn"], move=column)
                    states[other] = await next_state(other)
                    self.moves.append(time.perf_counter() - sent)
                    states[mover] = await next_state(mover)

    async def arrive(self):
        nobody = Visitor(self.server.port, "127.0.0.1")
        while True:
            await asyncio.sleep(1)
            came = time.perf_counter()
            await nobody.ask("/")
            session = await nobody.post("/api/guests")
            table = session and await nobody.holding(session["token"]).post(
                "/api/tables", game="hex"
            )
            self.turned_away += not (table and await nobody.post("/api/logins", **LOGIN))
            self.arrivals.append(time.perf_counter() - came)

    async def weigh(self):
        process = psutil.Process(self.server.process.pid)
        while True:
            self.megabytes = max(self.megabytes, process.memory_info().rss / 1e6)
            await asyncio.sleep(0.1)


def report(name, moves, arrivals, turned_away, added):
    moves = sorted(moves)
    p99, slowest = 1000 * moves[len(moves) * 99 // 100], 1000 * moves[-1]
    print(
        f"{name:14}{p99:8.1f}{slowest:9.1f}{1000 * max(arrivals):13.0f}"
        f"{f'{turned_away} of {len(arrivals)}':>13}{added:10.0f}",
        flush=True,
    )


async def measure(server, orders, rounds, seconds):
    others, totals = Others(server), []
    chores = [others.arrive(), others.weigh(), *map(others.play, drawn_games(PAIRS))]
    # A server's first page takes it a tenth of a second, whoever asks.
    await Visitor(server.port, "127.0.0.1").ask("/")
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(chore) for chore in chores]
        await asyncio.sleep(min(seconds, 10))
        calm = others.megabytes
        print(f"{'the guest':14}{'p99 ms':>8}{'worst ms':>9}{'newcomer ms':>13}", end="")
        print(f"{'turned away':>13}{'MB added':>10}")
        report("is idle", others.moves, others.arrivals, others.turned_away, 0)
        for name, ways in rounds:
            others.start_afresh()
            orders.send((ways, seconds))
            await asyncio.to_thread(orders.recv)
            added = others.megabytes - calm
            totals.append((others.moves[:], others.arrivals[:], others.turned_away, added))
            report(name, *totals[-1])
            await asyncio.to_thread(orders.recv)
        for task in tasks:
            task.cancel()
    moves, arrivals, turned_away, added = zip(*totals, strict=True)
    moves, arrivals = itertools.chain(*moves), list(itertools.chain(*arrivals))
    report("in all", moves, arrivals, sum(turned_away), max(added))
    print(f"The server began at {calm:.0f} MB. Its bots' workers are not counted.")


def main():
    ways = {way.__name__: [way] for way in WAYS} | {"everything": WAYS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=300, help="for all the ways together")
    parser.add_argument("--only", nargs="+", choices=ways, default=list(ways))
    parser.add_argument("--same-address", action="store_true", help="as the other players'")
    args = parser.parse_args()
    print(machine())
    os.sched_setaffinity(0, {LOAD_CORE})
    allow_many_sockets()
    with scratch() as folder:
        unlimited = serve_command(folder / "hall.db")
        with Process(unlimited) as server:
            matches = asyncio.run(prepare(server.port))
        with Process(
            lambda port: [w for w in unlimited(port) if w != "--no-rate-limits"]
        ) as server:
            orders, theirs = multiprocessing.Pipe()
            address = "127.0.0.1" if args.same_address else "127.0.0.2"
            given = server.port, address, matches, theirs
            guest = multiprocessing.Process(target=be_greedy, args=given, daemon=True)
            guest.start()
            try:
                rounds = [(name, ways[name]) for name in args.only]
                asyncio.run(measure(server, orders, rounds, args.seconds / len(rounds)))
            finally:
                guest.kill()
                orders.close()


if __name__ == "__main__":
    sys.exit(main())
