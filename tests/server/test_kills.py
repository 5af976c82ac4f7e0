"""The kill test in short, and that its witness can fail."""

import asyncio
import copy
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from msgspec.structs import astuple, replace

from tests.support.kills import kill_again_and_again
from tests.support.patching import PatchedRules
from tests.support.probed import Probed
from turnhall.records.log import Run, pack, read_seen
from turnhall.records.runs import pack_runs, unpack


@pytest.fixture(scope="module")
def killed(tmp_path_factory):
    """The witness and the database, after a kill with each kind of change."""
    folder = tmp_path_factory.mktemp("kills")
    rules = PatchedRules(folder)
    with Probed(
        folder, rules.file, constants={"hall.table.room.FIRST_MOVE_SECONDS": 600}
    ) as server:
        # In a thread, since Playwright leaves its event loop marked as running in this one.
        with ThreadPoolExecutor() as pool:
            killing = kill_again_and_again(server, rules, rounds=3, matches=3)
            witness, _ = pool.submit(asyncio.run, killing).result()
        assert server.stop() == 0
        assert "parked" not in server.log
    return witness, server.db


def test_nothing_seen_is_lost_or_changed_by_three_kills_that_each_change_the_rules(killed):
    witness, db = killed
    figures = witness.check(f"sqlite:///{db}")
    assert figures["faults"] == []
    assert figures["changes of rating"]
    assert figures["matches that outlived their rules"]
    assert figures["replays read under two sets of rules"]


def sql(statement):
    return lambda db, match: db.execute(statement, {"match": match})


def in_log(change):
    def tamper(db, match):
        [row] = db.execute("DELETE FROM runs WHERE match_id = ? RETURNING *", [match]).fetchall()
        [run] = pack_runs(change(unpack(Run(*row))))
        db.execute("INSERT INTO runs VALUES (?, ?, ?, ?, ?, ?)", astuple(run))

    return tamper


def mirrored(log):
    return [replace(entry, move=entry.move and str(6 - int(entry.move))) for entry in log]


def remarked(log):
    """As if its last state had been worked out again, under other rules."""
    seen = read_seen(log[-1].seen)
    head, name, marks = seen.views[0].partition(b'"marks_')
    views = [head + name + marks.replace(b"[", b"[-1,", 1)]
    return [*log[:-1], replace(log[-1], seen=pack(replace(seen, views=views)))]


@pytest.mark.parametrize(
    ("tamper", "fault"),
    [
        (in_log(lambda log: log[:-1]), "seen is lost"),
        (in_log(mirrored), "another position"),
        (in_log(remarked), "did not carry on"),
        (in_log(remarked), "replay is not as it was seen"),
        (sql("UPDATE matches SET first_turn = first_turn + 1 WHERE id = :match"), "twice"),
        (sql("UPDATE matches SET ended = NULL WHERE id = :match"), "result was seen"),
        (sql("DELETE FROM results WHERE match_id = :match"), "exactly once"),
        (sql("UPDATE ratings SET skill = skill + 5"), "sum of its changes"),
    ],
)
def test_the_witness_notices_a_tampered_database(killed, tmp_path, tamper, fault):
    witness, path = killed
    with closing(sqlite3.connect(path)) as db, closing(sqlite3.connect(tmp_path / "db")) as other:
        db.backup(other)
        with other:
            tamper(other, int(min(witness.replays), 16))
    assert fault in " ".join(witness.check(f"sqlite:///{tmp_path / 'db'}")["faults"])


def test_the_witness_notices_a_replay_that_changes(killed):
    witness, db = copy.deepcopy(killed)
    witness.replays[min(witness.replays)][-1][0][1]["events"] = []
    assert "replay changed" in " ".join(witness.check(f"sqlite:///{db}")["faults"])
