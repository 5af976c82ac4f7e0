"""Detect a PostgreSQL failover, and restart play after it.

The new server may lack the last commits. A restart looks the same, and is treated the same.
"""

from collections.abc import Collection

from sqlalchemy import (
    ColumnElement,
    Connection,
    Double,
    cast,
    delete,
    extract,
    func,
    select,
    true,
    update,
)
from sqlalchemy.dialects.postgresql import insert

from turnhall.store import schema
from turnhall.store.play import nodes
from turnhall.store.play.ownership import free
from turnhall.store.rows import NOW, chunks, match_id
from turnhall.store.schema import database_server, entries, rooms

# How long a cluster waits for every node to put back what it holds.
WAIT_SECONDS = 5.0
# Clients may have seen versions that were lost, so a table that is loaded again skips this many.
JUMP = 10_000_000

_STARTED = cast(extract("epoch", func.pg_postmaster_start_time()), Double)
_LAST_ENTRY = (
    select(entries.c.version)
    .where(entries.c.match_id == rooms.c.match_id)
    .order_by(entries.c.number.desc())
    .limit(1)
    .correlate(rooms)
    .scalar_subquery()
)
_VERSION = func.greatest(rooms.c.version, _LAST_ENTRY)


def notice(db: Connection, *, in_cluster: bool) -> tuple[float, float | None]:
    """Check for a new PostgreSQL server. If there is one, end every node's lease.

    Returns when this server started, and how much longer play waits if it is new to the site. It
    takes a lock, so nodes take turns from here to the end of the transaction.
    """
    db.execute(insert(database_server).values(id=1, started=_STARTED).on_conflict_do_nothing())
    db.execute(select(database_server).with_for_update())
    waits = {"started": _STARTED, "waits_until": NOW + WAIT_SECONDS * in_cluster}
    is_new = database_server.c.started != _STARTED
    if db.execute(update(database_server).where(is_new).values(waits)).rowcount and in_cluster:
        db.execute(delete(schema.nodes))
    started, left = db.execute(select(_STARTED, database_server.c.waits_until - NOW)).one()
    return started, left


def is_under_way(db: Connection) -> bool:
    """Whether there may be commits that are yet to be put back."""
    waits = (database_server.c.started != _STARTED) | database_server.c.waits_until.is_not(None)
    return bool(db.scalar(select(waits)))


def finish(db: Connection, lone_server: str | None) -> None:
    """End the wait after a failover. Only a lone server that was running keeps its tables."""
    others = true() if lone_server is None else rooms.c.owner.is_distinct_from(lone_server)
    _jump(db, others)
    free(db, others & rooms.c.owner.is_not(None))
    db.execute(update(database_server).values(waits_until=None))


def accept_loss(db: Connection, node: str, *, in_cluster: bool) -> None:
    """Make a server reload its tables, since it has shown more than is stored."""
    if in_cluster:
        _jump(db, rooms.c.owner == node)
        nodes.leave(db, node)
    else:
        _jump(db, true())
        nodes.take_all(db, node)
        free(db, true())


def versions(db: Connection, tables: Collection[str]) -> dict[str, tuple[str | None, int]]:
    """Each table's match, and how far its version has got, leaving out jumps."""
    query = select(rooms.c.id, rooms.c.match_id, _VERSION)
    return {
        table: (None if key is None else match_id(key), version % JUMP)
        for some in chunks(list(tables))
        for table, key, version in db.execute(query.where(rooms.c.id.in_(some)))
    }


def _jump(db: Connection, which: ColumnElement[bool]) -> None:
    db.execute(update(rooms).where(which).values(version=_VERSION + JUMP))
