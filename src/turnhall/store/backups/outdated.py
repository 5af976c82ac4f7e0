"""Copy an older version's PostgreSQL database into a SQLite file, which can then be upgraded."""

from pathlib import Path

from sqlalchemy import URL, MetaData, create_engine, insert, select

from turnhall.store.engines.postgres import Postgres, lift_time_limits
from turnhall.store.migrate import read_revision, upgrade

_BATCH = 2000


def copy_as_it_is(url: str, file: Path) -> None:
    """Copy the database without upgrading it.

    It only reads, from one consistent view, so the older server can go on running.
    """
    source = Postgres(url, "tool")
    target = create_engine(URL.create("sqlite", database=str(file)))
    try:
        with source.reads.begin() as old, target.begin() as new:
            lift_time_limits(old)
            upgrade(new, f"{read_revision(old, source.name):04}")
            schema = MetaData()
            schema.reflect(new)
            for table in schema.sorted_tables:
                new.execute(table.delete())
                found = old.execute(select(table), execution_options={"yield_per": _BATCH})
                for rows in found.partitions():
                    new.execute(insert(table), [row._asdict() for row in rows])
    finally:
        source.reads.dispose()
        target.dispose()
