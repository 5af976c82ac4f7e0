"""How punctually one core ticks many matches of Trails.

    python benchmarks/trails.py [--matches 200] [--seconds 30]

The real server runs on one core with a fresh SQLite file, and this process loads it from another.
Each match has two sockets, which steer about twice a second and rematch as soon as it ends.

A tick is timed as it reaches a socket. Its time is a whole number of tenths of a second from the
most punctual tick of its match, so a delay that all of them share is not counted: the last line
printed bounds that. Needs Linux and two cores.
"""

import argparse
import asyncio
import gc
import json
import random
import sys
import time
import urllib.request
from collections.abc import Iterator
from statistics import median, quantiles
from typing import Any

import msgspec
import picows
import rig
from crowds import run, socket_url

from turnhall.games.trails.rules import BACK, STEPS

TICK = 0.1
PUNCTUAL = 0.02
WARM_UP = 3
# A rider turns this many cells from a wall, or by this chance at any tick.
MARGIN = 3
WHIMS = 0.15


class Ride(msgspec.Struct):
    """One match as one socket saw it."""

    said_ready: float
    # A tick's number and when it arrived.
    ticks: list[tuple[int, float]] = []


class Player(picows.WSListener):
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.rides: dict[str, Ride] = {}
        self.walls: set[int] = set()
        self.moves: list[float] = []
        self.errors: list[str] = []
        self.table = ""
        self.next_turn = 0
        self.said_ready = 0.0
        self.finished = ""

    def on_ws_connected(self, transport: picows.WSTransport) -> None:
        self.transport = transport

    def on_ws_disconnected(self, transport: picows.WSTransport) -> None:
        self.errors.append("disconnected")

    def send(self, kind: str, **fields: Any) -> None:
        request = {"type": kind, "table": self.table, **fields}
        self.transport.send(picows.WSMsgType.TEXT, msgspec.json.encode(request))

    def say_ready(self) -> None:
        self.said_ready = time.perf_counter()
        self.send("ready")

    def on_ws_frame(self, transport: picows.WSTransport, frame: picows.WSFrame) -> None:
        arrived = time.perf_counter()
        if frame.msg_type != picows.WSMsgType.TEXT:
            return
        message = msgspec.json.decode(frame.get_payload_as_memoryview())
        # A move can cross with the crash that ends its match.
        if message["type"] == "error" and message["code"] not in ("not_your_turn", "stale_turn"):
            self.errors.append(message["message"])
        elif message["type"] == "state" and message["status"] in ("playing", "over"):
            self.see(message, arrived)

    def see(self, state: dict[str, Any], arrived: float) -> None:
        match, view = state["match"], state["view"]
        if match not in self.rides:
            self.rides[match], self.walls, self.next_turn = Ride(self.said_ready), set(), 0
        ticks = self.rides[match].ticks
        if view["ticks"] > (ticks[-1][0] if ticks else 0):
            ticks.append((view["ticks"], arrived))
        self.walls.update(rider["trail"][-1] for rider in view["riders"])
        if state["status"] == "over" and self.finished != match:
            self.finished = match
            self.say_ready()
        elif state.get("moves") and state["turn"] >= self.next_turn:
            self.steer(view["riders"][state["seat"]], view["size"], state["turn"])

    def steer(self, rider: dict[str, Any], size: int, turn: int) -> None:
        row, column = divmod(rider["trail"][-1], size)

        def clear(heading: Any) -> int:
            down, right = STEPS[heading]
            for cells in range(1, size):
                y, x = row + down * cells, column + right * cells
                if not (0 <= y < size and 0 <= x < size) or y * size + x in self.walls:
                    break
            return cells - 1

        ahead = rider["heading"]
        room = clear(ahead)
        if room < MARGIN or self.random.random() < WHIMS:
            side = max((way for way in STEPS if way not in (ahead, BACK[ahead])), key=clear)
            if clear(side) > min(room, 2 * MARGIN):
                self.next_turn = turn + 1
                self.moves.append(time.perf_counter())
                self.send("move", turn=turn, move=side)


def delays(ticks: list[tuple[int, float]]) -> Iterator[tuple[float, float]]:
    """When each tick arrived and how late it was. One that never came is as late as the next."""
    stretch: list[tuple[int, float]] = []
    start = float("inf")
    for index, (number, arrived) in enumerate(ticks):
        before = ticks[index - 1][0] if index else 0
        start = min(start, arrived - number * TICK)
        stretch += [(missed, arrived) for missed in range(before + 1, number + 1)]
        # After a stall the server does not catch up: it counts afresh from the late tick.
        if arrived - number * TICK - start > TICK / 2 or index == len(ticks) - 1:
            yield from ((when, when - tick * TICK - start) for tick, when in stretch)
            stretch, start = [], arrived - number * TICK


def call(server: rig.Process, path: str, body: Any = None, token: str = "") -> Any:
    headers = {"Content-Type": "application/json"}
    headers |= {"Authorization": f"Bearer {token}"} if token else {}
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(f"{server.url}/api/{path}", data, headers)
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
        return json.load(reply)


async def seat_pair(server: rig.Process, number: int) -> list[Player]:
    tokens = [call(server, "guests", {})["token"] for _ in range(2)]
    table = call(server, "tables", {"game": "trails", "countdown": 0}, tokens[0])["id"]
    call(server, f"tables/{table}/join", {}, tokens[1])
    pair = [Player(2 * number + seat) for seat in range(2)]
    for player, token in zip(pair, tokens, strict=True):
        headers = {"Authorization": f"Bearer {token}"}
        await picows.ws_connect(lambda p=player: p, socket_url(server), extra_headers=headers)
        player.table = table
        player.send("watch")
    return pair


async def measure(server: rig.Process, matches: int, seconds: float) -> None:
    pairs = [await seat_pair(server, number) for number in range(matches)]
    players = [player for pair in pairs for player in pair]
    gc.disable()  # A pause in this process would be blamed on the server.
    for pair in pairs:
        for player in pair:
            player.say_ready()
        await asyncio.sleep(random.uniform(0, 2 / matches))
    await asyncio.sleep(WARM_UP)
    began, before = time.perf_counter(), (server.cpu_seconds(), time.process_time())
    await asyncio.sleep(seconds)
    theirs, ours = server.cpu_seconds() - before[0], time.process_time() - before[1]

    if errors := {error for player in players for error in player.errors}:
        sys.exit(f"The sockets met errors: {errors}")
    rides = [ride for player in players for ride in player.rides.values() if ride.ticks]
    late = [delay for ride in rides for when, delay in delays(ride.ticks) if when >= began]
    moves = sum(when >= began for player in players for when in player.moves)
    rematches = sum(ride.said_ready >= began for ride in rides) // 2
    shared = [min(at - n * TICK for n, at in ride.ticks) - ride.said_ready for ride in rides]
    cuts = quantiles(late, n=1000)
    print(f"{matches} matches for {seconds:g} s, with {rematches} rematches")
    print(f"ticks a second   {len(late) / 2 / seconds:.0f} of {matches / TICK:.0f}")
    print(f"moves a second   {moves / seconds:.0f}")
    print(f"within 20 ms     {sum(delay <= PUNCTUAL for delay in late) / len(late):.2%}")
    print(f"late by          {cuts[499] * 1e3:.1f} ms (median), {cuts[989] * 1e3:.1f} ms (99%)")
    print(f"share of a core  {theirs / seconds:.0%} (server), {ours / seconds:.0%} (load)")
    print(f"shared delay     at most {median(shared) * 1e3:.1f} ms (median), from saying ready")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--matches", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=30)
    arguments = parser.parse_args()
    if rig.SERVER_CORE == rig.LOAD_CORE:
        sys.exit("This benchmark needs two cores.")
    with rig.turnhall() as server:
        run(measure(server, arguments.matches, arguments.seconds))


if __name__ == "__main__":
    main()
