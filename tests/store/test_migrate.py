"""A Turnhall with one more migration meets an earlier one's database."""

import asyncio
import shutil
from contextlib import closing, contextmanager

import pytest

from tests.store.sql import run_sql
from turnhall.protocol.people import Totals
from turnhall.protocol.refusal import Refusal
from turnhall.store import migrate
from turnhall.store.database import Database
from turnhall.store.errors import StoreError
from turnhall.store.play import nodes
from turnhall.store.play.ratings import leaderboard
from turnhall.store.play.totals import by_game

NEXT = f"""
from alembic import op

revision, down_revision = "{migrate.HEAD + 1:04}", "{migrate.HEAD:04}"

def upgrade():
    op.execute("CREATE TABLE clubs (id TEXT)")
    op.execute("UPDATE uptime SET seconds = 2")
"""


@pytest.fixture
def later_version(tmp_path, monkeypatch):
    @contextmanager
    def installed(then="pass"):
        folder = shutil.copytree(migrate.FOLDER, tmp_path / "migrations", dirs_exist_ok=True)
        (folder / "versions" / "next.py").write_text(f"{NEXT}    {then}\n")
        with monkeypatch.context() as patch:
            patch.setattr(migrate, "FOLDER", folder)
            patch.setattr(migrate, "HEAD", migrate.HEAD + 1)
            yield

    return installed


def test_an_upgrade_is_all_or_nothing_and_has_no_way_back(place, later_version):
    with closing(Database(place)) as old:
        run_sql(old, "INSERT INTO uptime VALUES (1, 1)")
    with later_version(then="raise KeyboardInterrupt"), pytest.raises(KeyboardInterrupt):
        Database(place)
    with closing(Database(place)) as old:
        assert run_sql(old, "SELECT seconds FROM uptime") == 1
    with later_version(), closing(Database(place)) as new:
        assert run_sql(new, "SELECT seconds FROM uptime") == 2
    with pytest.raises(StoreError, match="newer Turnhall"):
        Database(place)


def test_an_older_file_is_checked_and_restored_without_being_upgraded(
    place, later_version, tmp_path, turnhall
):
    backup = tmp_path / "backup.db"
    Database(place).close()
    assert turnhall("backup", backup, "--db", place)[0] == 0
    saved = backup.read_bytes()
    with later_version():
        assert turnhall("preflight", "--db", backup)[0] == 0
        assert turnhall("copy", backup, tmp_path / "restored.db")[0] == 0
        assert "older Turnhall" in turnhall("users", "ban", "Ada", "--db", place)[1]
    assert backup.read_bytes() == saved


def test_a_later_version_makes_a_backup_that_the_earlier_one_opens(
    place, later_version, tmp_path, turnhall
):
    with closing(Database(place)) as old:
        run_sql(old, "INSERT INTO uptime VALUES (1, 1)")
    with later_version():
        assert turnhall("backup", tmp_path / "backup.db", "--db", place)[0] == 0
    for location in place, tmp_path / "backup.db":
        with closing(Database(location)) as old:
            assert run_sql(old, "SELECT seconds FROM uptime") == 1


def test_the_first_schema_is_upgraded_in_place(place, tmp_path, monkeypatch):
    folder = shutil.copytree(
        migrate.FOLDER, tmp_path / "first", ignore=shutil.ignore_patterns("000[2-9]*", "00[1-9]*")
    )
    with monkeypatch.context() as patch:
        patch.setattr(migrate, "FOLDER", folder)
        patch.setattr(migrate, "HEAD", 1)
        with closing(Database(place)) as old:
            for rows in (
                """users VALUES ('a', '\u0131rmak', '\u0131rmak', 'x', false, false, 1),
                    ('b', 'irmak', 'irmak', 'x', false, false, 2),
                    ('c', 'Deleted player', NULL, NULL, false, false, 3)""",
                "ratings VALUES ('a', 'hex', 900, 80, 30, true), ('b', 'hex', 1100, 200, 1, true)",
                "results VALUES (1, 'a', 'hex', 7, 0, NULL), (2, 'c', 'hex', 7, 0, NULL)",
                """rooms (id, code, game, created, version, room)
                    VALUES ('T', '\u0130L', 'hex', 0, 1, '{"code": "\u0130l"}')""",
                """matches VALUES (7, 'T', '{"rated":true}', 1, true, '', '[{},{"user":"a"}]',
                    0, '', 1, 0, 1, '{"places":[2,1]}')""",
            ):
                with old.backend.writes.begin() as db:
                    db.exec_driver_sql(f"INSERT INTO {rows}")
    with closing(Database(place)) as new:
        assert run_sql(new, "SELECT count(*) FROM users WHERE name_key = 'irmak'") == 2
        assert run_sql(new, "SELECT code FROM rooms") == "IL"
        assert run_sql(new, "SELECT max(user_id) FROM results") == "a"
        ranks = asyncio.run(new.read(leaderboard, "hex", 0, 9))
        assert [row.user.id for row in ranks] == ["a", "b"]
        assert asyncio.run(new.read(by_game, "a", None)) == {"hex": Totals(played=1, won=1)}


def test_nodes_of_two_schemas_never_run_together(new_place, later_version):
    url = new_place("postgres")
    with closing(Database(url, "node")) as old:
        asyncio.run(old.write_at_once(nodes.join, "old.1", 600))
        with later_version():
            with pytest.raises(StoreError, match="Stop them all first"):
                Database(url, "node")
            asyncio.run(old.write_at_once(nodes.leave, "old.1"))
            Database(url, "node").close()
        with pytest.raises(Refusal) as refused:
            asyncio.run(old.write_at_once(nodes.join, "old.2", 600))
    assert "newer Turnhall" in str(refused.value.__cause__)
