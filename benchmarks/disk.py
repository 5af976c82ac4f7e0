"""How many bytes of a SQLite file a finished match takes, with its indexes and its history rows.

    python benchmarks/disk.py [CASE ...]

Random players with no clock play on the real `turnhall serve`. `shortest` is Connect 4 won in seven
moves, and `sprawl` has a state of 50 KB. To measure another version, put its `src` on PYTHONPATH.
"""

import argparse
import asyncio
import sqlite3
from contextlib import closing
from pathlib import Path

import rig

from turnhall.load import Crowd, Plan

SPRAWL = Path(__file__).with_name("sprawl.py")
# The game, how many tables play it, and about how many matches in all.
CASES = {
    "connect4": ("connect4", 10, 1000),
    "shortest": ("connect4", 10, 1000),
    "risk": ("risk", 2, 6),
    "trails": ("trails", 20, 200),
    "sprawl": ("sprawl", 1, 4),
}


class Count:
    """Notes each finished match's length, and lets none begin once there are enough."""

    def __init__(self, wanted):
        self.lengths = {}
        self._wanted = wanted
        self._is_last = {}

    def __call__(self, player, state):
        if state.status != "over":
            return
        self.lengths[state.match] = state.ply
        # Both of a match's players must get the same answer.
        if self._is_last.setdefault(state.match, len(self.lengths) >= self._wanted):
            player.table = None


async def measure(name, game, tables, wanted):
    count = Count(wanted)

    def see(player, state):
        count(player, state)
        if name == "shortest":
            state.moves = state.moves[state.seat :][:1]

    with rig.turnhall(SPRAWL, core=None) as server:
        crowd = Crowd([f"ws://{server.address}/ws"], see)
        await crowd.seat(Plan(game, tables, settings={"seats": 2, "ready": False}))
        before = bytes_in_use(server.db)
        for player in crowd.players:
            await player.ask("ready", table=player.table.id)
        crowd.play()
        async with asyncio.timeout(600):
            while any(player.table for player in crowd.players):  # noqa: ASYNC110
                await asyncio.sleep(0.1)
        crowd.leave()
        grown = bytes_in_use(server.db) - before
    matches, entries = len(count.lengths), sum(count.lengths.values())
    print(
        f"{name}: {grown / matches:,.0f} bytes a match and {grown / entries:,.0f} an entry, "
        f"over {matches:,} matches of {entries / matches:,.0f} entries",
        flush=True,
    )


def bytes_in_use(path):
    """Free pages are left out, since the next matches use them."""
    with closing(sqlite3.connect(path)) as db:
        sizes = "pragma_page_count, pragma_freelist_count, pragma_page_size"
        [[used]] = db.execute(f"SELECT (page_count - freelist_count) * page_size FROM {sizes}")
    return used


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(CASES))
    names = parser.parse_args().cases or CASES
    if set(names) - set(CASES):
        parser.error(f"the cases are {', '.join(CASES)}")
    for name in names:
        asyncio.run(measure(name, *CASES[name]))
