import asyncio
import sqlite3
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import event, insert, select, update

from tests.store.sql import run_sql
from tests.support.programs import free_port
from turnhall.hall.table.writes import Uptime
from turnhall.protocol.refusal import Refusal
from turnhall.records.log import Logged
from turnhall.store import migrate, schema
from turnhall.store.database import Database
from turnhall.store.engines import sqlite
from turnhall.store.errors import StoreError
from turnhall.store.hall_storage import DatabaseStorage
from turnhall.store.play import nodes
from turnhall.store.play.committing import Writer
from turnhall.store.play.loading import load_uptime


@pytest.fixture
def database(place):
    with closing(Database(place)) as database:
        yield database


def test_the_migrations_build_the_schema(database):
    def differences(db):
        context = MigrationContext.configure(db, opts={"version_table": migrate.VERSION_TABLE})
        return compare_metadata(context, schema.metadata)

    assert asyncio.run(database.read(differences)) == []
    assert run_sql(database, "SELECT * FROM turnhall_version") == f"{migrate.HEAD:04}"


def test_once_closed_a_sqlite_site_is_whole_in_its_one_file(tmp_path):
    async def use(database):
        await database.write(lambda db: db.execute(update(schema.uptime).values(seconds=1)))
        together = threading.Barrier(3, timeout=30)
        reads = (database.read(lambda db: (load_uptime(db), together.wait())) for _ in range(3))
        await asyncio.gather(*reads)

    # Connections that close at the same moment each leave the log to another.
    for _ in range(60):
        with closing(Database(tmp_path / "site.db")) as database:
            asyncio.run(use(database))
        assert not (tmp_path / "site.db-wal").exists()


def test_sqlite_syncs_each_commit_to_a_private_file(new_place):
    with closing(Database(new_place("sqlite"))) as database:
        settings = [run_sql(database, f"PRAGMA {name}") for name in ("journal_mode", "synchronous")]
    assert settings == ["wal", 2]
    assert sys.platform == "win32" or database.backend.path.stat().st_mode & 0o077 == 0


@pytest.mark.skipif(sys.platform == "win32", reason="an open file cannot be moved")
def test_nothing_is_stored_in_a_file_that_has_lost_its_name(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite, "LOOK_SECONDS", 0)
    path, write = tmp_path / "site.db", "INSERT INTO uptime VALUES (1, 1)"
    with closing(Database(path)) as database:
        moved = path.rename(tmp_path / "moved.db")
        with pytest.raises(Refusal):
            run_sql(database, write)
        path.touch()
        with pytest.raises(Refusal):
            run_sql(database, write)
        moved.replace(path)
        run_sql(database, write)


def test_an_old_sqlite_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 32, 3))
    with pytest.raises(StoreError, match=r"needs SQLite 3\.33 or newer"):
        Database(tmp_path / "site.db")


def test_any_text_is_stored_and_sorts_alike_in_both_databases(database):
    def store(db):
        db.execute(insert(schema.account_changes), [{"user_id": text} for text in "aBé_\0\ud800"])
        return "".join(db.scalars(select(schema.account_changes.c.user_id).order_by("user_id")))

    assert asyncio.run(database.write(store)) == "B_aé\ufffd\ufffd"


def test_a_change_that_fails_leaves_nothing(database):
    def half(db):
        db.execute(insert(schema.account_changes).values(user_id="u"))
        raise KeyError

    with pytest.raises(KeyError):
        asyncio.run(database.write(half))
    assert (
        asyncio.run(database.read(lambda db: db.execute(select(schema.account_changes)).all()))
        == []
    )


def test_only_one_hall_has_a_database_though_tools_may_open_it(database, place):
    with pytest.raises(StoreError, match="is locked"):
        Database(place)
    Database(place, "tool").close()
    database.close()
    Database(place).close()


def test_other_files_are_refused_and_left_as_they_were(tmp_path):
    theirs, text = tmp_path / "shop.db", tmp_path / "notes.txt"
    with closing(sqlite3.connect(theirs)) as db:
        db.execute("CREATE TABLE alembic_version AS SELECT '0001' AS version_num")
    text.write_text("Not a database. " * 100)
    for path, cause in ((theirs, "another program's tables"), (text, "not a database")):
        before = path.read_bytes()
        with pytest.raises(StoreError, match=cause):
            Database(path)
        assert path.read_bytes() == before
    with pytest.raises(StoreError, match="is a folder"):
        Database(tmp_path)
    with pytest.raises(StoreError, match="There is no database"):
        Database(tmp_path / "missing.db", "tool")


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("postgresql://ada:hunter2@127.0.0.1:{port}/games", "Cannot open the database games"),
        ("postgresql://ada:hunter2@127.0.0.1:eighty/games", "A PostgreSQL URL is"),
        ("postgresql://ada:1@127.0.0.1:{port}/hunter2@127.0.0.1/games", "write @ as %40"),
        ("postgresql://ada:hunter2%@127.0.0.1:{port}/games", "% as %25"),
        ("postgresql:/ada:hunter2@127.0.0.1:{port}/games", "or a postgresql:// URL"),
        ("host=127.0.0.1 port={port} password=hunter2", "or a postgresql:// URL"),
        ("mysql://ada:hunter2@127.0.0.1:{port}/games", "or a postgresql:// URL"),
    ],
)
def test_a_bad_url_is_refused_without_repeating_its_password(url, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(StoreError, match=cause) as refused:
        Database(url.format(port=free_port()))
    assert "hunter2" not in str(refused.value)


def test_a_failed_commit_is_reported_without_its_row(database):
    async def commit():
        answer = asyncio.Future()
        await database.write(nodes.take_all, "a")
        DatabaseStorage(database, Writer("a")).commit([entry], answer.set_result)
        return str(await answer)

    entry = Logged("1", 1, "move", 0, "a secret", None, b"", 1, 1, None)
    said = asyncio.run(commit())
    assert ("null" in said.lower(), "secret" in said, "\n" in said) == (True, False, False)


def test_an_ordinary_move_is_one_row_behind_the_fence(new_place):
    async def commit(database):
        answer = asyncio.Future()
        await database.write(nodes.take_all, "a")
        statements.clear()
        DatabaseStorage(database, Writer("a")).commit([entry], answer.set_result)
        return await answer

    def note(db, cursor, statement, *_):
        statements.append(statement.split()[:3])

    statements, entry = [], Logged("1", 1, "move", 0, "4", 0.0, b"", 1, 1, None)
    with closing(Database(new_place("postgres"))) as database:
        event.listen(database.backend.writes, "before_cursor_execute", note)
        assert asyncio.run(commit(database)) is None
    assert statements == [["SELECT", "1", "FROM"], ["INSERT", "INTO", "entries"]]


def test_nodes_that_start_together_share_a_database_and_keep_a_lone_server_out(new_place):
    url = new_place("postgres")
    with ThreadPoolExecutor() as threads:
        started = list(threads.map(lambda _: Database(url, "node"), range(4)))
    assert run_sql(started[0], "SELECT count(*) FROM turnhall_version") == 1
    with pytest.raises(StoreError, match="is locked"):
        Database(url)
    for database in started:
        database.close()


def test_the_database_refuses_a_commit_from_a_node_whose_lease_has_ended(new_place):
    async def commit(database, now):
        answer = asyncio.Future()
        # This node believes in its lease, so only the fence can stop it.
        DatabaseStorage(database, Writer("a")).commit([Uptime(now)], answer.set_result)
        return type(await answer), await database.read(load_uptime)

    async def run(database):
        await database.write(nodes.join, "a", 600)
        assert await commit(database, 1) == (type(None), 1)
        await database.write(lambda db: db.execute(update(schema.nodes).values(lease_until=0)))
        assert await commit(database, 2) == (nodes.LeaseLost, 1)
        with pytest.raises(nodes.LeaseLost):
            await database.write(nodes.renew, "a", 600)

    with closing(Database(new_place("postgres"), "node")) as database:
        asyncio.run(run(database))
