"""The default number of workers, on machines that are described by made-up control groups."""

import os
import sys

import pytest

from turnhall import machine
from turnhall.bots.pool import read_workers
from turnhall.server import create_app

MIB = 1 << 20
V2 = "0::/pod/box", "/ {} rw shared:9 - cgroup2 cgroup2 rw"
V1 = "4:cpu,memory:/pod/box", "/ {} rw - cgroup cgroup rw,cpu,memory"
# Docker shows a container the whole path of its group, and mounts only the end of it.
V1_IN_DOCKER = "4:cpu,memory:/docker/abc", "/docker/abc {} ro - cgroup cgroup rw,cpu,memory"

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Control groups are Linux's.")


@pytest.fixture
def describe(tmp_path, monkeypatch):
    def describe(kind, files, cores=64):
        group, mount = kind
        (tmp_path / "cgroup").write_text(f"{group}\n")
        mounts = f"1 0 8:1 / / rw - ext4 /dev/sda rw\n2 1 0:2 {mount.format(tmp_path)}\n"
        (tmp_path / "mountinfo").write_text(mounts)
        (tmp_path / "pod/box").mkdir(parents=True)
        for name, text in files.items():
            (tmp_path / name).write_text(f"{text}\n")
        monkeypatch.setattr(machine, "PROCESS", tmp_path)
        monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(cores))
        monkeypatch.setattr(os, "sysconf", {"SC_PHYS_PAGES": 64_000, "SC_PAGE_SIZE": MIB}.get)

    return describe


@pytest.mark.parametrize(
    ("kind", "files", "workers"),
    [
        (V2, {"pod/box/cpu.max": "max 100000", "pod/box/memory.max": "max"}, 8),
        (V2, {"pod/box/memory.max": 512 * MIB}, 1),
        (V2, {"pod/box/memory.max": "max", "pod/memory.high": 1024 * MIB}, 3),
        (V2, {"pod/box/cpu.max": "50000 100000"}, 1),
        (V2, {"pod/box/cpu.max": "800000 100000", "pod/cpu.max": "350000 100000"}, 3),
        (V1, {"pod/box/cpu.cfs_quota_us": -1, "pod/box/cpu.cfs_period_us": 100000}, 8),
        (V1, {"pod/cpu.cfs_quota_us": 200000, "pod/cpu.cfs_period_us": 100000}, 2),
        (V1, {"pod/box/memory.limit_in_bytes": 9223372036854771712}, 8),
        (V1_IN_DOCKER, {"memory.limit_in_bytes": 512 * MIB}, 1),
    ],
)
def test_the_default_fits_the_tightest_limit(describe, kind, files, workers):
    describe(kind, files)
    assert read_workers(None) == workers
    assert read_workers(5) == 5


@pytest.mark.parametrize(("cores", "workers"), [(1, 1), (2, 2), (4, 3)])
def test_the_default_fits_the_cores_that_the_process_may_run_on(describe, cores, workers):
    describe(V2, {}, cores)
    assert read_workers(None) == workers


@pytest.mark.parametrize("workers", [0, 1.5, "2"])
def test_an_app_is_refused_a_bad_number_of_workers(workers):
    with pytest.raises(ValueError, match="at least one worker"):
        create_app(workers=workers)
