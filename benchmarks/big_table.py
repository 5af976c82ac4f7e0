"""One table of 200 players with secrets, each on their own socket: what it costs the server.

Each row gives the server's CPU time and the bytes that it sent, up to the moment when every player
has been told all that there is to tell. `wait` is how long that took, which for a burst includes
the rest between one round of messages and the next. The players watch with `patches` and `lines`,
as the site and the clients do. With `--whole` they take whole messages.
"""

import argparse
import asyncio
import json
import sys
import time
from contextlib import asynccontextmanager, contextmanager
from functools import partial
from pathlib import Path
from statistics import median

import crowds
import picows
import psutil
import rig

GAME = Path(__file__).with_name("ballot.py")
CLOCK = {"initial": 600, "increment": 2}
# More than the longest that a big table keeps a change to itself.
PAUSE = 5.2


class Player(picows.WSListener):
    """Keeps the newest `table` and `state` unread, so as to cost less than the server."""

    received = 0

    def __init__(self, url):
        self.url, self.token = url, None
        self.table = self.state = self.line = b""
        self.heard_at = 0.0

    async def connect(self):
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        self.socket, _ = await picows.ws_connect(
            lambda: self,
            self.url,
            extra_headers=headers,
            proxy=None,
            websocket_handshake_timeout=60,
        )

    async def sign_in(self):
        await self.connect()
        self.token = (await self.ask("guest"))["token"]
        await self.ask("hello", token=self.token)

    async def ask(self, kind, **fields):
        self.answer = asyncio.get_running_loop().create_future()
        self.socket.send(
            picows.WSMsgType.TEXT, json.dumps({"type": kind, "id": 1, **fields}).encode()
        )
        answer = await asyncio.wait_for(self.answer, 60)
        assert answer["type"] == "ok", answer
        return answer.get("result")

    def on_ws_frame(self, transport, frame):
        if frame.msg_type == picows.WSMsgType.CLOSE:
            transport.disconnect()
        elif frame.msg_type == picows.WSMsgType.TEXT:
            text = frame.get_payload_as_bytes()
            Player.received += len(text)
            self.heard_at = time.monotonic()
            if text.startswith(b'{"type":"table'):
                self.table = text
            elif text.startswith(b'{"type":"state"'):
                self.state = text
            elif text.startswith(b'{"type":"chat"'):
                self.line = text
            else:
                self.answer.set_result(json.loads(text))


class Table:
    def __init__(self, server, seats, whole):
        self.server, self.whole = server, whole
        self.players = [Player(crowds.socket_url(server)) for _ in range(seats)]

    async def cost(self, work):
        """The server's CPU seconds, the bytes that it sent, and the seconds to the last of them."""
        cpu, received, started = self.server.cpu_seconds(), Player.received, time.monotonic()
        await work
        wait = max(player.heard_at for player in self.players) - started
        return self.server.cpu_seconds() - cpu, Player.received - received, wait

    async def watch(self, player):
        await player.ask("watch", table=self.id, patches=not self.whole, lines=not self.whole)

    async def until_all(self, is_so):
        await crowds.until(lambda: all(map(is_so, self.players)))

    async def seat(self, *, ready=True, rate=None, **settings):
        """Join and watch one after another. Without `ready`, say so once all are seated."""
        host, *others = self.players
        settings = {"game": "ballot", "seats": len(self.players), "countdown": 0} | settings
        self.id = (await host.ask("create", ready=ready, **settings))["id"]
        await self.watch(host)
        started = time.monotonic()
        for count, player in enumerate(others, 1):
            if rate:
                await asyncio.sleep(started + count / rate - time.monotonic())
            await player.ask("join", table=self.id, ready=ready)
            await self.watch(player)
        for player in () if ready else self.players:
            await player.ask("ready", table=self.id)
        await self.until_all(lambda player: b'"status":"playing"' in player.state)

    async def chat(self, number):
        line = f"This is line {number}."
        await self.players[number].ask("chat", table=self.id, text=line)
        await self.until_all(
            lambda player: line.encode() in (player.table if self.whole else player.line)
        )

    async def move(self, movers):
        state = json.loads(movers[0].state)
        ply = b'"ply":%d,' % (state["ply"] + len(movers))
        move = {"table": self.id, "turn": state["turn"], "move": 1}
        await asyncio.gather(*(player.ask("move", **move) for player in movers))
        await self.until_all(lambda player: ply in player.state)

    async def reconnect(self):
        async def come_back(player):
            await player.socket.wait_disconnected()
            await player.connect()
            await self.watch(player)

        for player in self.players:
            player.socket.disconnect()
        await asyncio.gather(*map(come_back, self.players))
        await asyncio.sleep(PAUSE)

    async def stop(self):
        """The last reading of a process's CPU time is the one that its parent is given."""
        process, cpu = self.server.process, psutil.Process(self.server.process.pid).cpu_times()
        before = sum(psutil.Process().cpu_times()[2:4]) + sum(cpu[:4])
        received, started = Player.received, time.monotonic()
        process.terminate()
        await crowds.until(lambda: process.poll() is not None)
        spent = sum(psutil.Process().cpu_times()[2:4]) - before
        return spent, Player.received - received, time.monotonic() - started


def report(what, *costs):
    cpu, sent, wait = map(median, zip(*costs, strict=True))
    print(f"{what:<52}{1000 * cpu:>10,.1f}{sent / 1e6:>10.2f}{1000 * wait:>10,.0f}", flush=True)


@contextmanager
def serving(python, limits):
    with rig.scratch() as folder:
        command = rig.serve_command(folder / "hall.db", GAME, "--only", limits=limits)
        with rig.Process(lambda port: [python, *command(port)[1:]]) as server:
            yield server


@asynccontextmanager
async def signed_in(python, seats, whole, limits):
    with serving(python, limits) as server:
        table = Table(server, seats, whole)
        for player in table.players:
            await player.sign_in()
        yield table


async def seating(what, table, **how):
    report(what, await table.cost(table.seat(**how)))


async def moves(table, kind):
    report(f"a round of moves at once, {kind}", await table.cost(table.move(table.players)))
    costs = []
    for player in table.players[:9]:
        await asyncio.sleep(0.3)
        costs.append(await table.cost(table.move([player])))
    report(f"one move, {kind} (median of 9)", *costs)


async def main_run(table):
    await seating("seating: join ready, and watch", table)
    costs = []
    await asyncio.sleep(PAUSE)
    for number in range(5):
        await asyncio.sleep(PAUSE if table.whole else 0.5)
        costs.append(await table.cost(table.chat(number)))
    report("a chat line (median of 5)", *costs)
    await moves(table, "no clock")
    await asyncio.sleep(PAUSE)
    report("stopping the server", await table.stop())


async def clock_run(table):
    await table.seat(clock=CLOCK)
    await moves(table, "with a clock")


async def return_run(table):
    await table.seat()
    await asyncio.sleep(PAUSE)
    report("all reconnecting at once", await table.cost(table.reconnect()))


RUNS = {
    "main": main_run,
    "ready": partial(seating, "seating: join and watch, then each says ready", ready=False),
    "countdown": partial(seating, "the same, with a countdown", ready=False, countdown=3),
    "slow": partial(seating, "seating: join ready, and watch, 10 a second", rate=10),
    "apart": partial(seating, "the same, 4 a second: no two share a round", rate=4),
    "clock": clock_run,
    "return": return_run,
}


async def main(runs, seats, whole, limits, python):
    print(f"{f'{seats} seats':<52}{'CPU ms':>10}{'MB sent':>10}{'wait ms':>10}")
    for run in runs or RUNS:
        async with signed_in(python, seats, whole, limits) as table:
            await RUNS[run](table)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--run", dest="runs", action="append", choices=RUNS, help="default: all")
    parser.add_argument("--seats", type=int, default=200, help="from 10 to 200")
    parser.add_argument("--whole", action="store_true", help="watch without `patches` or `lines`")
    parser.add_argument("--limits", action="store_true", help="keep the rate limits on")
    parser.add_argument("--python", default=sys.executable, help="whose Turnhall is measured")
    crowds.run(main(**vars(parser.parse_args())))
