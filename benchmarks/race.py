"""Turnhall against boardgame.io and Colyseus at Connect 4, with a socket for each player.

    python benchmarks/race.py [--rounds 8] [--matches 200] [--only turnhall]

Each server has one core, and its own client library loads it from another. A machine's speed
drifts, so the servers take turns, and ratios are taken within a round. Turnhall runs a clock,
syncs every move to disk and checks tokens. The others keep matches in memory, their default.
"""

import argparse
import json
import os
import subprocess
import time
from collections import defaultdict
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median

import rig

FOLDER = Path(__file__).with_name("race")
NAMES = {
    "turnhall": "Turnhall, with a clock",
    "browser": "the same, with rate limits and a request id",
    "boardgame": "boardgame.io",
    "colyseus": "Colyseus",
}
PEERS = "boardgame", "colyseus"
PLIES = 42
WARM_UP_SECONDS = 5
MATCHES_PER_TABLE = 3
IDLE_MATCHES = 2000


class Entrant:
    def __init__(self, server, load):
        self.server = server
        self._load = load

    def do(self, name, **fields):
        """Run a stage, and return the server's CPU seconds and the seconds that passed."""
        cpu, started = self.server.cpu_seconds(), time.perf_counter()
        print(json.dumps({"name": name, **fields}), file=self._load.stdin, flush=True)
        while (line := self._load.stdout.readline()) != "done\n":
            if not line:
                raise SystemExit(f"The stage {name} failed.")
        if name == "leave":
            time.sleep(0.3)
        return self.server.cpu_seconds() - cpu, time.perf_counter() - started

    def run_round(self, scripts):
        """CPU and wall seconds for the moves before the last, and CPU seconds for everything."""
        began, moving, waiting = self.server.cpu_seconds(), 0.0, 0.0
        for number in range(MATCHES_PER_TABLE):
            self.do("rematch") if number else self.do("open", scripts=scripts)
            cpu, wall = self.do("play", to=PLIES - 1)
            moving, waiting = moving + cpu, waiting + wall
            self.do("play", to=PLIES)
        self.do("leave")
        return moving, waiting, self.server.cpu_seconds() - began


def server_of(name):
    if name in PEERS:
        env = os.environ | {"NODE_ENV": "production"}
        return rig.Process(lambda port: ["node", FOLDER / f"{name}-server.js", port], env=env)
    return rig.turnhall(limits=name == "browser")


@contextmanager
def entered(name):
    options = {"asBrowser": name == "browser"}
    with server_of(name) as server:
        client = name if name in PEERS else "turnhall"
        command = ["node", FOLDER / "load.js", client, server.address, json.dumps(options)]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, preexec_fn=rig.pinned(rig.LOAD_CORE), **pipes) as load:
            yield Entrant(server, load)


def speeds(names, scripts, rounds):
    figures = defaultdict(list)
    with ExitStack() as stack:
        entrants = {name: stack.enter_context(entered(name)) for name in names}
        for entrant in entrants.values():
            warm_at = time.monotonic() + WARM_UP_SECONDS
            while time.monotonic() < warm_at:
                entrant.run_round(scripts)
        played = len(scripts) * MATCHES_PER_TABLE
        for _ in range(rounds):
            for name, entrant in entrants.items():
                moving, waiting, whole = entrant.run_round(scripts)
                figures[name, "moves"].append(played * (PLIES - 1) / moving)
                figures[name, "whole"].append(played * PLIES / whole)
                figures[name, "busy"].append(moving / waiting)
    return figures


def idle_kilobytes(name, script):
    """What each further socket costs, with its half of a match that is ten moves old."""
    with entered(name) as entrant:
        readings = []
        for parts in (1, 4):
            # In parts, since a timed match that waits too long for its first move is called off.
            for _ in range(parts):
                entrant.do("open", scripts=[script] * (IDLE_MATCHES // 4))
                entrant.do("play", to=10)
            time.sleep(3)
            readings.append(entrant.server.megabytes())
        return (readings[1] - readings[0]) * 1000 / (2 * IDLE_MATCHES)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=8)
    parser.add_argument("--matches", type=int, default=200)
    parser.add_argument("--only", choices=NAMES, action="append", help="may be repeated")
    parser.add_argument("--no-memory", action="store_true")
    given = parser.parse_args()
    names = given.only or list(NAMES)
    if not (FOLDER / "node_modules").is_dir():
        subprocess.run(["npm", "ci", "--no-audit", "--no-fund", "--silent"], cwd=FOLDER, check=True)
    games = rig.drawn_games(5)
    figures = speeds(names, [games[n % 5] for n in range(given.matches)], given.rounds)

    def cell(name, measure):
        mine, ours = figures[name, measure], figures[names[0], measure]
        ratio = median(a / b for a, b in zip(ours, mine, strict=True))
        spread = f"{median(mine):,.0f} ({min(mine):,.0f} to {max(mine):,.0f})"
        return spread if name == names[0] else f"{spread}; we are {ratio:.2f} times this"

    print(rig.machine())
    print(
        "| server | moves per CPU-second | with set-up and results | its core busy | KB a socket |"
    )
    for name in names:
        memory = "" if given.no_memory else f"{idle_kilobytes(name, games[0]):.1f}"
        busy = f"{median(figures[name, 'busy']):.0%}"
        print(
            "|",
            " | ".join([NAMES[name], cell(name, "moves"), cell(name, "whole"), busy, memory]),
            "|",
        )


if __name__ == "__main__":
    main()
