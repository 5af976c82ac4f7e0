"""Play `strong` at chess with the manual's estimate, against `strong` with none.

    python benchmarks/chess_bot.py --matches 40 --seconds 0.1

The colours alternate, and a draw is no win. It exits 1 if the estimate wins under 95%.
"""

import argparse
import sys
from collections import Counter
from pathlib import Path
from statistics import median
from time import process_time

from turnhall import Match
from turnhall.bots import SearchBot, sandbox, search
from turnhall.bots.arena.report import percent
from turnhall.bots.arena.standings import wilson

sys.path.append(str(Path(__file__).parents[1]))
from tests.bots.chess_game import Chess, Material


def play(seed: int, seconds: float) -> tuple[str, int]:
    """How one match ended for the bot with the estimate, and after how many of its moves."""
    match, ours = Match(Chess), seed % 2
    players = [(Material if seat == ours else SearchBot)("strong", seed) for seat in (0, 1)]
    while not match.outcome:
        [seat] = match.active
        match.play(seat, players[seat].choose(match.observe(seat), seconds))
    places = match.outcome.places
    result = "lost" if places[ours] > 1 else "won" if 2 in places else "drew"
    return f"{result} by {match.outcome.reason}", (len(match.log) + 1 - ours) // 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--matches", type=int, default=40)
    parser.add_argument("--seconds", type=float, default=0.1, help="of CPU, for each move")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    # The bots go by CPU time, so that a busy machine does not weaken them.
    sandbox.perf_counter = search.perf_counter = process_time
    played = []
    for seed in range(given.seed, given.seed + given.matches):
        played.append(play(seed, given.seconds))
        print("Seed {}: {} in {} moves".format(seed, *played[-1]), flush=True)
    endings = Counter(ending for ending, _ in played)
    won = endings["won by checkmate"]
    print(f"Won {percent(wilson(won, len(played)))} of {len(played)}: {dict(endings)}")
    print(f"The median match had {median(moves for _, moves in played):g} moves.")
    sys.exit(won < 0.95 * len(played))


if __name__ == "__main__":
    main()
