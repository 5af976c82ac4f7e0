"""Kill a server at random moments under load, and check that nothing that anyone saw is lost.

    python benchmarks/kills.py [--rounds 100] [--matches 20]

The rules change at each kill: a field is added, the logic changes, or a field is renamed.
"""

import argparse
import sys
from pathlib import Path

import uvloop
from rig import machine, scratch, turnhall

sys.path.append(str(Path(__file__).parents[1]))
from tests.support.kills import kill_again_and_again
from tests.support.patching import PatchedRules

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=100)
    parser.add_argument("--matches", type=int, default=20)
    given = parser.parse_args()
    print(machine(), flush=True)
    with scratch() as folder:
        rules = PatchedRules(folder)
        with turnhall(rules.file, core=None) as server:
            killing = kill_again_and_again(server, rules, given.rounds, given.matches)
            witness, counts = uvloop.run(killing)
            figures = counts | witness.check(f"sqlite:///{server.db}")
    faults = figures.pop("faults")
    for name, count in (figures | {"faults": len(faults)}).items():
        print(f"{count:>10,} {name}")
    sys.exit("\n".join(faults[:20]) or 0)
