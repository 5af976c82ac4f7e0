"""The hall's tests that lean on the store's queries, run again on PostgreSQL."""

import pytest
from sqlalchemy import create_engine

from tests.hall import bench as benches
from tests.hall.storage.test_commit_queue import *  # noqa: F403
from tests.hall.storage.test_damage import *  # noqa: F403
from tests.hall.storage.test_loader import *  # noqa: F403
from tests.hall.storage.test_waking import *  # noqa: F403
from tests.records.test_ratings import *  # noqa: F403
from tests.records.test_records import *  # noqa: F403
from turnhall.store import schema


@pytest.fixture(scope="module")
def engine(postgres):
    postgres.query("CREATE DATABASE bench")
    postgres.query("ALTER DATABASE bench SET synchronous_commit = off")
    engine = create_engine(postgres.url("bench").replace(":", "+psycopg:", 1))
    schema.metadata.create_all(engine)
    yield engine
    engine.dispose()


@pytest.fixture
def bench(engine, monkeypatch):
    with engine.begin() as db:
        for table in schema.metadata.sorted_tables:
            db.execute(table.delete())
    with monkeypatch.context() as patch:
        patch.setattr(benches, "new_engine", lambda: engine)
        bench = benches.Bench()
    assert bench.disk.engine is engine
    return bench
