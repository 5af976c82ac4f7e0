"""Rated matches, played flat out on a server that is often killed and given new rules."""

import asyncio
import random
import time

from tests.support.client import Client
from tests.support.patching import GAME
from tests.support.witness import Witness
from turnhall.load import Crowd, Plan

PATIENCE = 60
REPLAYS_A_ROUND = 20


async def kill_again_and_again(server, rules, rounds, matches):
    """The witness, and some counts. The server is left running, with every table playing again."""
    witness, site = Witness(), Client(server)
    crowd = Crowd([f"ws://127.0.0.1:{server.port}/ws"], witness)
    settings = {"rated": True, "clock": {"initial": 600}}
    await crowd.seat(Plan(GAME, matches, settings=settings))
    crowd.play()
    while not witness.finished:
        await _until_moved(server, crowd, crowd.tables)
    for number in range(rounds):
        # Most kills land while players are still coming back and sending their moves again.
        awaited = crowd.tables if number % 4 == 3 else random.sample(crowd.tables, 1)
        await _until_moved(server, crowd, awaited)
        unread = list(witness.finished - witness.replays.keys())[:REPLAYS_A_ROUND]
        await asyncio.to_thread(witness.read_replays, site, unread)
        await asyncio.sleep(random.uniform(0, 0.4))
        server.kill()
        rules.change()
        await asyncio.to_thread(server.start)
    await _until_moved(server, crowd, crowd.tables)
    crowd.leave()
    await asyncio.to_thread(witness.read_replays, site, list(witness.replays))
    counts = {"kills": rounds, "sockets cut off": crowd.tally.reconnections}
    # The protocol's answer to a `ready` that is sent again just as the rematch begins.
    counts["requests refused as stale"] = crowd.tally.errors.pop("stale_turn", 0)
    if crowd.tally.errors:
        witness.complaints.append(f"Players were refused: {dict(crowd.tally.errors)}.")
    return witness, counts


async def _until_moved(server, crowd, tables):
    before = {table: table.players[0].state.version for table in tables}
    deadline = time.monotonic() + PATIENCE
    while stuck := [t for t in tables if t.players[0].state.version < before[t] + 3]:
        assert server.process.poll() is None, f"The server ended with {server.process.returncode}."
        assert time.monotonic() < deadline, (
            f"A table never played on. Refusals so far: {dict(crowd.tally.errors)}. "
            f"Its players last saw {[player.state for player in stuck[0].players]}"
        )
        await asyncio.sleep(0.01)
