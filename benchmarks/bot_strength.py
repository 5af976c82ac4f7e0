"""Measure the bots, and print the manual's strength tables a row at a time.

    python benchmarks/bot_strength.py --connect4 FOLDER --jobs 2

It takes about half an hour, divided by the jobs. A job needs a core to itself. The method is in
docs/bots.md. So that a weakened bot is noticed, it exits 1 if a result is below its minimum.
"""

import argparse
import multiprocessing
import os
import random
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from itertools import chain, pairwise
from pathlib import Path
from statistics import fmean, median
from time import perf_counter
from typing import Any, NamedTuple

import connect4_solver
import hex_engine

from turnhall import Match, bots, load_game
from turnhall.bots.arena import Conditions, Tournament, enter
from turnhall.bots.arena.matches import MatchResult
from turnhall.bots.arena.report import percent
from turnhall.bots.arena.standings import Standing, standings, wilson

LIARS_DICE = Path(__file__).parents[1] / "examples/liars_dice.py"
LADDER = [(stronger, weaker) for weaker, stronger in pairwise(bots.LEVELS)]
# OpenSpiel's time for a move.
RIVAL_SECONDS = 0.08


class Contest(NamedTuple):
    title: str
    game: str | Path
    seconds: float
    opening: int
    seats: int = 2


CONTESTS = {
    "risk": Contest("Risk, one against three", "risk", 0.05, opening=0, seats=4),
    "hex": Contest("Hex", "hex", 0.02, opening=1),
    "connect4": Contest("Connect 4", "connect4", 0.05, opening=2),
    "tictactoe": Contest("tic-tac-toe", "tictactoe", 0.05, opening=1),
    "liars_dice": Contest("Liar's Dice", LIARS_DICE, 0.03, opening=0),
    "fifteen": Contest("Fifteen", "fifteen", 0.05, opening=0),
    "trails": Contest("Trails", "trails", 0.02, opening=4),
}

# A row's cells, and whether its result reaches the minimum.
Row = tuple[list[str], bool]
# Runs a trial on each case, each on a core of its own.
Run = Callable[[Callable[[Any], Any], Sequence[Any]], list[Any]]

rules_of = cache(load_game)


def rotation(contest: Contest, levels: tuple[str, str], deal: int) -> list[MatchResult]:
    """One deal and opening, with the first level in each seat."""
    game = rules_of(contest.game)
    conditions = Conditions(game, None, contest.seats, contest.seconds, contest.opening)
    return list(Tournament(conditions, [enter(game, level) for level in levels], 1, deal))


def solving_time(level: str, seed: int) -> float:
    """The seconds that a bot takes over a Fifteen puzzle at a table."""
    match, bot = Match(rules_of("fifteen"), seats=1, seed=seed), bots.make("fifteen", level, seed)
    while not match.outcome:
        match.play(0, bot.choose(match.observe(0)))
    return len(match.log) * bot.pace


def ms(seconds: float) -> str:
    return f"{1000 * seconds:.3g} ms"


def share(results: Sequence[bool]) -> str:
    return f"{percent(wilson(sum(results), len(results)))} of {len(results):,}"


class Bench:
    def __init__(self, run: Run, given: argparse.Namespace) -> None:
        self.run, self.given = run, given
        self.seeds = range(given.matches)

    def comparisons(self, games: Sequence[str]) -> Iterator[Row]:
        if "hex" in games:
            yield from self.hex()
        if "connect4" in games and self.given.connect4:
            yield from self.connect4(self.given.connect4)
        for name, rivals in ("risk", "three `random`"), ("liars_dice", "`random`"):
            if name in games:
                contest = CONTESTS[name]
                ours, _ = self.play(contest, ("strong", "random"))
                test = f"Wins against {rivals}, at {ms(contest.seconds)}"
                result = f"{percent(ours.score)} of {ours.matches}"
                yield [contest.title.split(",")[0], test, result], ours.score.value >= 0.9
        if "fifteen" in games:
            times = {
                level: median(self.run(partial(solving_time, level), self.seeds))
                for level in bots.LEVELS[1:]
            }
            result = ", ".join(f"`{level}` {seconds:.0f} s" for level, seconds in times.items())
            yield ["Fifteen", f"Median time for {len(self.seeds)} puzzles", result], True

    def hex(self) -> Iterator[Row]:
        for seconds, least in (RIVAL_SECONDS, 0.95), (RIVAL_SECONDS / 10, 0.8):
            duels = self.run(partial(hex_engine.duel, seconds, RIVAL_SECONDS), self.seeds)
            wins, *thinks = zip(*duels, strict=True)
            used = " against ".join(ms(fmean(chain(*times))) for times in thinks)
            test = f"Wins against OpenSpiel, at {ms(seconds)} to its {ms(RIVAL_SECONDS)}"
            result = f"{share(wins)}, using {used}"
            yield ["Hex", test, result], fmean(wins) >= least

        seconds = 0.02
        wins = self.run(partial(hex_engine.second_player_wins, seconds), self.seeds)
        test = f"Wins against itself when it may swap a random stone, at {ms(seconds)}"
        yield ["Hex", test, share(wins)], fmean(wins) > 0.5

    def connect4(self, folder: Path) -> Iterator[Row]:
        for name in connect4_solver.EXACT:
            right, times = zip(
                *self.run(connect4_solver.solve, self.cases(folder / name)), strict=True
            )
            result = f"{sum(right):,} of {len(right):,}, in {ms(fmean(times))} each"
            yield ["Connect 4", f"Exact scores on `{name}`", result], all(right)
        for name in connect4_solver.HARD:
            results = self.run(partial(connect4_solver.keeps_value, 1.0), self.cases(folder / name))
            kept = [result is not False for result in results]
            open_cases = [result for result in results if result is not None]
            result = f"{share(kept)}; {share(open_cases)} not already lost"
            yield (
                ["Connect 4", f"Keeps the value on `{name}`, at 1 s", result],
                fmean(kept) >= 0.97,
            )

    def cases(self, path: Path) -> list[connect4_solver.Case]:
        cases = connect4_solver.read(path)
        return random.Random(0).sample(cases, min(len(cases), self.given.positions or len(cases)))

    def ladders(self, games: Sequence[str]) -> Iterator[Row]:
        for contest in map(CONTESTS.get, games):
            pairs = [self.play(contest, levels) for levels in LADDER]
            scores = [stronger.score for stronger, _ in pairs]
            thinkers = [bot for bot in chain(*pairs) if bot.name != "random"]
            late = (
                f"{sum(bot.late for bot in thinkers):,} of {sum(bot.moves for bot in thinkers):,}"
            )
            met = all(score.low > 1 / contest.seats for score in scores)
            yield [contest.title, ms(contest.seconds), *map(percent, scores), late], met

    def play(self, contest: Contest, levels: tuple[str, str]) -> list[Standing]:
        deals = range(-(-self.given.matches // contest.seats))
        table = standings(levels, list(chain(*self.run(partial(rotation, contest, levels), deals))))
        if faults := [cause for bot in table for cause in bot.forfeits]:
            sys.exit(f"A bot forfeited at {contest.title}: {faults[0]}")
        return table


def show(heading: list[str], rows: Iterator[Row]) -> bool:
    """Print a table, and say whether every result reaches its minimum."""
    passes, start = [], perf_counter()
    for cells, met in chain([(heading, True), (["---"] * len(heading), True)], rows):
        print("|", " | ".join(cells) + ("" if met else " **(too low)**"), "|", flush=True)
        if len(passes) > 1 and not sys.stdout.isatty():
            print(f"{perf_counter() - start:4.0f} s  {cells[0]}, {cells[1]}", file=sys.stderr)
        passes.append(met)
    print()
    return all(passes)


def load_engines() -> None:
    for game in "hex", "connect4":
        bots.make(game, "strong").prepare()


def take_a_core(free: "multiprocessing.SimpleQueue[int]") -> None:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {free.get()})
    load_engines()


def arguments(cores: int) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("games", nargs="*", metavar="GAME", help=", ".join(CONTESTS))
    parser.add_argument("--connect4", type=Path, metavar="FOLDER", help="Pascal Pons' test sets")
    parser.add_argument("--jobs", type=int, default=1, help="matches at once, a core each")
    parser.add_argument("--matches", type=int, default=200, help="for each pairing")
    parser.add_argument("--positions", type=int, help="a seeded sample of each Connect 4 set")
    given = parser.parse_args()
    if unknown := set(given.games) - set(CONTESTS):
        parser.error(f"there is no row for {', '.join(sorted(unknown))}")
    if not 1 <= given.jobs <= cores:
        parser.error(f"--jobs must be from 1 to {cores}, so that each has a core")
    if given.matches < 1 or (given.positions is not None and given.positions < 1):
        parser.error("--matches and --positions must be at least 1")
    for name in (*connect4_solver.EXACT, *connect4_solver.HARD) if given.connect4 else ():
        if not (given.connect4 / name).is_file():
            parser.error(f"{given.connect4} has no {name}")
    given.games = given.games or list(CONTESTS)
    if "connect4" in given.games and not given.connect4:
        print("Without --connect4, the solver's rows are left out.", file=sys.stderr)
    return given


def main() -> None:
    can_pin = hasattr(os, "sched_getaffinity")
    cores = sorted(os.sched_getaffinity(0) if can_pin else range(os.cpu_count() or 1))
    given, context = arguments(len(cores)), multiprocessing.get_context("spawn")
    free = context.SimpleQueue()
    for core in reversed(cores):
        free.put(core)
    load_engines()
    with ProcessPoolExecutor(given.jobs, context, take_a_core, (free,)) as pool:
        bench = Bench(lambda trial, cases: list(pool.map(trial, cases)), given)
        met = show(["game", "test", "result"], bench.comparisons(given.games))
        steps = [f"`{stronger}` against `{weaker}`" for stronger, weaker in LADDER]
        met &= show(["game", "a move", *steps, "late moves"], bench.ladders(given.games))
    sys.exit(not met)


if __name__ == "__main__":
    main()
