"""How long one pairing wave takes over 10,000 seekers. The target is under 100 ms."""

import argparse
import random
import statistics
import time

from turnhall.hall.matchmaking.pairing import Seeker, wave

SEEKERS, RUNS = 10_000, 15


def any_size(chance):
    wants = {("size", b"%d" % chance.randint(3, 19)), ("swap", chance.choice([b"true", b"false"]))}
    return frozenset(want for want in sorted(wants) if chance.random() < 0.7)


CASES = {
    "2 seats, the same options": (2, lambda chance: frozenset()),
    "6 seats, the same options": (6, lambda chance: frozenset()),
    "2 seats, mixed Hex options": (2, any_size),
    "2 seats, no two agree": (2, lambda chance: frozenset({("word", chance.randbytes(8))})),
}


def main():
    for name, (seats, wants) in CASES.items():
        chance, times = random.Random(1), []
        for _ in range(RUNS):
            seekers = [
                Seeker(round(chance.gauss(1000, 250)), chance.uniform(0, 10), wants(chance))
                for _ in range(SEEKERS)
            ]
            started = time.perf_counter()
            tables = wave(seekers, seats, 10)
            times.append(1000 * (time.perf_counter() - started))
        median = statistics.median(times)
        print(f"{name}: {len(tables)} tables, median {median:.0f} ms, worst {max(times):.0f} ms")


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    main()
