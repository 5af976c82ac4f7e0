"""Measure Hold'em's bots in big blinds won per 100 hands, and print the manual's table.

    python benchmarks/holdem_bots.py

The method is in docs/games/holdem.md. It exits 1 unless each interval is above zero.
"""

import argparse
import sys
from random import Random
from statistics import fmean

from scipy import stats

from turnhall import Match, Observation, Referee, bots
from turnhall.games.holdem import Holdem
from turnhall.games.holdem.cards import DECK

HANDS = 50
PAIRINGS = [
    ("strong", "always calls"),
    ("strong", "always raises the least"),
    ("strong", "always raises the pot"),
    ("strong", "always goes all in"),
    ("strong", "medium"),
    ("medium", "easy"),
    ("easy", "random"),
]


class Duplicate(Holdem):
    """Every hand starts with full stacks, and its cards do not depend on the play before it."""

    deals: int = 0

    def setup(self, ref: Referee) -> None:
        super().setup(ref)
        self.deals = ref.below(2**60)

    def deal(self, ref: Referee) -> None:
        for player in self.seated.values():
            player.bought += self.options.stack - player.chips
            player.chips = self.options.stack
        super().deal(ref)

    def shuffled(self, ref: Referee) -> list[str]:
        return Random(self.deals + self.hands_dealt).sample(DECK, len(DECK))


class Stubborn(bots.Bot):
    """Never folds. It makes one size of raise whenever it may, and otherwise checks or calls."""

    def __init__(self, habit: str) -> None:
        super().__init__()
        self.habit = habit

    def choose(self, observation: Observation, seconds: float = 1.0) -> object:
        moves = observation.moves
        # The least, the pot if that is between them, and all in.
        sizes = [move for move in moves if isinstance(move, int)]
        if not sizes or self.habit == "always calls":
            return next(move for move in moves if move != "fold")
        if self.habit == "always raises the pot":
            return sizes[:2][-1]
        return sizes[0] if self.habit == "always raises the least" else sizes[-1]


def session(names: list[str], seed: int) -> list[float]:
    """What each seat wins, in big blinds per 100 hands."""
    match = Match(Duplicate, {"hands": HANDS}, len(names), seed)
    players = [bots.make(Holdem, n, seed) if n in bots.LEVELS else Stubborn(n) for n in names]
    while not match.outcome:
        if match.active:
            seat = match.active[0]
            match.play(seat, players[seat].choose(match.observe(seat), seconds=10))
        else:
            match.wait(match.timers[0].left)
    return [100 * won / match.options.big_blind / HANDS for won in match.outcome.scores]


def duplicate(bot: str, rival: str, seats: int, seed: int) -> float:
    """The bot's mean result over the same deals, played once from each seat."""
    return fmean(
        session([bot if seat == own else rival for seat in range(seats)], seed)[own]
        for own in range(seats)
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", type=int, default=20, help=f"sets of {HANDS} deals")
    parser.add_argument("--seats", type=int, default=2, help="the rival fills all but one")
    parser.add_argument("--seed", type=int, default=1000, help="the first set's")
    parser.add_argument("--against", help="measure only the rivals with this in their names")
    args = parser.parse_args()
    print("| bot | against | big blinds per 100 hands | 95% interval |\n| --- | --- | --- | --- |")
    are_ahead = []
    for bot, rival in PAIRINGS:
        if (args.against or "") in rival:
            results = [duplicate(bot, rival, args.seats, args.seed + n) for n in range(args.sets)]
            low, high = stats.ttest_1samp(results, 0).confidence_interval(0.95)
            against = f"`{rival}`" if rival in bots.LEVELS else rival
            row = f"| `{bot}` | {against} | {fmean(results):,.0f} | {low:,.0f} to {high:,.0f} |"
            print(row, flush=True)
            are_ahead.append(low > 0)
    return 0 if all(are_ahead) else 1


if __name__ == "__main__":
    sys.exit(main())
