"""Spectators for `serving.py`, until standard input ends."""

import argparse
import asyncio
import sys
from collections import Counter

from turnhall.load import Crowd


async def main(url, table, count):
    seen = Counter()
    crowd = Crowd([url], lambda player, state: seen.update([player]))
    await crowd.add_spectators(table, count)
    print("ready", flush=True)
    await asyncio.to_thread(sys.stdin.read)
    versions = {player.state.version for player in crowd.players}
    print(
        f"{min(seen.values())} states or more each, and {len(versions)} last version between them"
    )
    crowd.leave()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url", help="of the socket")
    parser.add_argument("table")
    parser.add_argument("count", type=int)
    asyncio.run(main(**vars(parser.parse_args())))
