"""Fit `SLOPE` in games/hex/review.py to matches that `tough` plays against itself.

    python scripts/calibrate_hex.py --matches 80

Each match starts with random stones, so that it is not always even. A few of its positions are
reviewed, and the slope that best predicts the results is printed. Run it when the engine changes.
"""

import argparse
import random
from collections.abc import Iterator
from math import log
from statistics import fmean

from turnhall import Match, bots
from turnhall.bots.log_odds import chance_of, log_odds
from turnhall.games.hex import Hex, review

SIZES = 11, 13
MOST_RANDOM_STONES = 4


def samples(given: argparse.Namespace, seed: int) -> Iterator[float]:
    """The log-odds that an uncalibrated review gives the winner, in some positions of a match."""
    source, bot = random.Random(seed), bots.make(Hex, "tough", seed)
    bot.prepare()
    match, seen = Match(Hex, {"size": SIZES[seed % len(SIZES)], "swap": False}), []
    for _ in range(source.randint(1, MOST_RANDOM_STONES)):
        match.play(match.active[0], source.choice(match.moves(match.active[0])))
    while True:
        [seat] = match.active
        judgement = bot.judge(match.observe(seat), seconds=60)
        if judgement.proven or judgement.ends_in:
            break
        seen.append(match.observe(seat))
        match.play(seat, judgement.candidates[0].move)
    winner = judgement.chances.index(1)
    for observation in source.sample(seen, min(given.samples, len(seen))):
        if 0 < (chance := bot.review(observation, given.seconds).chances[winner]) < 1:
            yield log_odds(chance)


def surprise(found: list[float], slope: float) -> float:
    return -fmean(log(chance_of(slope * each)) for each in found)


def show(found: list[float], slope: float) -> None:
    print(f"SLOPE = {slope}: log loss {surprise(found, slope):.3f}")
    for tenth in range(5, 10):
        if some := [each for each in found if int(10 * chance_of(slope * abs(each))) == tenth]:
            said = fmean(chance_of(slope * abs(each)) for each in some)
            won = fmean(each > 0 for each in some)
            print(f"{len(some):5} positions: the leader had {said:.0%}, and won {won:.0%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add = parser.add_argument
    add("--matches", type=int, default=80)
    add("--seconds", type=float, default=0.4, help="the work for each sample")
    add("--samples", type=int, default=3, help="from each match")
    given = parser.parse_args()
    review.SLOPE = 1.0
    found = [each for seed in range(given.matches) for each in samples(given, seed)]
    show(found, 1.0)
    show(found, min((step / 10 for step in range(1, 100)), key=lambda s: surprise(found, s)))


if __name__ == "__main__":
    main()
