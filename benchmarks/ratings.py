"""How many matches ratings need to find the players' true order.

Each of 240 players has a hidden skill, drawn from a normal curve with a deviation of 250 points.
A match is decided by skill plus luck, such that a lead of 400 wins ten times in eleven. Every
round seats everyone with those of about their rating, as matchmaking does.
"""

import argparse
import math
import random
import statistics

from scipy.stats import spearmanr

from turnhall.records.ratings import Rating, rate
from turnhall.rules.outcome import rank

PLAYERS, ROUNDS, SEEDS = 240, 100, range(5)
LUCK = 400 / math.log(10)
SHAPES = {
    "2 players": [0, 1],
    "4 players": [0, 1, 2, 3],
    "6 players": [0, 1, 2, 3, 4, 5],
    "2 against 2": [0, 1, 0, 1],
}


def simulate(teams, seed):
    """After each round: the rank correlation with true skill, and the share still provisional."""
    chance = random.Random(seed)
    skills = [chance.gauss(1000, 250) for _ in range(PLAYERS)]
    ratings = [Rating()] * PLAYERS
    for _ in range(ROUNDS):
        queue = sorted(range(PLAYERS), key=lambda p: ratings[p].skill + chance.uniform(-100, 100))
        for at in range(0, PLAYERS, len(teams)):
            table = chance.sample(queue[at : at + len(teams)], len(teams))
            shown = {team: -LUCK * math.log(chance.expovariate(1)) for team in teams}
            for player, team in zip(table, teams, strict=True):
                shown[team] += skills[player]
            places = rank([-shown[team] for team in teams])
            after = rate([ratings[player] for player in table], teams, places)
            for player, rating in zip(table, after, strict=True):
                ratings[player] = rating
        agreement = spearmanr(skills, [rating.skill for rating in ratings]).statistic
        yield agreement, statistics.mean(rating.provisional for rating in ratings)


def first_round(values, is_enough):
    return next((str(n) for n, value in enumerate(values, 1) if is_enough(value)), f"over {ROUNDS}")


def main():
    print("| match | to 0.8 | to 0.9 | to 0.95 | after 100 | until half are settled |")
    for name, teams in SHAPES.items():
        runs = [list(simulate(teams, seed)) for seed in SEEDS]
        rounds = list(zip(*runs, strict=True))
        agreement = [statistics.mean(run[0] for run in one) for one in rounds]
        provisional = [statistics.mean(run[1] for run in one) for one in rounds]
        needed = [first_round(agreement, goal.__le__) for goal in (0.8, 0.9, 0.95)]
        settled = first_round(provisional, (0.5).__gt__)
        print(f"| {name} | {' | '.join(needed)} | {agreement[-1]:.3f} | {settled} |")


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    main()
