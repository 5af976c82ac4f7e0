"""The versions of each game's code in a cluster, so that no match goes back to an older one.

Editions are ordered by when a node first ran them. A node that starts after a newer edition was
last heard from is a rollback, and takes that edition's tables.
"""

from collections.abc import Mapping

from sqlalchemy import Connection, select, update
from sqlalchemy.dialects.postgresql import insert

from turnhall.store.rows import NOW
from turnhall.store.schema import editions


def register(db: Connection, fingerprints: Mapping[str, bytes], lease: float) -> float:
    """A node is starting with these games. Returns the database's time."""
    now: float = db.execute(select(NOW)).scalar_one()
    for game, fingerprint in sorted(fingerprints.items()):
        row = {"fingerprint": fingerprint, "game": game, "first_heard": now, "last_heard": now}
        db.execute(insert(editions).values(**row, lease_until=now).on_conflict_do_nothing())
    renew(db, fingerprints, lease)
    return now


def renew(db: Connection, fingerprints: Mapping[str, bytes], lease: float) -> None:
    # A row that is locked is being renewed by another node.
    mine = select(editions.c.fingerprint).where(editions.c.fingerprint.in_(fingerprints.values()))
    is_mine = editions.c.fingerprint.in_(mine.with_for_update(skip_locked=True))
    db.execute(update(editions).where(is_mine).values(last_heard=NOW, lease_until=NOW + lease))


def newer_than(db: Connection, fingerprints: Mapping[str, bytes], started: float) -> list[bytes]:
    """The editions whose tables a node that `started` with these games must leave alone."""
    is_current = (editions.c.last_heard > started) | (editions.c.lease_until > NOW)
    found = db.execute(select(editions).where(is_current)).all()
    ours = {e.game: e.first_heard for e in found if fingerprints.get(e.game) == e.fingerprint}
    return [e.fingerprint for e in found if e.first_heard > ours.get(e.game, started)]
