"""The stored form of a packed log."""

import math
import random

from msgspec.structs import replace

from turnhall.records.log import Logged
from turnhall.records.runs import pack_runs, unpack

MOVE = Logged("m", 1, "move", 0, "3", 0.0, b"12345678", 1, None, None, b"seen")


def repacked(log):
    return [logged for run in pack_runs(log) for logged in unpack(run)]


def test_entries_come_back_with_the_times_that_their_record_gives():
    chance = random.Random(1)
    log = [
        replace(MOVE, number=n, at=chance.uniform(1e9, 3e9), version=chance.randrange(2**40))
        for n in range(1000)
    ]
    assert repacked(log) == [replace(logged, at=round(logged.at, 3)) for logged in log]


def test_a_damaged_time_or_version_spoils_no_other_entry():
    log = [replace(MOVE, at=math.inf), replace(MOVE, number=2, at="x", version=b"x")]
    log.append(replace(MOVE, number=3, at=5.5, version=7))
    assert [(e.at, e.version) for e in repacked(log)] == [(0, 1), (0, 0), (5.5, 7)]


def test_a_large_view_that_repeats_is_stored_once():
    view = str(random.Random(1).sample(range(2**32), 10_000)).encode()
    log = [replace(MOVE, number=n, seen=view) for n in range(8)]
    [one], [all_of_them] = pack_runs(log[:1]), pack_runs(log)
    assert len(all_of_them.data) < 1.2 * len(one.data)
    assert unpack(all_of_them) == log
