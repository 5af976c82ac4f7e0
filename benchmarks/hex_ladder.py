"""Play each level of the Hex bot against the one below, on 11x11, and print the manual's table.

    python benchmarks/hex_ladder.py --matches 100

A move has as long as `strong` has at a table, counted in CPU time. Name levels to play only those.
"""

import argparse
import random
from itertools import pairwise
from math import log10
from time import process_time

from turnhall import Match, bots
from turnhall.bots.arena.report import percent
from turnhall.bots.arena.standings import wilson
from turnhall.games.hex import Hex, bot, playouts

SECONDS = 1.5


def wins(stronger: str, weaker: str, seed: int) -> bool:
    """Two seeds in a row play the same random first stone, which may be swapped, from each seat."""
    match, ours = Match(Hex), seed % 2
    match.play(0, random.Random(seed // 2).randrange(len(match.state.cells)))
    players = [bots.make(Hex, stronger if seat == ours else weaker, seed) for seat in range(2)]
    while not match.outcome:
        [seat] = match.active
        match.play(seat, players[seat].choose(match.observe(seat), SECONDS))
    return match.outcome.places[ours] == 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("levels", nargs="*", metavar="LEVEL", help=", ".join(bots.LADDER[1:]))
    parser.add_argument("--matches", type=int, default=100)
    given = parser.parse_args()
    if unknown := set(given.levels) - set(bots.LADDER[1:]):
        parser.error(f"there is no row for {', '.join(sorted(unknown))}")
    bots.make(Hex, "strong").prepare()
    bot.perf_counter = playouts.perf_counter = process_time
    print("| level | wins against the level below | Elo |\n| --- | --- | --- |")
    for weaker, stronger in pairwise(bots.LADDER):
        if stronger in given.levels or not given.levels:
            won = sum(wins(stronger, weaker, seed) for seed in range(given.matches))
            # As in the arena, one draw is added, so that the gap is finite.
            gap = 400 * log10((won + 0.5) / (given.matches - won + 0.5))
            score = f"{percent(wilson(won, given.matches))} of {given.matches}"
            print(f"| `{stronger}` | {score} | {gap:+.0f} |", flush=True)


if __name__ == "__main__":
    main()
