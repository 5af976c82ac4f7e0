"""Backups on a schedule, by a clock that the tests set."""

import asyncio
import os
import sqlite3
import sys
from contextlib import closing
from datetime import UTC, datetime

import pytest

from tests.support.client import Client, start_match
from tests.support.programs import until
from tests.support.server import Server
from turnhall.server import create_app
from turnhall.server.chores import backups
from turnhall.store.backups import rotation
from turnhall.store.backups.rotation import Rotation, Schedule
from turnhall.store.database import Database
from turnhall.store.errors import StoreError

HOUR = 3600
START = datetime(2030, 1, 31, tzinfo=UTC).timestamp()


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "safe [place]" / "backups"


@pytest.fixture
def db(tmp_path):
    Database(tmp_path / "site.db").close()
    return str(tmp_path / "site.db")


def hours_in(folder):
    return sorted(int(file.name[-10:-8]) for file in folder.glob("turnhall-*Z.db"))


def back_up_at(hour, folder, db):
    """Each call starts afresh, as a server that has been restarted does."""
    return Rotation(Schedule(folder, 2 * HOUR, 2), db).back_up(db, START + hour * HOUR)


def test_restarts_neither_delay_a_backup_nor_push_good_ones_out(folder, db):
    for hour in 0, 0.1, 0.2, 1.9, 2, 2.1, 3:
        back_up_at(hour, folder, db)
    assert hours_in(folder) == [0, 2]
    back_up_at(4, folder, db)
    assert hours_in(folder) == [2, 4]


def test_only_its_own_files_are_deleted(folder, db, tmp_path):
    first = back_up_at(0, folder, db)
    Database(tmp_path / "other.db").close()
    others = [back_up_at(1, folder, str(tmp_path / "other.db"))]
    for name in "notes.txt", f"{first.stem} keep.db", f"{first.name}.gz", "turnhall.db":
        others.append(folder / name)
        others[-1].write_text("mine")
    for hour in 2, 4, 6:
        back_up_at(hour, folder, db)
    assert hours_in(folder) == [1, 4, 6]
    assert all(file.exists() for file in others)


def test_a_backup_that_fails_leaves_no_file_and_deletes_none(folder, db, monkeypatch):
    for hour in 0, 2:
        back_up_at(hour, folder, db)
    before = set(folder.iterdir())
    monkeypatch.setattr("turnhall.store.backups.making._seal", lambda _: "a page is torn")
    with pytest.raises(StoreError, match="a page is torn"):
        back_up_at(4, folder, db)
    assert set(folder.iterdir()) == before


def test_what_a_killed_backup_left_is_cleared_by_the_next(folder, db, monkeypatch):
    drafts = []
    monkeypatch.setattr("turnhall.store.backups.making._sync", lambda path, _: drafts.append(path))
    back_up_at(0, folder, db)
    drafts[0].parent.mkdir()
    drafts[0].write_text("half")
    back_up_at(2, folder, db)
    assert not drafts[0].parent.exists()


def test_a_backup_from_a_clock_that_ran_ahead_holds_up_no_others(folder, db):
    for hour in 23, 0, 2, 4:
        back_up_at(hour, folder, db)
    assert hours_in(folder) == [2, 4, 23]


def test_nodes_that_share_a_folder_make_one_series(folder, db, monkeypatch):
    back_up = rotation.back_up

    def as_another_node_tries(source, file):
        assert back_up_at(0.01, folder, db) is None
        back_up(source, file)

    monkeypatch.setattr(rotation, "back_up", as_another_node_tries)
    assert back_up_at(0, folder, db)
    assert back_up_at(-0.01, folder, db) is None


def test_a_failure_is_logged_counted_and_tried_again(folder, place, caplog):
    async def serve():
        app = create_app(db=place)
        async with app.running():
            chore = backups.Backups(app.site, Schedule(folder, 24 * HOUR, 2))
            await app.site.accounts.new_guest("Ada", "")

            async def metrics_after(seconds):
                await chore.make_if_due(START + seconds)
                names = "backup_failures_total", "last_backup_timestamp_seconds"
                read = app.site.metrics.registry.get_sample_value
                return [read(f"turnhall_{name}") for name in names]

            folder.parent.write_text("in the way")
            assert await metrics_after(0) == await metrics_after(60) == [1, 0]
            assert f"The backup to {folder} failed: " in caplog.text
            assert app.site.is_ready
            folder.parent.unlink()
            assert await metrics_after(backups.RETRY_SECONDS) == [1, START + backups.RETRY_SECONDS]

    asyncio.run(serve())
    [file] = folder.glob("*.db")
    with closing(sqlite3.connect(file)) as saved:
        assert saved.execute("SELECT name FROM users").fetchall() == [("Ada",)]
    if sys.platform != "win32":
        assert [path.stat().st_mode & 0o777 for path in (folder, file)] == [0o700, 0o600]


def test_moves_go_on_while_a_backup_is_stuck_and_the_server_still_stops(tmp_path, folder):
    with Server(tmp_path, "--backup-folder", folder) as server:
        until(lambda: "Saved the backup" in server.log)
        server.stop()
        [file] = folder.glob("*.db")
        file.unlink()
        # Every Python on this path runs it first, and only a backup's process waits there.
        (tmp_path / "sitecustomize.py").write_text(
            "import sys, pathlib, time\n"
            "if 'turnhall.store.backups.worker' in sys.orig_argv:\n"
            f"    pathlib.Path({str(tmp_path / 'stuck')!r}).touch()\n"
            "    time.sleep(170)\n"
        )
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
            server.start()
        until((tmp_path / "stuck").exists)
        ada, ben = Client.guest(server), Client.guest(server)
        assert ada.move(start_match([ada, ben]), 4)["ply"] == 1
        assert server.stop() == 0


def test_a_scheduled_backup_can_be_served(tmp_path, folder, monkeypatch):
    with Server(tmp_path) as server:
        ada, ben = Client.guest(server), Client.guest(server)
        ada.move(table := start_match([ada, ben]), 4)
        with monkeypatch.context() as patch:
            for name, value in ("FOLDER", folder), ("HOURS", 0.5), ("KEEP", 1):
                patch.setenv(f"TURNHALL_BACKUP_{name}", str(value))
            server.restart()
        until(lambda: "Saved the backup" in server.log)
        [server.db] = folder.glob("*.db")
        server.restart()
        assert ben.move(table, 0)["ply"] == 2


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--backup-keep", 3], "need a folder"),
        (["--backup-folder", " "], "need a folder"),
        (["--backup-folder", "b", "--backup-keep", 0], "1 or more, not 0"),
        (["--backup-folder", "b", "--backup-hours", 0], "a second apart"),
        (["--backup-folder", "b", "--backup-hours", "nan"], "a second apart"),
    ],
)
def test_a_schedule_that_cannot_work_is_refused(turnhall, tmp_path, monkeypatch, flags, cause):
    monkeypatch.chdir(tmp_path)
    code, said = turnhall("serve", "--port", 0, *flags)
    assert (code, cause in said) == (1, True), said
