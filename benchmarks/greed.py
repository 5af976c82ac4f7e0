"""The ways in which one guest can ask for too much. Each goes on until it is cancelled."""

import asyncio
import base64
import itertools
import json
import os
from contextlib import suppress

from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

CUT_OFF = OSError, WebSocketException, asyncio.IncompleteReadError
COMMAND = {"type": "command", "data": {"fill": "x" * 65_000}}


class Visitor:
    """Speaks to a server on loopback, from one loopback address."""

    def __init__(self, port, address, token=None):
        self.port, self.address, self.token = port, address, token

    def holding(self, token):
        return Visitor(self.port, self.address, token)

    async def open(self):
        return await asyncio.open_connection("127.0.0.1", self.port, local_addr=(self.address, 0))

    def request(self, path, body=None):
        text = b"" if body is None else json.dumps(body).encode()
        head = f"{'GET' if body is None else 'POST'} {path} HTTP/1.0\r\nhost: here\r\n"
        head += f"authorization: Bearer {self.token}\r\n" if self.token else ""
        return f"{head}content-length: {len(text)}\r\n\r\n".encode() + text

    async def ask(self, path, body=None):
        """The status and the body of the reply."""
        reader, writer = await self.open()
        try:
            writer.write(self.request(path, body))
            head = await reader.readuntil(b"\r\n\r\n")
            return int(head.split()[1]), await reader.read()
        finally:
            writer.close()

    async def post(self, path, **body):
        status, reply = await self.ask(path, body)
        return json.loads(reply) if status == 200 else None

    async def ask_and_go(self, path, seconds):
        """Read nothing, and hang up after a while."""
        _, writer = await self.open()
        try:
            writer.transport.pause_reading()
            writer.write(self.request(path))
            await asyncio.sleep(seconds)
        finally:
            writer.transport.abort()

    def socket(self, **more):
        headers = {"authorization": f"Bearer {self.token}"} if self.token else {}
        return connect(
            f"ws://127.0.0.1:{self.port}/ws",
            additional_headers=headers,
            local_addr=(self.address, 0),
            **{"proxy": None, "max_size": None, "open_timeout": None, "close_timeout": 0} | more,
        )


async def send(socket, kind, **fields):
    await socket.send(json.dumps({"type": kind, **fields}))


async def many(count, act, every=0.0):
    """This many at once, each doing it again when it is done or cut off."""

    async def again():
        while True:
            with suppress(*CUT_OFF):
                await act()
            await asyncio.sleep(every)

    await asyncio.gather(*(again() for _ in range(count)))


class Greed:
    """`long` and `large` are finished matches, and `login` is an account's name and password."""

    def __init__(self, guest, long, large, login):
        self.guest, self.nobody = guest, guest.holding(None)
        self.long, self.large, self.login = long, large, login
        self.tables = []

    async def tidy(self):
        """Make room under the limit on tables."""
        while self.tables:
            if await self.guest.post(f"/api/tables/{self.tables[-1]}/leave") is None:
                await asyncio.sleep(0.05)
                if (await self.guest.ask(f"/api/tables/{self.tables[-1]}"))[0] != 404:
                    continue
            self.tables.pop()

    async def replays(self):
        path = f"/api/matches/{self.long}/replay?cursor=2500"
        await self._as_both(50, lambda who: who.ask_and_go(path, 2))

    async def records(self):
        paths = itertools.cycle([f"/m/{self.large}", f"/api/matches/{self.large}"])
        replay = f"/api/matches/{self.large}/replay"
        await asyncio.gather(
            self._as_both(25, lambda who: who.ask_and_go(next(paths), 15)),
            self._as_both(25, lambda who: who.ask_and_go(replay, 15)),
        )

    async def pages(self):
        paths = ["/", "/live", "/api/me", "/api/me/export", f"/m/{self.long}", "/api/openapi.json"]
        paths += ["/static/css/match.css", "/leaderboards/hex?cursor=999999", "/nothing"]
        each = itertools.cycle(paths)
        await self._as_both(100, lambda who: who.ask(next(each)))

    async def big_commands(self):
        """To tables that 250 sockets watch and never read."""
        tables = [await self._table("lockstep", one_screen=True) for _ in range(20)]

        async def hoard():
            async with self.guest.socket(max_queue=1) as socket:
                for table in tables:
                    await send(socket, "watch", table=table)
                await asyncio.sleep(15)

        each = itertools.cycle(tables)
        await asyncio.gather(
            many(250, hoard, 0.5), many(20, lambda: self._relay(next(each), COMMAND), 0.5)
        )

    async def small_moves(self):
        small = {"type": "command", "data": {}}

        each = itertools.cycle([await self._table("lockstep", one_screen=True) for _ in range(100)])
        await many(280, lambda: self._relay(next(each), small), 0.5)

    async def big_messages(self):
        nested = json.dumps({"type": "seek", "game": "hex", "options": {"a": [[]] * 60_000}})

        async def flood(who):
            async with who.socket() as socket:
                while True:
                    await socket.send(nested)
                    await asyncio.sleep(1)

        async def never_finish(who):
            async with who.socket() as socket:
                head = b"\x81\xff" + (250_000).to_bytes(8) + bytes(4)
                socket.transport.write(head + b" " * 240_000)
                await socket.wait_closed()

        await asyncio.gather(self._as_both(50, flood, 1), self._as_both(200, never_finish, 2))

    async def bots(self):
        """Realtime tables, and Marchlands among bots, all watched."""
        async with self.guest.socket() as socket:
            reading = asyncio.create_task(self._play_at_random(socket))
            try:
                for game, bots in itertools.islice(
                    itertools.cycle([("trails", 3), ("risk", 5)]), 190
                ):
                    table = await self._table(game, seats=bots + 1, bots=["medium"] * bots)
                    await send(socket, "watch", table=table)
                await reading
            finally:
                reading.cancel()

    async def lobby(self):
        """Keep the lobby changing, while 2,500 sockets and polls follow it."""

        async def follow():
            async with self.nobody.socket() as socket:
                await send(socket, "watch_lobby")
                async for _ in socket:
                    pass

        async def poll():
            status, page = await self.nobody.ask("/api/tables")
            if status == 200:
                await self.nobody.ask(f"/api/tables?wait=50&after={json.loads(page)['tag']}")

        async def change():
            await self.guest.post(f"/api/tables/{await self._table('hex', public=True)}/leave")
            self.tables.pop()

        for _ in range(15):
            await self._table("hex", public=True)
        await asyncio.gather(many(2000, follow, 1), many(500, poll, 1), many(1, change, 0.2))

    async def analysis(self):
        cells = [row * 19 + column for row in range(0, 19, 2) for column in range(0, 19, 2)]
        cells += [cell + 20 for cell in cells if cell < 340 and cell % 19 < 18]
        log = [{"kind": "move", "seat": n % 2, "move": cell} for n, cell in enumerate(cells)]
        line = {"game": "hex", "options": {"size": 19}, "log": log}
        record = base64.b64encode(b"(;GM[11]SZ[11]" + b"(;B[a1])" * 20_000 + b")").decode()
        asks = itertools.cycle(
            [
                ("/api/analysis/positions", line),
                ("/api/analysis/judgements", line | {"seconds": 3}),
                ("/api/analysis/records", {"data": record}),
            ]
        )
        await self._as_both(20, lambda who: who.ask(*next(asks)), 0.1)

    async def logins(self):
        await asyncio.gather(
            many(100, lambda: self.nobody.post("/api/logins", **self.login), 1),
            many(20, lambda: self.guest.holding(os.urandom(32).hex()).ask("/api/me"), 0.1),
        )

    async def _as_both(self, count, act, every=0.0):
        """With their token, and without."""
        await asyncio.gather(
            many(count, lambda: act(self.guest), every),
            many(count, lambda: act(self.nobody), every),
        )

    async def _table(self, game, **settings):
        settings |= {"game": game, "ready": True, "countdown": 0}
        while (table := await self.guest.post("/api/tables", **settings)) is None:  # noqa: ASYNC110
            await asyncio.sleep(0.2)
        self.tables.append(table["id"])
        return table["id"]

    async def _relay(self, table, move):
        """At a socket's full rate, and so sometimes ahead of its turn or behind."""
        async with self.guest.socket() as socket:
            await send(socket, "watch", table=table)
            async for text in socket:
                message = json.loads(text)
                if message["type"] == "state":
                    turn = message["turn"]
                if message["type"] in ("state", "error"):
                    await asyncio.sleep(1 / 30)
                    with suppress(UnboundLocalError):
                        await send(socket, "move", table=table, turn=turn, move=move)

    async def _play_at_random(self, socket):
        with suppress(*CUT_OFF):
            async for text in socket:
                state = json.loads(text)
                if state["type"] == "state" and state["outcome"]:
                    await send(socket, "ready", table=state["table"])
                elif state["type"] == "state" and state["moves"] and state["ply"] % 5 == 0:
                    move = state["moves"][-1]
                    await send(socket, "move", table=state["table"], turn=state["turn"], move=move)


WAYS = [
    Greed.replays,
    Greed.records,
    Greed.pages,
    Greed.big_commands,
    Greed.small_moves,
    Greed.big_messages,
    Greed.lobby,
    Greed.logins,
    Greed.analysis,
    Greed.bots,
]
