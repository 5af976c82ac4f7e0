"""PostgreSQL as an operator or a hosting company may have set it up."""

import asyncio
import sys
from contextlib import closing, contextmanager

import pytest

from tests.store.sql import run_sql
from tests.support.programs import free_port, until
from turnhall.store.database import Database
from turnhall.store.engines import postgres as backend
from turnhall.store.errors import StoreError
from turnhall.store.play.loading import load_uptime


@contextmanager
def switched_off(postgres, setting):
    def change(statement, value):
        postgres.query(f"ALTER SYSTEM {statement}")
        postgres.query("SELECT pg_reload_conf()")
        until(lambda: postgres.query(f"SHOW {setting}") == [(value,)])

    change(f"SET {setting} = off", "off")
    try:
        yield
    finally:
        change(f"RESET {setting}", "on")


@pytest.mark.parametrize(("given", "used"), [("off", "on"), ("remote_apply", "remote_apply")])
def test_each_commit_is_synced_whatever_the_settings_say(new_place, given, used):
    url = f"{new_place('postgres')}?options=-csynchronous_commit%3D{given}"
    with closing(Database(url)) as database:
        assert run_sql(database, "SHOW synchronous_commit") == used


def test_syncing_is_not_switched_off_under_a_running_server(new_place, postgres):
    url = new_place("postgres")
    with closing(Database(url)) as database, switched_off(postgres, "synchronous_commit"):
        assert run_sql(database, "SHOW synchronous_commit") == "on"


def test_a_server_that_never_syncs_is_warned_of(new_place, postgres, caplog):
    Database(url := new_place("postgres")).close()
    assert caplog.messages == []
    with switched_off(postgres, "fsync"):
        Database(url).close()
    assert "fsync off" in caplog.text


def test_floats_come_back_exactly_from_a_server_that_rounds_them(new_place):
    with closing(Database(new_place("postgres") + "?options=-cextra_float_digits%3D0")) as database:
        run_sql(database, f"INSERT INTO uptime VALUES (1, {0.1 + 0.2})")
        assert asyncio.run(database.read(load_uptime)) == 0.1 + 0.2


def test_no_text_is_sorted_by_the_servers_locale(new_place):
    others = (
        "SELECT count(*) FROM information_schema.columns WHERE table_schema = 'public'"
        " AND data_type = 'text' AND collation_name IS DISTINCT FROM 'C'"
    )
    with closing(Database(new_place("postgres"))) as database:
        assert run_sql(database, others) == 0


@pytest.mark.parametrize("encoding", ["LATIN1", "SQL_ASCII"])
def test_a_database_that_is_not_in_utf8_is_refused(new_place, encoding):
    url = new_place("postgres", f"ENCODING {encoding} LOCALE 'C' TEMPLATE template0")
    with pytest.raises(StoreError, match=f"is in {encoding}.*--encoding UTF8"):
        Database(url)


def test_an_old_version_is_refused(new_place, monkeypatch):
    monkeypatch.setattr(backend, "OLDEST", 99)
    with pytest.raises(StoreError, match=r"needs PostgreSQL 99 or newer, and this is \d\d\."):
        Database(new_place("postgres"))


def test_a_read_only_database_can_be_backed_up_and_not_served(new_place, tmp_path, turnhall):
    Database(url := new_place("postgres")).close()
    url += "?options=-cdefault_transaction_read_only%3Don"
    assert turnhall("backup", tmp_path / "copy.db", "--db", url)[0] == 0
    with pytest.raises(StoreError, match=r"read-only|writable"):
        Database(url)


def test_serve_says_so_if_its_user_may_not_write(new_place, postgres, turnhall):
    with closing(Database(url := new_place("postgres"))) as database:
        run_sql(database, "CREATE ROLE reader LOGIN")
        run_sql(database, "GRANT SELECT ON turnhall_version TO reader")
    code, said = turnhall("serve", "--port", 0, "--db", url.replace("turnhall@", "reader@"))
    assert (code, said.endswith(": permission denied for table database_server.\n")) == (1, True)


def test_a_url_may_name_several_hosts(new_place):
    url = new_place("postgres").replace("postgresql:", "postgres:")
    Database(url.replace("@", f"@127.0.0.1:{free_port()},")).close()


def test_a_refusal_gives_the_servers_reason_alone(postgres):
    with pytest.raises(StoreError) as refused:
        Database(postgres.url("nope"))
    assert str(refused.value) == (
        'Cannot open the database nope on 127.0.0.1: database "nope" does not exist.'
    )


def test_a_missing_driver_is_named_with_its_cure(monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(StoreError, match=r"pip install 'turnhall\[cluster\]'"):
        Database(f"postgresql://127.0.0.1:{free_port()}/games")
