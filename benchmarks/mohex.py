"""Play the strong Hex bot against MoHex 2.0, at equal CPU time.

    python benchmarks/mohex.py PATH --size 11 --matches 200 --simulations 2000

PATH is the `mohex` program of github.com/cgao3/benzene-vanilla-cmake. The method is in
docs/engines.md.
"""

import argparse
import os
import random
import sys
from collections import Counter
from time import process_time

import psutil

from turnhall import Match, Observation, bots
from turnhall.bots.arena.engine import EngineFault, GtpEngine
from turnhall.bots.arena.gtp import COLOURS, GtpBot
from turnhall.bots.arena.matches import Resigns
from turnhall.bots.arena.report import percent
from turnhall.bots.arena.standings import wilson
from turnhall.games.hex import Hex, bot

# Our bot may spend this share of the time by which it is behind MoHex, so it never gets ahead.
SHARE = 1 / 25
# A busy machine must not make MoHex seem to have hung.
PATIENCE = 60
SOLVING_SECONDS = 5


class MoHex(GtpEngine):
    """MoHex with its default settings, except for what sets how long a move takes."""

    def __init__(self, path: str, simulations: int | None) -> None:
        super().__init__([path, f"--logfile-name={os.devnull}"])
        self.simulations = simulations

    def ask(self, command: str, seconds: float) -> str:
        if command == "clear_board":
            # It copies this table at every move, which at its default size takes longer than a
            # short search. A second's search adds only a few dozen entries.
            super().ask("param_mohex fillin_map_bits 10", PATIENCE)
            if self.simulations:
                super().ask(f"param_mohex max_games {self.simulations}", PATIENCE)
        return super().ask(command, PATIENCE)

    def cpu_seconds(self) -> float:
        [child] = psutil.Process().children()
        return sum(child.cpu_times()[:2])


class Contest:
    def __init__(self, given: argparse.Namespace) -> None:
        self.given, self.engine = given, MoHex(given.path, given.simulations)
        self.seconds, self.moves = Counter(), Counter()

    def play(self, first_stone: int, seat: int, seed: int) -> str:
        """Play a match with our bot in this seat, and say how it ended."""
        match = Match(Hex, {"size": self.given.size, "swap": False})
        match.play(0, first_stone)
        ours, theirs = bots.make(Hex, self.given.level, seed), GtpBot(self.engine)
        theirs.prepare()
        while not match.outcome:
            [mover] = match.active
            if mover == seat:
                name, player, clock = "ours", ours, process_time
                allowed = SHARE * (self.seconds["MoHex"] - self.seconds["ours"])
            else:
                name, player, clock = "MoHex", theirs, self.engine.cpu_seconds
                allowed = self.given.seconds
            seen = match.observe(mover)
            if player is theirs:  # Setting up its board is not thinking.
                theirs._sync_board(seen, allowed)
            start = clock()
            try:
                move = player.choose(seen, allowed)
            except Resigns:
                return "won"
            except EngineFault as fault:
                print(f"MoHex crashed after {match.state.played} stones. {fault}", file=sys.stderr)
                return "crashed when lost" if self.is_lost(seen) else "crashed"
            self.seconds[name] += clock() - start
            self.moves[name] += 1
            match.play(mover, move)
        return "won" if match.outcome.places[seat] == 1 else "lost"

    def is_lost(self, seen: Observation) -> bool:
        """Whether MoHex's own solver proves in a few seconds that the seat to move has lost."""
        player = GtpBot(self.engine)
        try:
            player.prepare()
            player._sync_board(seen, self.given.seconds)
            self.engine.ask(f"param_dfpn timelimit {SOLVING_SECONDS}", PATIENCE)
            winner = self.engine.ask(f"dfpn-solve-state {COLOURS[seen.seat]}", PATIENCE)
        except EngineFault:
            return False
        return winner.lower() == COLOURS[1 - seen.seat]

    def summary(self, results: Counter[str]) -> str:
        won, finished = results["won"], results["won"] + results["lost"]
        proved = results["crashed when lost"]
        times = (f"{n} {self.seconds[n] / (self.moves[n] or 1):.3f} s" for n in ("ours", "MoHex"))
        return (
            f"Won {won} of {finished}, {percent(wilson(won, finished or 1))}. "
            f"Crashes: {proved} when it had lost, {results['crashed']} others. "
            f"With the former as wins: {percent(wilson(won + proved, finished + proved or 1))}. "
            f"CPU time a move: {', '.join(times)}."
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("path", metavar="PATH")
    parser.add_argument("--size", type=int, default=11)
    parser.add_argument("--matches", type=int, default=200)
    parser.add_argument("--level", choices=bots.LADDER, default="strong")
    parser.add_argument("--seconds", type=float, default=1, help="MoHex's max_time")
    parser.add_argument("--simulations", type=int, help="its max_games: max_time stops at 1 s")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    bot.perf_counter = process_time
    bots.make(Hex, given.level).prepare()
    contest, results = Contest(given), Counter()
    stones = random.Random(given.seed).sample(range(given.size**2), given.size**2)
    try:
        for number in range(given.matches):
            stone, seat = stones[number // 2 % len(stones)], number % 2
            results[result := contest.play(stone, seat, number)] += 1
            print(f"Stone {stone}, seat {seat}: {result}.", contest.summary(results), flush=True)
    except EngineFault as fault:
        sys.exit(f"{given.path}: {fault}")
    finally:
        contest.engine.close()


if __name__ == "__main__":
    main()
