"""A SQLite site is its one file, for whoever copies that or puts a copy back."""

import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import pytest

from tests.store.sql import run_sql
from tests.support.client import Client, start_match
from tests.support.programs import until
from tests.support.server import Server
from turnhall.store.database import Database
from turnhall.store.errors import StoreError


def count_in_a_copy(path, rows):
    copy = shutil.copy(path, path.with_name("copied.db"))
    with closing(sqlite3.connect(copy)) as db, suppress(sqlite3.DatabaseError):
        return db.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]
    return None


def test_a_few_quiet_seconds_leave_everything_in_the_one_file(tmp_path, turnhall):
    with Server(tmp_path) as server:
        ada, ben = Client.guest(server), Client.guest(server)
        Client.registered(server, "Mallory")
        table = start_match([ada, ben])
        ada.move(table, 4)
        until(lambda: count_in_a_copy(server.db, "entries WHERE kind = 'move'") == 1, 20)
        assert turnhall("users", "ban", "Mallory", "--db", server.db)[0] == 0
        until(lambda: count_in_a_copy(server.db, "users WHERE banned") == 1, 20)
    (elsewhere := tmp_path / "elsewhere").mkdir()
    shutil.copy(server.db, elsewhere)
    with Server(elsewhere) as moved:
        ben.url = moved.url
        assert ben.move(table, 0)["ply"] == 2


def test_an_older_copy_of_the_file_is_noticed_beside_a_newer_log(tmp_path):
    with Server(tmp_path) as server:
        Client.guest(server)
        server.stop()
        monday = server.db.read_bytes()
        Client.guest(server.start())
        server.stop()
        Client.guest(server.start())
        # A reader keeps the log from being emptied, however slow this machine is.
        with closing(sqlite3.connect(f"file:{server.db}?mode=ro", uri=True)) as reader:
            reader.execute("BEGIN")
            reader.execute("SELECT * FROM users").fetchall()
            Client.guest(server)
            server.kill()
    friday, log = server.db.read_bytes(), Path(f"{server.db}-wal").read_bytes()
    server.db.write_bytes(monday)
    for role in ("hall", "tool", "source"):
        with pytest.raises(StoreError, match="take away the -wal and -shm files"):
            Database(server.db, role).close()
    assert (server.db.read_bytes(), Path(f"{server.db}-wal").read_bytes()) == (monday, log)
    server.db.write_bytes(friday)
    with closing(Database(server.db)) as database:
        assert run_sql(database, "SELECT count(*) FROM users") == 4


def test_a_busy_log_is_left_alone_until_it_is_large_and_fits_its_file_at_every_step(tmp_path):
    path, crashed = tmp_path / "site.db", tmp_path / "crashed.db"
    with closing(Database(path)) as database:
        before = path.stat().st_size
        for megabytes in range(1, 11):
            run_sql(
                database, "INSERT INTO account_changes (user_id) VALUES (hex(zeroblob(500000)))"
            )
            with database.backend.writes.connect() as db:
                database.backend.checkpoint(db)
            assert (path.stat().st_size > before) == (megabytes > 4)
            assert Path(f"{path}-wal").stat().st_size < 6e6
            for ending in ("", "-wal"):
                shutil.copy(f"{path}{ending}", f"{crashed}{ending}")
            with closing(Database(crashed)) as reopened:
                assert run_sql(reopened, "SELECT count(*) FROM account_changes") == megabytes
