"""Replay matches in other processes, where sets have another order and globals start afresh.

Run as a module, this is the other process: it reads a `Job` and writes what it saw.
"""

import importlib
import os
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stdout, suppress
from functools import reduce
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Raw, Struct

from turnhall.kit.checking.faults.findings import Finding
from turnhall.kit.checking.matches.scenes import Scene, Setup, Step
from turnhall.kit.checking.probes.determinism import (
    Fingerprint,
    Trail,
    fingerprint,
    first_difference,
    trail,
)
from turnhall.kit.checking.source_lines import source
from turnhall.rules.entry import method_of
from turnhall.rules.errors import Disagreement, IllegalMove, RulesError
from turnhall.rules.game import Game
from turnhall.rules.loading import file_text, import_file
from turnhall.rules.migrations import migrate
from turnhall.rules.rulebook import rulebook

# Set in the other process, so that a script which calls `check` as it loads does not start a third.
IN_OTHER_PROCESS = "TURNHALL_REPLAYING"

_TIMEOUT_SECONDS = 120


class OtherProcessFailed(Exception):
    """The game could not be run in another process."""


class Script(Struct):
    """One match to replay: its setup and its log."""

    options: Raw
    seats: int
    seed: str
    log: list[Step]


class Job(Struct):
    """What the other process is asked to do, and where it finds the game."""

    path: list[str]
    module: str
    file: str
    text: bytes | None
    name: str
    scripts: list[Script]
    # Whether to trace the last entry of each script.
    traced: bool
    # States to migrate, each with its revision.
    old_states: list[tuple[int, bytes]] = []


class JobResult(Struct):
    """What the other process made of one script, or of one old state."""

    fingerprints: list[Fingerprint] = []
    trail: Trail = []
    migrated: bytes = b""


def replay_in_other_processes(ends: list[Scene], processes: int) -> tuple[Scene, Finding] | None:
    """Replay the matches that end at `ends`. Return the earliest scene that differs, if any."""
    job = _job(ends[0].rules.game, ends)
    hash_seeds = range(1, processes + 1)
    with ThreadPoolExecutor(processes) as pool:
        answers = pool.map(lambda hash_seed: _ask(job, hash_seed), hash_seeds)
        ours = [[(scene, fingerprint(scene.position)) for scene in end.history()] for end in ends]
        diverged = [
            (scene, hash_seed)
            for hash_seed, answer in zip(hash_seeds, answers, strict=True)
            for scenes, seen in zip(ours, answer, strict=True)
            for i, (scene, expected) in enumerate(scenes)
            if seen.fingerprints[i : i + 1] != [expected]
        ]
    if not diverged:
        return None
    scene, hash_seed = min(diverged, key=lambda found: found[0].length)
    code = source(scene.rules.game)

    def locate() -> Any:
        [seen] = _ask(_job(scene.rules.game, [scene], traced=True), hash_seed)
        line = first_difference(trail(code, scene.again), seen.trail)
        return line or code.definition(method_of(scene.position.entry))

    return scene, Finding(
        "replay",
        None,
        f"In a second process, the same {'entry' if scene.before else 'setup'} has another result.",
        "Sort a set before its order is used, and do without hash() and id(). Draw nothing from "
        "random or the clock as the file loads, and keep all that changes in the game's fields.",
        locate,
    )


def migrate_in_other_processes(
    game: type[Game[Any]], old_states: list[tuple[int, bytes]], processes: int
) -> list[list[bytes]]:
    """Migrate these states in several other processes, and return each one's results."""
    job = _job(game, [], old_states=old_states)
    with ThreadPoolExecutor(processes) as pool:
        answers = pool.map(lambda hash_seed: _ask(job, hash_seed), range(1, processes + 1))
        return [[seen.migrated for seen in answer] for answer in answers]


def _job(
    game: type[Game[Any]],
    ends: list[Scene],
    *,
    traced: bool = False,
    old_states: Sequence[tuple[int, bytes]] = (),
) -> bytes:
    module = sys.modules.get(game.__module__)
    file = getattr(module, "__file__", None)
    if not (module and file and Path(file).is_file()) or "<locals>" in game.__qualname__:
        raise OtherProcessFailed("its class is not at the top level of a file")
    scripts = [
        Script(
            Raw(msgspec.json.encode(end.setup.options)),
            end.setup.seats,
            hex(end.setup.seed),
            end.steps,
        )
        for end in ends
    ]
    path, text = [*map(str, sys.path)], file_text(module)
    return msgspec.json.encode(
        Job(path, module.__name__, file, text, game.__qualname__, scripts, traced, [*old_states])
    )


def _ask(job: bytes, hash_seed: int) -> list[JobResult]:
    try:
        done = subprocess.run(
            # -P, so that a random.py in the current folder is not taken for Python's.
            [sys.executable, "-P", "-m", __name__],
            input=job,
            capture_output=True,
            env={**os.environ, "PYTHONHASHSEED": str(hash_seed), IN_OTHER_PROCESS: "1"},
            timeout=_TIMEOUT_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise OtherProcessFailed(str(error)) from error
    if done.returncode:
        raise OtherProcessFailed(done.stderr.decode(errors="replace").strip().rpartition("\n")[2])
    return msgspec.json.decode(done.stdout.rpartition(b"\n")[2], type=list[JobResult])


def _load(job: Job) -> Any:
    sys.path[:] = job.path
    if job.text is None and job.module != "__main__":
        with suppress(ImportError):  # pytest gives a test file a name that it cannot be found by.
            return importlib.import_module(job.module)
    return import_file(Path(job.file), job.text)


def _replay(job: Job) -> list[JobResult]:
    rules = rulebook(reduce(getattr, job.name.split("."), _load(job)))
    answer = []
    for script in job.scripts:
        answer.append(seen := JobResult())
        options = rules.read_options(msgspec.json.decode(script.options))
        with suppress(IllegalMove, RulesError):
            scene = Setup(rules, options, script.seats, int(script.seed, 16)).start()
            seen.fingerprints.append(fingerprint(scene.position))
            for step in script.log:
                scene = scene.after(*step)
                seen.fingerprints.append(fingerprint(scene.position))
            if job.traced:
                seen.trail = trail(source(rules.game), scene.again)
    for revision, state in job.old_states:
        answer.append(seen := JobResult())
        with suppress(Disagreement):
            seen.migrated = migrate(rules, state, revision)
    return answer


if __name__ == "__main__":
    with redirect_stdout(sys.stderr):
        result = _replay(msgspec.json.decode(sys.stdin.buffer.read(), type=Job))
    sys.stdout.buffer.write(b"\n" + msgspec.json.encode(result))
