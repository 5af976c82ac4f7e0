"""Simulate the hall on a fake clock and store, and check it against the five rules.

python benchmarks/simulation.py [--steps 1000000] [--seed 0]
python benchmarks/simulation.py --plant
"""

import argparse
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1]))
from tests.simulation.audit import RULES
from tests.simulation.bugs import BUGS, hunt
from tests.simulation.tournaments import TournamentWorld
from tests.simulation.world import STEPS, World, simulate


def one(seed):
    """Every fourth run has tournaments too."""
    world = simulate(seed, kind=World if seed % 4 else TournamentWorld)
    for rule, fault in world.audit.faults[:1]:
        print(f"Seed {seed}, step {world.steps}: {fault} ({RULES[rule]}).", flush=True)
    return {"steps": world.steps, **world.audit.counts}, bool(world.audit.faults)


def run(first_seed, steps):
    """Short runs, each with its own seed, so that a fault is quick to repeat."""
    counts, faulty = Counter(), 0
    with ProcessPoolExecutor() as pool:
        for more, is_faulty in pool.map(one, range(first_seed, first_seed + -(-steps // STEPS))):
            counts.update(more)
            faulty += is_faulty
    for name, count in {**counts, "faults": faulty}.items():
        print(f"{count:>12,} {name}")
    return not faulty


def plant():
    caught = 0
    for name, bug in BUGS.items():
        if found := hunt(bug):
            seed, world = found
            caught += 1
            print(f"{name}: seed {seed}, step {world.steps}: {world.audit.faults[0][1]}")
        else:
            print(f"{name}: NOT CAUGHT")
    print(f"{caught} of {len(BUGS)} planted bugs were caught.")
    return caught == len(BUGS)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=1_000_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--plant", action="store_true", help="show that planted bugs are caught")
    given = parser.parse_args()
    sys.exit(not (plant() if given.plant else run(given.seed, given.steps)))
