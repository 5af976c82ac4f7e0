"""Copy a whole site from one database to another, and check the copy."""

from collections.abc import Callable, Iterator, Sequence
from hashlib import blake2b
from typing import Any

import msgspec
from sqlalchemy import Connection, Row, Table, func, insert, select

from turnhall.store import schema
from turnhall.store.database import Database
from turnhall.store.engines.postgres import lift_time_limits
from turnhall.store.errors import StoreError
from turnhall.store.play.ownership import free

_BATCH = 2000
# No server is running on the copy.
_OF_SERVERS = {schema.nodes, schema.writers, schema.database_server}
_TABLES = [table for table in schema.metadata.sorted_tables if table not in _OF_SERVERS]


def copy(source: Database, target: Database, progress: Callable[[str, int], object]) -> None:
    """Copy every row from one consistent view, in one transaction, so a failure leaves nothing."""
    with source.backend.reads.begin() as old, target.backend.writes.begin() as new:
        for database, db in ((source, old), (target, new)):
            if database.is_postgres:
                lift_time_limits(db)
        for table in (schema.users, schema.rooms, schema.matches):
            if new.scalar(select(func.count()).select_from(table)):
                raise StoreError(f"{target.backend.name} already holds a site. Use an empty one.")
        for table in _TABLES:
            new.execute(table.delete())
            checksum = 0
            for rows in _batches(old, table):
                new.execute(insert(table), [row._asdict() for row in rows])
                checksum += _checksum(rows)
                progress(table.name, len(rows))
            if checksum != sum(map(_checksum, _batches(new, table))):
                raise StoreError(f"The copy of {table.name} differs, so nothing was kept.")
        if target.is_postgres:
            for table in (schema.results, schema.account_changes, schema.inbox):
                numbers = func.pg_get_serial_sequence(table.name, "id")
                new.execute(select(func.setval(numbers, func.coalesce(func.max(table.c.id), 1))))
        free(new, schema.rooms.c.owner.is_not(None))


def _batches(db: Connection, table: Table) -> Iterator[Sequence[Row[*tuple[Any, ...]]]]:
    return db.execute(select(table), execution_options={"yield_per": _BATCH}).partitions()


def _checksum(rows: Sequence[Row[*tuple[Any, ...]]]) -> int:
    """A checksum of rows. It is a sum of hashes, so their order does not matter."""
    hashes = (blake2b(msgspec.msgpack.encode(tuple(row)), digest_size=16) for row in rows)
    return sum(int.from_bytes(digest.digest()) for digest in hashes)
