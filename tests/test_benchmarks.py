"""The benchmarks are too slow to run here, but must not rot unseen."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.client import Client
from tests.support.server import Server

BENCHMARKS = Path(__file__).parents[1] / "benchmarks"

# In one process, since each would take a second to import what they share.
ASK_FOR_HELP = """
import runpy, sys
from contextlib import suppress

for file in sys.argv[1:]:
    sys.argv = [file, "--help"]
    with suppress(SystemExit):
        runpy.run_path(file, run_name="__main__")
"""


@pytest.mark.skipif(sys.platform != "linux", reason="They pin processes to cores.")
def test_each_imports_and_explains_itself_without_starting():
    pytest.importorskip("pyspiel")
    files = sorted(BENCHMARKS.glob("*.py"))
    command = [sys.executable, "-c", ASK_FOR_HELP, *files]
    said = subprocess.check_output(command, cwd=BENCHMARKS, text=True, timeout=60)
    usages = [line.split()[1] for line in said.splitlines() if line.startswith("usage:")]
    assert usages == [file.name for file in files if "__main__" in file.read_text("utf-8")]


def test_the_made_up_history_fits_the_schema(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(BENCHMARKS)
    from big_site import fill

    server = Server(tmp_path)
    busy, *_ = fill(server.db, matches=100, entries=2)
    with server:
        site = Client(server)
        matches = site.get(f"/api/users/{busy}/matches")["items"]
        assert len(matches) >= 5
        assert len(site.get(f"/api/matches/{matches[0]['id']}/replay")["items"]) == 3
        assert len(site.get("/api/leaderboards/hex")["items"]) == 10
