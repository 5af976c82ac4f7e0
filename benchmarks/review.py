"""Review real records of Hex, and check the reviews against the results and against each other.

    python benchmarks/review.py FOLDER... --games 8

It reads every .sgf file under the folders. The games to review in full are those with a known
result whose moves have the lowest SHA-256, so nobody chooses them. docs/analysis.md has the method.
It exits 1 unless the loser is under 25% in nine endings of ten, and two seeds agree on nine marks
of ten.
"""

import argparse
import asyncio
import sys
from collections import defaultdict
from functools import cache
from hashlib import sha256
from pathlib import Path
from statistics import fmean
from time import process_time
from typing import NamedTuple

from turnhall import bots
from turnhall.analysis.analyst import Analyst
from turnhall.analysis.appraisal import ReviewJudgement, mover, turning_point
from turnhall.analysis.reading import read_record
from turnhall.analysis.sheet import BadRecord, moves_of, path_of, winner_of
from turnhall.games.hex import Hex
from turnhall.rules.position import Position
from turnhall.rules.rulebook import rulebook

RULES = rulebook(Hex)
# A shorter record is a study of an opening.
FEWEST_MOVES = 15
# A game that was played out ends at 0%, which proves nothing. So it is judged this much earlier.
EARLIER = 10
RESIGNED, CONTINUED = "resigned", "stopped, and finished in another record"
PLAYED_OUT, UNKNOWN = f"played out, {EARLIER} moves before the end", "no result, loser assumed"


class Record(NamedTuple):
    name: str
    path: list[Position]
    ending: str
    loser: int


class Here:
    """A pool that judges in this process, with a seed of its own."""

    def __init__(self, seed: int) -> None:
        self.seed, self.bot = seed, bots.judge_for(Hex)

    def judge(self, key, observation, seconds, done, owner, late):
        done(self.bot.review(observation, seconds, self.seed))
        return lambda: None


def read(folders: list[Path]) -> list[Record]:
    """Each distinct game, in the order of its hash."""
    games = {}
    for file in sorted(file for folder in folders for file in folder.rglob("*.sgf")):
        try:
            sheet = read_record(file.read_bytes(), lambda _: RULES).sheet
        except BadRecord as why:
            print(f"{file}: {why}", file=sys.stderr)
            continue
        path, winner = path_of(RULES, sheet), winner_of(sheet.outcome)
        moves = sheet.options["size"], *moves_of(path)
        if len(path) > FEWEST_MOVES and (winner is not None or moves not in games):
            games[moves] = file.name, path, winner
    records = []
    for moves in sorted(games, key=lambda moves: sha256(repr(moves).encode()).digest()):
        name, path, winner = games[moves]
        later = {won for other, (*_, won) in games.items() if other[: len(moves)] == moves} - {None}
        if winner is not None:
            records.append(
                Record(name, path, PLAYED_OUT if path[-1].outcome else RESIGNED, 1 - winner)
            )
        elif len(later) == 1:
            records.append(Record(name, path, CONTINUED, 1 - later.pop()))
        else:
            records.append(Record(name, path, UNKNOWN, mover(path[-1])))
    return records


@cache
def analyst(seed: int) -> Analyst:
    return Analyst(Here(seed))


def appraise(path: list[Position], seconds: float, seed: int = 0) -> ReviewJudgement:
    return asyncio.run(analyst(seed).appraise(path, seconds))


def chance_at(record: Record, ply: int, seconds: float) -> float:
    """The loser's chance, without the cost of a verdict."""
    position = record.path[ply]
    judged = asyncio.run(analyst(0)._judge(position, mover(position), seconds, ""))
    return judged.judgement.chances[record.loser]


def endings(records: list[Record], seconds: float) -> float:
    hits = defaultdict(list)
    for record in records:
        ply = -1 - EARLIER * (record.ending == PLAYED_OUT)
        hits[record.ending].append(chance_at(record, ply, seconds) < 0.25)
    print("The loser is under 25% at the end:")
    for ending, each in sorted(hits.items()):
        print(f"  {ending}: {sum(each)} of {len(each)}")
    return fmean(hit for ending, each in hits.items() if ending != UNKNOWN for hit in each)


def calibration(records: list[Record], seconds: float) -> None:
    """Judge each game a quarter, a half and three quarters of the way through."""
    bands = defaultdict(list)
    for record in records:
        for quarter in 1, 2, 3:
            chance = chance_at(record, len(record.path) * quarter // 4, seconds)
            lead = max(chance, 1 - chance)
            bands[min(int(10 * lead), 9)].append((lead, chance < 0.5))
    print("The leader's chance, and how often the leader won:")
    for _, each in sorted(bands.items()):
        said, won = map(fmean, zip(*each, strict=True))
        print(f"  {len(each):3} positions: said {said:.0%}, won {won:.0%}")


def marks_of(review: list[ReviewJudgement]) -> dict[int, str]:
    return {ply: r.verdict.mark for ply, r in enumerate(review) if r.verdict and r.verdict.mark}


def agreement(records: list[Record], seconds: float, other_seconds: float) -> float:
    marks, shared, alike, swings = 0, 0, 0, []
    for name, path, _, loser in records:
        first, second = (
            [appraise(path[: ply + 1], work, seed) for ply in range(len(path))]
            for seed, work in enumerate([seconds, other_seconds])
        )
        ours, theirs = marks_of(first), marks_of(second)
        marks += len(ours) + len(theirs)
        shared += 2 * len(ours.keys() & theirs.keys())
        alike += 2 * len(ours.items() & theirs.items())
        for move, before, after in zip(moves_of(path), first, first[1:], strict=False):
            best = before.candidates[0]
            if move == best.move and 0.1 < best.chance < 0.9:
                swings.append(100 * (best.chance - after.chances[best.seat]))
        places = [2 if seat == loser else 1 for seat in (0, 1)]
        turns = [turning_point(path, review, places) for review in (first, second)]
        print(
            f"{name}: {len(path) - 1} moves, {len(ours)} and {len(theirs)} marks, turned at {turns}"
        )
    print(
        f"Of the {marks} marks of both runs, the other run has {shared}, {alike} of the same grade."
    )
    print(
        f"The best move costs {fmean(swings or [0]):+.1f} points, in {len(swings)} open positions."
    )
    return shared / marks if marks else 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add = parser.add_argument
    add("folders", type=Path, nargs="+", metavar="FOLDER")
    add("--games", type=int, default=8, help="how many to review in full, twice")
    add("--endings", type=int, help="how many to judge the end of: all, by default")
    add("--calibration", type=int, default=60, help="how many to check the chances of")
    add("--seconds", type=float, default=0.4)
    add("--other-seconds", type=float, help="give the second run different work too")
    given = parser.parse_args()
    records = read(given.folders)
    if not (known := [record for record in records if record.ending != UNKNOWN]):
        sys.exit("These folders hold no finished game of Hex.")
    print(f"{len(records)} games, of which {len(known)} have a known result.")
    ended = endings(
        [*known, *(r for r in records if r.ending == UNKNOWN)][: given.endings], given.seconds
    )
    calibration(known[: given.calibration], given.seconds)
    agreed = agreement(known[: given.games], given.seconds, given.other_seconds or given.seconds)
    print(f"It took {process_time():.0f} s of CPU time.")
    sys.exit(ended < 0.9 or agreed < 0.9)


if __name__ == "__main__":
    main()
