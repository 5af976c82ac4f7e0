"""A real server's workers and compiler: how many there are, whose turn it is, and when they end."""

import os
import sys
from contextlib import suppress

import psutil
import pytest

from tests.support.client import Client
from tests.support.probed import Probed
from tests.support.programs import until
from tests.support.server import Server

RULES = """
from turnhall import OpenGame

class Slow(OpenGame[int]):
    to_move: int = 1

    def moves(self, seat): return [0]
    def play(self, seat, move, ref): self.declare_draw()
"""
# Each move notes its worker, and uses up one file in `passes`, for which it waits.
BOT = """
import os, sys, time
from pathlib import Path
from turnhall.bots import Bot
from turnhall.bots.compiling import Engine

HERE = Path(__file__).parent
ENGINES = Engine("first_engine"), Engine("second_engine")

class SlowBot(Bot):
    pace = 0

    def choose(self, observation, seconds=1.0):
        if self.level == "strong":
            sys.path.append(str(HERE))
            for engine in ENGINES:
                engine.start()
        with (HERE / "workers").open("a") as log:
            print(os.getpid(), file=log)
        while (HERE / "hold").exists():
            time.sleep(0.01)
        time.sleep(0.2)
        return 0
"""
ENGINE = """
import os, sys, time
from pathlib import Path

HERE = Path(__file__).parents[1]
if sys.argv[0].endswith("compiling.py"):
    with (HERE / "compilers").open("a") as log:
        print(os.getpid(), file=log)
    while not (HERE / "compiled").exists():
        time.sleep(0.01)
"""

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Uses Linux's processes.")


@pytest.fixture
def game(tmp_path, monkeypatch):
    """With engines that have nowhere but the temporary folder to keep a cache."""
    (tmp_path / "rules.py").write_text(RULES)
    (tmp_path / "bot.py").write_text(BOT)
    for name in "first_engine", "second_engine":
        (tmp_path / name).mkdir()
        (tmp_path / name / "__init__.py").write_text(ENGINE)
        (tmp_path / name / "__pycache__").touch()  # Permissions would not stop root.
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    for name in "XDG_CACHE_HOME", "HOME":
        monkeypatch.setenv(name, os.devnull)
    (tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    yield tmp_path / "rules.py"
    (tmp_path / "compiled").touch()


def open_table(client, level):
    return client.post("/api/tables", game="slow", bots=[level], countdown=0, ready=True)["id"]


def finish(client, table):
    client.until(table, lambda state: state["ply"] == 1)


def noted(folder, name):
    file = folder / name
    return [int(pid) for pid in file.read_text().split()] if file.exists() else []


def is_running(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


def test_the_operator_sets_how_many_think_and_players_take_turns(tmp_path, game, monkeypatch):
    monkeypatch.setenv("TURNHALL_WORKERS", "1")
    (tmp_path / "hold").touch()
    with Server(tmp_path, game) as server:
        hog, ada = Client.guest(server), Client.guest(server)
        backlog = [open_table(hog, "easy") for _ in range(40)]
        table = open_table(ada, "easy")
        (tmp_path / "hold").unlink()
        finish(ada, table)
        assert hog.state(backlog[-5])["ply"] == 0
    assert len(set(noted(tmp_path, "workers"))) == 1


@pytest.mark.parametrize("ending", ["stop", "kill"])
def test_workers_with_no_cache_share_one_compiler_that_ends_with_the_server(
    tmp_path, game, monkeypatch, ending
):
    monkeypatch.setenv("TURNHALL_WORKERS", "2")
    with Server(tmp_path, game) as server:
        ada = Client.guest(server)
        for table in open_table(ada, "strong"), open_table(ada, "strong"):
            finish(ada, table)
        assert len(set(noted(tmp_path, "workers"))) == 2
        until(lambda: noted(tmp_path, "compilers"))
        family = psutil.Process(server.process.pid).children(recursive=True)
        assert len(family) == 3
        getattr(server, ending)()
        until(lambda: not any(is_running(process.pid) for process in family), 10)
    assert ending == "kill" or list((tmp_path / "tmp").iterdir()) == []


def test_an_idle_worker_lets_its_compiler_finish_and_the_next_finds_the_cache(tmp_path, game):
    with Probed(tmp_path, game, constants={"bots.pool.IDLE_SECONDS": 0.01}) as server:
        ada, parent = Client.guest(server), psutil.Process(server.process.pid)
        finish(ada, open_table(ada, "strong"))
        [compiler] = until(lambda: noted(tmp_path, "compilers"))
        assert is_running(compiler)
        (tmp_path / "compiled").touch()
        until(lambda: not parent.children())
        finish(ada, open_table(ada, "strong"))
        until(lambda: not parent.children())
    assert len(noted(tmp_path, "compilers")) == 2  # One for each engine.
