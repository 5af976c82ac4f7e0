"""Which node has which table. One that no node has is asleep, until it is wanted or due."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, Connection, bindparam, or_, select, update

from turnhall.hall.ledger import Elsewhere, Exchange, Exchanged
from turnhall.store.loading import load_tables
from turnhall.store.rows import chunks
from turnhall.store.schema import rooms


def exchange(db: Connection, node: str, asked: Exchange) -> Exchanged:
    if asked.rested:
        db.execute(
            update(rooms).where(rooms.c.id == bindparam("key"), rooms.c.owner == node),
            [
                {
                    "key": rest.table,
                    "owner": None,
                    "wake_at": rest.wake_at,
                    "quiet_since": rest.quiet_since,
                    "fingerprint": rest.fingerprint,
                    "parked": rest.parked,
                }
                for rest in asked.rested
            ],
        )
    if asked.holding is not None:
        keep_only(node, asked.holding, db)
    named = [rooms.c.id.in_(keys) | rooms.c.code.in_(keys) for keys in chunks(asked.wanted)]
    taken = [table for which in named for table in _take(db, node, which, None)]
    taken += _take(db, node, rooms.c.wake_at <= asked.now, asked.most_due)
    whereabouts = select(rooms.c.id, rooms.c.code, rooms.c.game, rooms.c.owner)
    found = [row for which in named for row in db.execute(whereabouts.where(which))]
    places = [Elsewhere(*row) for row in found if row.owner != node]
    return Exchanged(load_tables(db, asked.fingerprints, taken), places)


def keep_only(node: str, holding: Sequence[str], db: Connection) -> None:
    """Free the other tables that are down as this node's."""
    mine = set(db.scalars(select(rooms.c.id).where(rooms.c.owner == node)))
    for ids in chunks(list(mine - set(holding))):
        free(db, rooms.c.id.in_(ids))


def own(db: Connection, node: str, tables: Sequence[str]) -> None:
    taken = {"owner": node, "wake_at": None, "parked": None}
    db.execute(update(rooms).where(rooms.c.id.in_(tables)).values(taken))


def free(db: Connection, which: ColumnElement[bool]) -> None:
    """Leave these tables for any node to take at once."""
    db.execute(update(rooms).where(which).values(owner=None, wake_at=0, quiet_since=None))


def recheck(db: Connection, fingerprints: dict[str, bytes]) -> None:
    """Wake the tables that fell asleep under other rules, to find those that must be parked."""
    same = [(rooms.c.game == game) & (rooms.c.fingerprint == f) for game, f in fingerprints.items()]
    stale = rooms.c.parked.is_not(None) | ~or_(False, *same)
    db.execute(update(rooms).where(rooms.c.owner.is_(None), stale).values(wake_at=0))


def _take(db: Connection, node: str, which: ColumnElement[bool], most: int | None) -> list[str]:
    """Rows that another node is taking just now are skipped, so that neither waits."""
    asleep = select(rooms.c.id).where(rooms.c.owner.is_(None), which).limit(most)
    ids = list(db.scalars(asleep.with_for_update(skip_locked=True)))
    if ids:
        own(db, node, ids)
    return ids
