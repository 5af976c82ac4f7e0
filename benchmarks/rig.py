"""What the benchmarks of a running server share. They need Linux and two cores."""

import os
import platform
import random
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import psutil

from turnhall import Match, load_game

SERVER_CORE, *_, LOAD_CORE = sorted(os.sched_getaffinity(0)) * 2


def pinned(core):
    return partial(os.sched_setaffinity, 0, {core})


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def family(pid):
    parent = psutil.Process(pid)
    return [parent, *parent.children(recursive=True)]


def cpu_seconds(pid):
    """Of all its threads and processes, in the kernel too, to the nanosecond."""
    return sum(time.clock_gettime(~process.pid << 3 | 2) for process in family(pid))


class Process:
    """A server on loopback. `command` is given its port."""

    def __init__(self, command, core=SERVER_CORE, **more):
        self.port = free_port()
        self.address = f"127.0.0.1:{self.port}"
        self.url = f"http://{self.address}"
        self._start = partial(
            subprocess.Popen,
            [str(word) for word in command(self.port)],
            preexec_fn=None if core is None else pinned(core),
            stdout=subprocess.DEVNULL,
            **more,
        )

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.kill()

    def start(self):
        self.process = self._start()
        while self.process.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return self
            time.sleep(0.01)
        sys.exit("A server did not start.")

    def kill(self):
        self.process.kill()
        self.process.wait()

    def family(self):
        return family(self.process.pid)

    def cpu_seconds(self):
        return cpu_seconds(self.process.pid)

    def megabytes(self):
        return sum(process.memory_info().rss for process in self.family()) / 1e6


def serve_command(db, *flags, limits=False):
    start = [sys.executable, "-m", "turnhall", "serve", "--db", db, *flags]
    start += [] if limits else ["--no-rate-limits"]
    return lambda port: [*start, "--port", port]


@contextmanager
def scratch():
    """Beside the checkout and not in /tmp, which may be memory, where a sync costs nothing."""
    build = Path(__file__).parents[1] / "build"
    build.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=build) as folder:
        yield Path(folder)


@contextmanager
def turnhall(*flags, limits=False, **more):
    with scratch() as folder:
        db = folder / "hall.db"
        with Process(serve_command(db, *flags, limits=limits), **more) as server:
            server.db = db
            yield server


def drawn_games(count):
    """Games of Connect 4 that fill the board."""
    chance, game, found = random.Random(1), load_game("connect4"), []
    while len(found) < count:
        match, moves = Match(game), []
        while not match.outcome:
            seat = match.active[0]
            moves.append(chance.choice(match.moves(seat)))
            match.play(seat, moves[-1])
        if match.outcome.places == [1, 1]:
            found.append(moves)
    return found


def machine():
    from turnhall.machine import cores  # 0.1.0 lacks it, and `disk.py` measures that too.

    model = next(
        line for line in Path("/proc/cpuinfo").read_text().splitlines() if "model name" in line
    )
    return f"{model.partition(': ')[2]}, {cores()} cores, Python {platform.python_version()}"
