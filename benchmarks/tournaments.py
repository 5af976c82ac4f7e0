"""A large arena and a large Swiss on the real `turnhall serve`, beside other tables.

    python benchmarks/tournaments.py [--arena 2000] [--swiss 1000] [--seconds 25]

It takes over two minutes. With 0 entrants, either part is left out.

The entrants are another process. Each waits for its table by a long poll, and plays random
tic-tac-toe on a socket, at a move every second or two. The other tables are 100 matches of
Connect 4 at 200 moves a second, timed from one player's move to the other's seeing it.
"""

import argparse
import asyncio
import gc
import json
import os
import random
import subprocess
import sys
import time
from collections import Counter

import rig
from crowds import run, seated
from websockets.asyncio.client import connect

from turnhall.load import Plan
from turnhall.server.process import new_loop

AT_ONCE = 20


class Person:
    """Speaks HTTP by hand, since a library's client would cost more than the server."""

    def __init__(self, port):
        self.port, self.token, self.socket = port, "", None

    async def ask(self, method, path, **body):
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        text = json.dumps(body) if method == "POST" else ""
        token = f"authorization: Bearer {self.token}\r\n" if self.token else ""
        head = f"host: localhost\r\nconnection: close\r\ncontent-length: {len(text)}\r\n{token}"
        writer.write(f"{method} /api/{path} HTTP/1.1\r\n{head}\r\n{text}".encode())
        status, _, reply = (await reader.read()).partition(b"\r\n\r\n")
        writer.close()
        assert status.startswith(b"HTTP/1.1 200"), reply
        return json.loads(reply)

    async def arrive(self):
        self.token = (await self.ask("POST", "guests"))["token"]
        self.socket = await connect(
            f"ws://127.0.0.1:{self.port}/ws",
            additional_headers={"authorization": f"Bearer {self.token}"},
            proxy=None,
            compression=None,
            ping_interval=None,
        )

    async def play_tournament(self, path, think):
        tag = played = ""
        while True:
            due = await self.ask("GET", f"{path}/next?after={tag}&wait=50")
            if due["status"] == "over":
                return
            tag = due["tag"]
            if due["table"] not in (None, played):
                await self.play(played := due["table"], think)

    async def play(self, table, think):
        await self.socket.send(json.dumps({"type": "watch", "table": table}))
        answered = None
        async for text in self.socket:
            state = json.loads(text)
            assert state["type"] != "error", state
            if state["type"] != "state" or state["table"] != table:
                continue
            if state["outcome"]:
                break
            if state["moves"] and state["turn"] != answered:
                answered, move = state["turn"], random.choice(state["moves"])
                await asyncio.sleep(think * random.uniform(0.5, 1.5))
                request = {"type": "move", "table": table, "turn": answered, "move": move}
                await self.socket.send(json.dumps(request))
        await self.socket.send(json.dumps({"type": "unwatch", "table": table}))


async def for_each(people, act):
    for at in range(0, len(people), AT_ONCE):
        await asyncio.gather(*map(act, people[at : at + AT_ONCE]))


def say(text):
    """The other process times its tables from each line to the next."""
    print(text, flush=True)


async def hold(organiser, people, think, **terms):
    made = await organiser.ask("POST", "tournaments", game="tictactoe", **terms)
    path = f"tournaments/{made['id']}"
    await for_each(people, lambda person: person.ask("POST", f"{path}/join"))
    playing = asyncio.gather(*(person.play_tournament(path, think) for person in people))
    await asyncio.sleep(1)
    return path, playing


async def glance_until(organiser, path, is_so):
    while not is_so(shown := await organiser.ask("GET", f"{path}?limit=0&pairings=0")):  # noqa: ASYNC110
        await asyncio.sleep(0.05)
    return shown


async def checked(organiser, path):
    """How many matches there were. Each must have been played out, and counted once."""
    whole = await organiser.ask("GET", f"{path}?limit=5000")
    pairings, page = whole["pairings"], whole
    while page["earlier"]:
        page = await organiser.ask("GET", f"{path}?limit=0&before={page['earlier']}")
        pairings += page["pairings"]
    points = Counter()
    for pairing in pairings:
        assert pairing["places"]
        assert not pairing["absent"]
        points.update(dict(zip(pairing["users"], pairing["points"], strict=True)))
    assert all(each["points"] == points[each["user"]["id"]] for each in whole["standings"])
    return len(pairings)


async def swiss(organiser, field):
    path, playing = await hold(organiser, field, 0.7, system="swiss", rounds=2, break_seconds=1)
    due = time.time()
    say("-")
    await organiser.ask("POST", f"{path}/start")
    for number in (1, 2):
        await glance_until(organiser, path, lambda t: t["playing"] == len(field) // 2)
        say(f"Swiss of {len(field):,}, round {number}: all seated in {time.time() - due:.1f} s")
        shown = await glance_until(organiser, path, lambda t: t["next_round_at"] or t["ended"])
        due = shown["next_round_at"]
        say("-")
    await playing
    await checked(organiser, path)


async def arena(organiser, field, seconds):
    path, playing = await hold(organiser, field, 1.5, system="arena", duration=seconds)
    say("-")
    await organiser.ask("POST", f"{path}/start")
    await asyncio.sleep(seconds)
    say(f"Arena of {len(field):,}, while it pairs")
    await playing
    say(f"Its last matches, of {await checked(organiser, path):,} in all")


async def entrants(port, given):
    organiser, people = Person(port), [Person(port) for _ in range(max(given.arena, given.swiss))]
    account = await organiser.ask("POST", "users", name="Organiser", password="a long password")
    organiser.token = account["token"]
    await for_each(people, Person.arrive)
    say("-")
    await asyncio.sleep(5)
    say("With no tournament")
    if given.swiss:
        await swiss(organiser, people[: given.swiss])
    if given.arena:
        await arena(organiser, people[: given.arena], given.seconds)


async def main(given):
    with rig.turnhall() as server:
        async with seated(server, Plan("connect4", 100, 200)) as crowd:
            command = sys.executable, *sys.argv, "--port", str(server.port)
            child = await asyncio.create_subprocess_exec(*command, stdout=subprocess.PIPE)
            # A pause in this process would be blamed on the server.
            gc.freeze()
            crowd.play()
            cpu = server.cpu_seconds()
            async for line in child.stdout:
                tally, before, cpu = crowd.tally, cpu, server.cpu_seconds()
                if (title := line.decode().strip()) != "-":
                    usual, slow, worst = tally.percentiles(0.5, 0.99, 1)
                    print(
                        f"{title}.\n  Other tables: {tally.moves / tally.seconds:.0f} moves a "
                        f"second, median {usual:.1f} ms, 99% within {slow:.0f} ms, worst "
                        f"{worst:.0f} ms. The server used {(cpu - before) / tally.seconds:.0%} of "
                        f"its core, and has {server.megabytes():.0f} MB.",
                        flush=True,
                    )
                crowd.play()
            assert await child.wait() == 0


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--arena", type=int, default=2000)
    parser.add_argument("--swiss", type=int, default=1000, help="an even number")
    parser.add_argument("--seconds", type=float, default=25, help="how long the arena pairs for")
    parser.add_argument("--port", type=int, help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.port:
        # So that the entrants do not hold up the tables that are timed.
        os.nice(10)
        new_loop().run_until_complete(entrants(given.port, given))
    else:
        run(main(given))
