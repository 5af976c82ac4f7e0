"""Time `turnhall map` on 4,000 by 2,000 pictures of 100 zones: `python benchmarks/map_import.py`.

Each run is a fresh process, from its start to the written folder. The target is under 10 s.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from tests.maps import pictures
from turnhall.games.risk.maps import read_map

TARGET_SECONDS = 10


def main() -> int:
    truth = pictures.cells(100, (4000, 2000))
    flat, lined = pictures.paint(truth), pictures.paint(truth, line=(0, 0, 0), width=4)
    failed = False
    with tempfile.TemporaryDirectory() as scratch:
        for name, image in ("flat.png", flat), ("lined.png", lined), ("lined.jpg", lined):
            path, out = Path(scratch, name), Path(scratch, name.replace(".", "-"))
            image.save(path, quality=80)
            start, before = time.perf_counter(), os.times()
            command = [sys.executable, "-m", "turnhall", "map", str(path), "--out", str(out)]
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
            seconds, cpu = time.perf_counter() - start, sum(os.times()[2:4]) - sum(before[2:4])
            faults = pictures.faults(read_map(out / "assets/map.json"), truth, unsure=40)
            verdict = "; ".join(faults) or "read correctly"
            print(f"{name:10} {seconds:5.1f} s ({cpu:.1f} s of CPU)  {verdict}")
            failed |= bool(faults) or seconds >= TARGET_SECONDS
    return failed


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    sys.exit(main())
