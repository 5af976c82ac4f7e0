"""Record which node owns each table. A table with no owner is asleep until it is wanted or due."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace
from sqlalchemy import ColumnElement, Connection, bindparam, case, or_, select, true, update

from turnhall.hall.storage.interface import Elsewhere, Exchange, Exchanged, Loaded, StoredTable
from turnhall.hall.storage.parking import RULES_AWAITED
from turnhall.store.play import editions
from turnhall.store.play.committing import Writer
from turnhall.store.play.loading import load_tables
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
    if (newer := _newer(db, writer)).awaited:
        may_take = ~newer.should_take(list(writer.fingerprints))
        # So that a node with the newer rules takes it.
        is_left = rooms.c.owner.is_(None) & rooms.c.wake_at.is_distinct_from(0) & ~may_take
        for which in named:
            db.execute(update(rooms).where(is_left, which).values(wake_at=0))
    taken = [table for which in named for table in _take(db, writer, which & may_take, None)]
    taken += _take(db, writer, (rooms.c.wake_at <= asked.now) & may_take, asked.most_due)
    whereabouts = select(rooms.c.id, rooms.c.code, rooms.c.game, rooms.c.owner)
    found = [row for which in named for row in db.execute(whereabouts.where(which))]
    places = [Elsewhere(*row) for row in found if row.owner != node]
    return Exchanged(load(db, writer, taken), places)


def load(db: Connection, writer: Writer, tables: Sequence[str]) -> list[Loaded]:
    """Load these tables, and mark those that this node's rules must not play."""
    loaded = load_tables(db, tables)
    if not (loaded and writer.in_cluster):
        return loaded
    query = select(rooms.c.id).where(_newer(db, writer).has_had())
    ahead = {
        table for ids in chunks(tables) for table in db.scalars(query.where(rooms.c.id.in_(ids)))
    }
    return [
        replace(each, is_ahead=True)
        if isinstance(each, StoredTable) and each.table in ahead
        else each
        for each in loaded
    ]


def to_let_go(db: Connection, writer: Writer, newer: editions.Newer) -> list[str]:
    """This node's parked tables that another node's rules may play, or its own after a rollback."""
    is_rolled_back = (rooms.c.parked == RULES_AWAITED) & ~newer.has_had()
    mine = select(rooms.c.id).where(rooms.c.parked.is_not(None), rooms.c.owner == writer.node)
    return list(
        db.scalars(mine.where(newer.should_take(list(writer.fingerprints)) | is_rolled_back))
    )


def keep_only(node: str, holding: Sequence[str], db: Connection) -> None:
    """Free the tables that are recorded as this node's, except those that it is `holding`."""
    mine = set(db.scalars(select(rooms.c.id).where(rooms.c.owner == node)))
    for ids in chunks(list(mine - set(holding))):
        free(db, rooms.c.id.in_(ids))


def own(db: Connection, writer: Writer, tables: Sequence[str]) -> None:
    ours = [(rooms.c.game == game, stamp) for game, stamp in writer.fingerprints.items()]
    stamp = case((_newer(db, writer).has_had(), rooms.c.fingerprint), *ours)
    taken = {"owner": writer.node, "wake_at": None, "parked": None, "fingerprint": stamp}
    db.execute(update(rooms).where(rooms.c.id.in_(tables)).values(taken))


def free(db: Connection, which: ColumnElement[bool]) -> None:
    """Leave these tables for any node to take at once."""
    db.execute(update(rooms).where(which).values(owner=None, wake_at=0, quiet_since=None))


def recheck(db: Connection, fingerprints: Mapping[str, bytes]) -> None:
    """Wake the tables that fell asleep under other rules, so that the log soon names any fault."""
    same = [(rooms.c.game == game) & (rooms.c.fingerprint == f) for game, f in fingerprints.items()]
    stale = rooms.c.parked.is_not(None) | rooms.c.fingerprint.is_(None) | ~or_(False, *same)
    db.execute(update(rooms).where(rooms.c.owner.is_(None), stale).values(wake_at=0))


def _newer(db: Connection, writer: Writer) -> editions.Newer:
    """The editions that are newer than this server's. For a lone server there are none."""
    if not writer.in_cluster:
        return editions.Newer()
    return editions.newer_than(db, list(writer.fingerprints.values()))


def _take(
    db: Connection, writer: Writer, which: ColumnElement[bool], most: int | None
) -> list[str]:
    """Take up to `most` sleeping tables, and return their ids.

    Rows that another node is taking just now are skipped, so that neither waits.
    """
    asleep = select(rooms.c.id).where(rooms.c.owner.is_(None), which).limit(most)
    ids = list(db.scalars(asleep.with_for_update(skip_locked=True)))
    if ids:
        own(db, writer, ids)
    return ids
