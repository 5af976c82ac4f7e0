"""The servers that hold tables. Each has a lease, on the database's clock."""

import math

from sqlalchemy import Connection, delete, insert, select, update

from turnhall.store.migrate import read_revision
from turnhall.store.play.ownership import free
from turnhall.store.rows import NOW
from turnhall.store.schema import database_server, nodes, rooms


class LeaseLost(Exception):
    def __str__(self) -> str:
        return "this server no longer holds its tables"


def take_all(db: Connection, node: str) -> None:
    """Register a lone server, and free every table. Its lock proves that no other is running."""
    db.execute(delete(nodes))
    db.execute(insert(nodes).values(id=node, joined=0, lease_until=math.inf))
    free(db, rooms.c.owner.is_not(None))


def join(db: Connection, node: str, seconds: float) -> None:
    """Register a node, and start its lease.

    Raises `LeaseLost` while other nodes may still be putting back commits after a failover.
    """
    if db.scalar(select(database_server.c.waits_until)) is not None:
        raise LeaseLost
    db.execute(insert(nodes).values(id=node, joined=NOW, lease_until=NOW + seconds))
    # The database may have been upgraded while this node was out of touch.
    read_revision(db, "of this cluster")


def renew(db: Connection, node: str, seconds: float) -> list[str]:
    """Extend a node's lease, and free the tables of expired nodes. Returns the nodes by age."""
    mine = update(nodes).where(nodes.c.id == node, nodes.c.lease_until > NOW)
    if not db.execute(mine.values(lease_until=NOW + seconds)).rowcount:
        raise LeaseLost
    # A lone server's lease has no end, but it cannot be running beside a cluster.
    ended = (nodes.c.lease_until < NOW) | (nodes.c.lease_until == math.inf)
    for dead in db.scalars(select(nodes.c.id).where(ended).with_for_update(skip_locked=True)).all():
        leave(db, dead)
    return list(db.scalars(select(nodes.c.id).order_by(nodes.c.joined, nodes.c.id)))


def go_last(db: Connection, node: str) -> None:
    """Mark a node as the youngest, so that another becomes the leader."""
    db.execute(update(nodes).where(nodes.c.id == node).values(joined=NOW))


def leave(db: Connection, node: str) -> None:
    db.execute(delete(nodes).where(nodes.c.id == node))
    free(db, rooms.c.owner == node)


def fence(db: Connection, node: str) -> None:
    """Refuse a node whose lease has ended, and keep its tables its own until it has committed.

    The lock also makes a node wait for a commit of its own whose answer it never got.
    """
    held = db.exec_driver_sql(
        "SELECT 1 FROM nodes WHERE id = %s"
        " AND lease_until > extract(epoch FROM clock_timestamp()) FOR UPDATE",
        (node,),
    )
    if held.first() is None:
        raise LeaseLost
