"""Train the Hex network by self-play. docs/engines.md tells how the shipped weights were made.

python scripts/train_hex FOLDER --minutes 10 --sizes 7:1,9:4

The folder gets weights.npz and the latest examples. A run goes on from those that it finds there.
"""

import argparse
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from turnhall.games.hex.bot import ENGINE


def shares(text: str) -> list[int]:
    """Each size as many times as its share."""
    pairs = (map(int, each.split(":")) for each in text.split(","))
    return [size for size, share in pairs for _ in range(share)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add = parser.add_argument
    add("folder", type=Path, metavar="FOLDER")
    add("--minutes", type=float, default=10)
    add("--sizes", type=shares, default="11:1", help="each size, and its share of the games")
    add("--simulations", type=int, default=16, choices=range(4, 129), metavar="4..128")
    add("--reuse", type=int, default=5, help="how often an example is learnt from, on average")
    add("--window", type=int, default=200_000, help="how many examples to keep")
    add("--rate", type=float, nargs=2, default=[0.01, 0.01], help="at the start and the end")
    add("--threads", type=int, default=2)
    given = parser.parse_args()
    given.folder.mkdir(parents=True, exist_ok=True)
    # Each core already has a thread of ours. This must be set before numpy is imported.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    ENGINE.wait()
    from training import Training

    training = Training(given)
    with ThreadPoolExecutor(given.threads) as threads:
        for work in [threads.submit(training.work) for _ in range(given.threads)]:
            work.result()
    training.finish()


if __name__ == "__main__":
    main()
