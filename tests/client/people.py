"""Someone with a program, and someone at a terminal."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager

from tests.support.pages import blocks
from turnhall.client import AsyncClient, Client
from turnhall.client.terminal.app import PlayApp
from turnhall.client.terminal.boards.grid import Grid
from turnhall.client.terminal.memory import Memory

PATIENCE = 60


@asynccontextmanager
async def guest(address, name=None):
    async with AsyncClient(address) as client:
        await client.guest(name)
        yield client


@asynccontextmanager
async def match(first, second, game="tictactoe", **settings):
    """Two guests' tables, at these addresses, with the match begun."""
    async with guest(first) as ada, guest(second) as ben:
        mine = await ada.create(game, countdown=0, **settings)
        theirs = await ben.join(mine.room.code)
        await mine.wait(lambda: mine.state.in_match)
        yield mine, theirs


@contextmanager
def opponent(hall):
    """A bot that waits for a game of tic-tac-toe, and plays it."""
    with ThreadPoolExecutor() as pool, Client(hall.url) as client:
        client.guest()
        table = client.quick_join("tictactoe", without=["countdown"])
        playing = pool.submit(table.play_with, "random")
        yield table
        playing.result(PATIENCE)


def examples(page, language, hall):
    found = blocks(page.read_text("utf-8"), language)
    return [block.replace("localhost:8000", f"127.0.0.1:{hall.port}") for block in found]


async def take_turns(first, second, moves):
    for ply, move in enumerate(moves):
        table, other = (second, first) if ply % 2 else (first, second)
        assert await table.play(move)
        await catch_up(other, table)


async def catch_up(table, other):
    await table.wait(lambda: table.state.version >= other.state.version)


async def eventually(condition, explain=lambda: "It never happened."):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, explain()
        await asyncio.sleep(0.02)


class Terminal:
    def __init__(self, pilot):
        self.pilot = pilot
        self.app = pilot.app

    @property
    def strips(self):
        return self.app.screen._compositor.render_strips()

    @property
    def text(self):
        return "\n".join(strip.text for strip in self.strips)

    async def sees(self, *texts):
        await eventually(lambda: all(map(self.text.__contains__, texts)), lambda: self.text)

    async def is_told(self, text):
        await self.sees(text)
        self.app.clear_notifications()
        await self.loses_sight_of(text)

    async def loses_sight_of(self, text):
        await eventually(lambda: text not in self.text, lambda: self.text)

    async def press(self, *keys):
        await self.pilot.press(*keys)

    async def enter(self, text):
        """Paste into the field that has the keys, in place of what is there."""
        self.app.focused.value = text
        await self.press("enter")

    async def click(self, words):
        await self.sees(words)
        y, line = next((y, line) for y, line in enumerate(self.text.split("\n")) if words in line)
        await self.pilot.click(offset=(line.index(words), y))

    async def click_cell(self, cell):
        await self.pilot.pause()
        board = self.app.screen.query_one(Grid)
        await self.pilot.click(board, board.place_of(cell))

    async def go_to(self, table):
        await self.press("c")
        await self.enter(table.room.code.lower())
        await self.sees(f"Code {table.room.code}")


@asynccontextmanager
async def terminal(folder, address=None, size=(80, 24)):
    app = PlayApp(address, Memory(folder / "play.json"))
    app.animation_level, app.NOTIFICATION_TIMEOUT = "none", PATIENCE
    async with app.run_test(size=size, notifications=True) as pilot:
        yield Terminal(pilot)


@asynccontextmanager
async def in_lobby(folder, address, name=None, size=(80, 24)):
    async with guest(address, name) as client:
        user = (await client.me()).user
        Memory(folder / "play.json").keep(client.address, client.token)
    async with terminal(folder, address, size) as person:
        await person.sees(f"{user.name} at", "Against")
        yield person
