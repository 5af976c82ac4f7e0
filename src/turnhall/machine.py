"""The cores and the memory that this process may use, which a container may limit."""

import math
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

# Where Linux says which control groups this process is in, and where they are mounted.
PROCESS = "/proc/self"


def cores() -> int:
    """By CPU affinity and by quota. Part of a core counts as one."""
    allowed = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    shares = [float(allowed)]
    for group in groups("cpu"):
        match _numbers(group, "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"):
            case [quota, period]:
                shares.append(quota / period)
    return math.ceil(min(shares))


def memory() -> float:
    """In bytes: the lowest limit, or all that the machine has. Infinite where that is unknown."""
    limits = [math.inf]
    if sys.platform != "win32":
        limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    for group in groups("memory"):
        limits += _numbers(group, "memory.max", "memory.high", "memory.limit_in_bytes")
    return min(limits)


def groups(controller: str) -> Iterator[Path]:
    """The folders of this process's control groups and of those above them, in cgroup v1 and v2."""
    # Version 2 has one tree for every controller, which is listed with an empty name.
    paths = {
        name: PurePosixPath(path)
        for _, names, path in (line.split(":", 2) for line in _lines(Path(PROCESS, "cgroup")))
        for name in names.split(",")
    }
    for line in _lines(Path(PROCESS, "mountinfo")):
        _, _, _, root, mount, *_, kind, _, options = line.split(" ")
        is_v1 = kind == "cgroup" and controller in options.split(",")
        path = paths.get(controller) if is_v1 else paths.get("") if kind == "cgroup2" else None
        if path and path.is_relative_to(root):
            own = path.relative_to(root)
            yield from (Path(mount, group) for group in (own, *own.parents))


def _numbers(group: Path, *files: str) -> list[int]:
    """No limit is written as `max` or -1, and is left out."""
    words = (word for file in files for line in _lines(group / file) for word in line.split())
    return [int(word) for word in words if word.isdigit()]


def _lines(file: Path) -> list[str]:
    with suppress(OSError):
        return os.fsdecode(file.read_bytes()).split("\n")[:-1]
    return []
