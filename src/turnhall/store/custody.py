"""Which node has which table. One that no node has is asleep, until it is wanted or due."""

from collections.abc import Mapping, Sequence

from sqlalchemy import ColumnElement, Connection, bindparam, case, or_, select, true, update

from turnhall.hall.ledger import Elsewhere, Exchange, Exchanged
from turnhall.store import editions
from turnhall.store.committing import Writer
from turnhall.store.loading import load_tables
from turnhall.store.rows import chunks
from turnhall.store.schema import rooms


def exchange(db: Connection, writer: Writer, asked: Exchange) -> Exchanged:
    node = writer.node
    if asked.rested:
        db.execute(
            update(rooms).where(rooms.c.id == bindparam("key"), rooms.c.owner == node),
            [
                {
                    "key": rest.table,
                    "owner": None,
                    "wake_at": rest.wake_at,
                    "quiet_since": rest.quiet_since,
                    "parked": rest.parked,
                }
                for rest in asked.rested
            ],
        )
    if asked.holding is not None:
        keep_only(node, asked.holding, db)
    named = [rooms.c.id.in_(keys) | rooms.c.code.in_(keys) for keys in chunks(asked.wanted)]
    may_take: ColumnElement[bool] = true()
    if writer.started and (newer := editions.newer_than(db, writer.fingerprints, writer.started)):
        has_moved_on = rooms.c.fingerprint.in_(newer)
        may_take = rooms.c.fingerprint.is_(None) | ~has_moved_on
        # So that a node with the newer rules takes it.
        for which in named:
            is_left = rooms.c.owner.is_(None) & has_moved_on & which
            db.execute(update(rooms).where(is_left).values(wake_at=0))
    taken = [table for which in named for table in _take(db, writer, which & may_take, None)]
    taken += _take(db, writer, (rooms.c.wake_at <= asked.now) & may_take, asked.most_due)
    whereabouts = select(rooms.c.id, rooms.c.code, rooms.c.game, rooms.c.owner)
    found = [row for which in named for row in db.execute(whereabouts.where(which))]
    places = [Elsewhere(*row) for row in found if row.owner != node]
    return Exchanged(load_tables(db, taken), places)


def keep_only(node: str, holding: Sequence[str], db: Connection) -> None:
    """Free the other tables that are down as this node's."""
    mine = set(db.scalars(select(rooms.c.id).where(rooms.c.owner == node)))
    for ids in chunks(list(mine - set(holding))):
        free(db, rooms.c.id.in_(ids))


def own(db: Connection, writer: Writer, tables: Sequence[str]) -> None:
    ours = case(dict(writer.fingerprints), value=rooms.c.game) if writer.fingerprints else None
    taken = {"owner": writer.node, "wake_at": None, "parked": None, "fingerprint": ours}
    db.execute(update(rooms).where(rooms.c.id.in_(tables)).values(taken))


def free(db: Connection, which: ColumnElement[bool]) -> None:
    """Leave these tables for any node to take at once."""
    db.execute(update(rooms).where(which).values(owner=None, wake_at=0, quiet_since=None))


def recheck(db: Connection, fingerprints: Mapping[str, bytes]) -> None:
    """Wake the tables that fell asleep under other rules, so that the log soon names any fault."""
    same = [(rooms.c.game == game) & (rooms.c.fingerprint == f) for game, f in fingerprints.items()]
    stale = rooms.c.parked.is_not(None) | rooms.c.fingerprint.is_(None) | ~or_(False, *same)
    db.execute(update(rooms).where(rooms.c.owner.is_(None), stale).values(wake_at=0))


def _take(
    db: Connection, writer: Writer, which: ColumnElement[bool], most: int | None
) -> list[str]:
    """Rows that another node is taking just now are skipped, so that neither waits."""
    asleep = select(rooms.c.id).where(rooms.c.owner.is_(None), which).limit(most)
    ids = list(db.scalars(asleep.with_for_update(skip_locked=True)))
    if ids:
        own(db, writer, ids)
    return ids
