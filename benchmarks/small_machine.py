"""The most memory that a default site takes under a cap, with everything running at once.

    python benchmarks/small_machine.py [--megabytes 512] [--tables 3] [--seconds 60]

The server starts with nothing compiled. Each game has tables of strong bots against a player who
moves at random, and each game that has analysis is judged without a pause, for 3 seconds a time.
The seconds count from when every such game has been judged, and so its engine is compiled.

The cap is a real control group, made inside this process's own, if the machine allows that.
Otherwise the server is only told of it. A library's pages may be counted against another program
that uses them, so the figure to go by is the last: all private memory, and the libraries once.
Exits 1 if that is over the cap, or anything failed. Needs Linux.
"""

import argparse
import os
import random
import sys
import threading
import time
from collections import Counter
from contextlib import contextmanager, suppress
from functools import partial

import httpx
import psutil
import rig
from msgspec import to_builtins

from turnhall import Match, bots, load_game, machine
from turnhall.rules.loading import installed_games

MIB = 1 << 20
COMPILING_SECONDS = 600
LANES = {"5": "realtime worker", "10": "thinking worker", "19": "judging worker"}
GAMES = [game for game in map(load_game, installed_games()) if game.refereed]
JUDGED = [game for game in GAMES if game.open_record and bots.can_judge(game)]
START = """
import sys
from turnhall import cli, machine
machine.PROCESS = sys.argv.pop(1)
cli.main()
"""


@contextmanager
def real_cap(limit):
    """The folder of a new control group, or None."""
    files = "memory.limit_in_bytes", "memory.max"
    for own in machine.groups("memory"):
        members = own / "cgroup.procs"
        if not any((own / name).exists() for name in files):
            continue
        # Never above its own group, where it would escape the limits that it was given.
        if str(os.getpid()) not in members.read_text().split():
            continue
        group = own / f"turnhall-{os.getpid()}"
        with suppress(OSError):
            group.mkdir()
        if group.is_dir():
            try:
                found = [group / name for name in files if (group / name).exists()]
                for file in found:
                    file.write_text(str(limit))
                yield group if found else None
            finally:
                while (group / "cgroup.procs").read_text():
                    time.sleep(0.05)
                group.rmdir()
            return
    yield None


def described_cap(folder, limit):
    (folder / "cgroup").write_text("0::/\n")
    (folder / "mountinfo").write_text(f"1 0 0:1 / {folder} rw - cgroup2 cgroup2 rw\n")
    (folder / "memory.max").write_text(f"{limit}\n")
    return folder


def capped_command(folder, group, limit, port):
    described = machine.PROCESS if group else described_cap(folder, limit)
    enter = ["sh", "-c", 'echo $$ > "$0" && exec "$@"', group / "cgroup.procs"] if group else []
    flags = "--no-rate-limits", "--db", folder / "hall.db", "--port", port
    return [*enter, sys.executable, "-c", START, described, "serve", *flags]


def ask(http, path, **body):
    return http.post(f"/api/{path}", json=body).raise_for_status().json()


def play(http, game, done, over):
    http.headers["authorization"] = f"Bearer {ask(http, 'guests')['token']}"
    seats = game.seat_counts[-1]
    settings = {"game": game.name, "seats": seats, "bots": ["strong"] * (seats - 1)}
    while not over.is_set():
        table = ask(http, "tables", **settings, countdown=0, ready=True)["id"]
        state = {"version": 0, "status": "playing"}
        while state["status"] != "over" and not over.is_set():
            query = {"after": state["version"], "wait": 2}
            state = http.get(f"/api/tables/{table}/state", params=query).raise_for_status().json()
            if state.get("moves"):
                move = {"turn": state["turn"], "move": random.choice(state["moves"])}
                # It may cross with a bot's move, or with the end of the match.
                reply = http.post(f"/api/tables/{table}/moves", json=move)
                done[f"moves of {game.name}"] += reply.is_success
                time.sleep(0.2)


def analyse(http, game, done, over):
    while not over.is_set():
        match, log = Match(game, seats=2, seed="0"), []
        for _ in range(4):
            seat = match.active[0]
            move = random.choice(match.moves(seat))
            match.play(seat, move)
            log.append({"kind": "move", "seat": seat, "move": to_builtins(move)})
        body = {"game": game.name, "seed": "0", "log": log, "seconds": 3, "wait": 50}
        reply = http.post("/api/analysis/judgements", json=body)
        done[f"judgements of {game.name}"] += reply.is_success


def role(process):
    words = process.cmdline()
    if "turnhall.bots.compiling" in words:
        return "compiler"
    return LANES[words[-1]] if "turnhall.bots.worker" in words else "server"


def sample(server, peaks):
    now = Counter()
    for process in server.family():
        with suppress(psutil.Error):
            held = process.memory_full_info()
            now[f"private, {role(process)}"] += held.rss - held.shared
            now["libraries, in the process with most"] = max(
                now["libraries, in the process with most"], held.shared
            )
            now["PSS, summed"] += held.pss
    now["in all"] = now.total() - now["PSS, summed"]
    peaks |= now


@contextmanager
def crowd(url, tables, done):
    over = threading.Event()

    def run(job, game):
        try:
            with httpx.Client(base_url=url, timeout=60, trust_env=False) as http:
                job(http, game, done, over)
        except httpx.HTTPError as error:
            done["failures"] += 1
            print(f"{game.name}: {error}", file=sys.stderr)

    jobs = [(play, game) for game in GAMES for _ in range(tables)]
    jobs += [(analyse, game) for game in JUDGED]
    threads = [threading.Thread(target=run, args=job) for job in jobs]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        over.set()
        for thread in threads:
            thread.join()


def watch(server, peaks, seconds, is_done=lambda: False):
    until = time.monotonic() + seconds
    while time.monotonic() < until and not is_done():
        sample(server, peaks)
        time.sleep(0.2)


def main(megabytes, tables, seconds):
    done, peaks, limit = Counter(), Counter(), megabytes * MIB

    def has_judged_all():
        return all(done[f"judgements of {game.name}"] for game in JUDGED)

    with rig.scratch() as folder, real_cap(limit) as group, (folder / "log").open("w") as log:
        command = partial(capped_command, folder, group, limit)
        env = os.environ | {"NUMBA_CACHE_DIR": str(folder / "cache")}
        server = rig.Process(command, core=None, env=env, stderr=log)
        with server, crowd(server.url, tables, done):
            watch(server, peaks, COMPILING_SECONDS, lambda: done["failures"] or has_judged_all())
            watch(server, peaks, seconds)
        for name in ("memory.max_usage_in_bytes", "memory.peak") if group else ():
            with suppress(FileNotFoundError):
                peaks["by the control group"] = int((group / name).read_text())
        done["engines compiled"] = len(list(folder.glob("cache/*/compiled")))
        logged = (folder / "log").read_text()
    print(f"{rig.machine()}. The cap of {megabytes} MiB was {'real' if group else 'only told'}.")
    print(", ".join(f"{count} {what}" for what, count in sorted(done.items())))
    for what in sorted(peaks, key=lambda what: (what == "in all", what)):
        print(f"{peaks[what] / MIB:6.0f} MiB at most: {what}")
    print(logged, end="")
    has_failed = "ERROR" in logged or done["failures"] > 0 or not has_judged_all()
    return has_failed or peaks["in all"] > limit


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--megabytes", type=int, default=512)
    parser.add_argument("--tables", type=int, default=3, help="of each game")
    parser.add_argument("--seconds", type=float, default=60, help="after the compiling")
    sys.exit(main(**vars(parser.parse_args())))
