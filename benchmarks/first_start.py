"""How long a server takes to start on an older version's database, which it must upgrade.

    python benchmarks/first_start.py DATABASE

The file is copied, and left as it is. To make one with 1,000,000 matches, run this in the
benchmarks folder of that version:

    python -c "from big_site import fill; fill('/tmp/big.db', 1_000_000, entries=10)"
"""

import argparse
import shutil
import subprocess
import time
from pathlib import Path
from urllib.request import urlopen

import rig


def time_start(title, db):
    started = time.monotonic()
    with rig.Process(rig.serve_command(db), core=None) as server:
        urlopen(f"{server.url}/api/tables", timeout=600).close()
        seconds, cpu = time.monotonic() - started, server.cpu_seconds()
    print(f"{title}: it answers after {seconds:.1f} s, and {cpu:.1f} s of CPU", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database", type=Path, help="a SQLite file whose server has stopped")
    old = parser.parse_args().database
    print(rig.machine())
    with rig.scratch() as folder:
        copy = shutil.copy(old, folder / "old.db")
        # Or the server's first commit would wait for the whole copy to reach the disk.
        subprocess.run(["sync", copy], check=True)
        time_start("An empty database", folder / "empty.db")
        time_start("The first start", copy)
        time_start("The next start", copy)
