"""The versions of each game's code in a cluster, so that no match goes back to an older one.

Editions are ordered by `revision`, and then by when a node first ran them. A table is stamped with
the newest edition that has had it, and only `roll_back` frees it for an older one.
"""

from collections.abc import Collection, Iterable, Mapping

from msgspec import Struct
from sqlalchemy import (
    ColumnElement,
    Connection,
    Row,
    delete,
    func,
    select,
    tuple_,
    update,
)
from sqlalchemy.dialects.postgresql import insert

from turnhall.hall.catalogue import Offered
from turnhall.store.rows import NOW
from turnhall.store.schema import editions, rooms

# How long an edition's tables wait for its last node to start again, before they are parked.
GRACE_SECONDS = 10

_STAMP = func.coalesce(rooms.c.fingerprint, b"")


class Newer(Struct, frozen=True):
    """The editions that are newer than one node's, or of a game that it lacks."""

    every: Collection[bytes] = ()
    # Those that a node is running just now.
    running: frozenset[bytes] = frozenset()
    # Those whose tables another node will take, and their games.
    awaited: Collection[bytes] = ()
    awaited_games: Collection[str] = ()

    def has_had(self) -> ColumnElement[bool]:
        """An SQL condition: the table has had newer rules than this node's."""
        return _STAMP.in_(self.every)

    def should_take(self, served: Collection[str]) -> ColumnElement[bool]:
        """An SQL condition: another node should take the table.

        That includes a table that this node's rules would park.
        """
        is_stuck = rooms.c.parked.is_not(None) | rooms.c.game.not_in(served)
        may_be_mended = rooms.c.game.in_(self.awaited_games) & is_stuck & ~self.has_had()
        return _STAMP.in_(self.awaited) | may_be_mended


def register(db: Connection, games: Iterable[Offered], lease: float) -> None:
    """Record the editions of a joining node's games."""
    fingerprints = {}
    for game in sorted(games, key=lambda game: game.name):
        fingerprints[game.name] = game.fingerprint
        row = insert(editions).values(
            fingerprint=game.fingerprint,
            game=game.name,
            revision=game.rules.game.revision,
            first_heard=NOW,
            lease_until=NOW,
        )
        db.execute(row.on_conflict_do_nothing())
    renew(db, fingerprints, lease)


def renew(db: Connection, fingerprints: Mapping[str, bytes], lease: float) -> None:
    # A row that is locked is being renewed by another node.
    mine = select(editions.c.fingerprint).where(editions.c.fingerprint.in_(fingerprints.values()))
    is_mine = editions.c.fingerprint.in_(mine.with_for_update(skip_locked=True))
    db.execute(update(editions).where(is_mine).values(lease_until=NOW + lease))


def newer_than(db: Connection, fingerprints: Collection[bytes]) -> Newer:
    found = _above(db, fingerprints)
    games: set[str] = set()
    awaited = []
    for edition in found:
        if edition.lease_left > -GRACE_SECONDS:
            games.add(edition.game)
        # A node takes the tables of every edition that is older than its own.
        if edition.game in games:
            awaited.append(edition.fingerprint)
    running = frozenset(edition.fingerprint for edition in found if edition.lease_left > 0)
    return Newer([edition.fingerprint for edition in found], running, awaited, games)


def roll_back(db: Connection) -> dict[str, int]:
    """Forget the editions that are newer than every running one.

    Returns how many tables had them, by game.
    """
    running = db.execute(select(editions).where(editions.c.lease_until > NOW)).all()
    served = {edition.game for edition in running}
    counts: dict[str, int] = {}
    for edition in _above(db, [edition.fingerprint for edition in running]):
        if edition.game in served:
            db.execute(delete(editions).where(editions.c.fingerprint == edition.fingerprint))
            is_its = rooms.c.fingerprint == edition.fingerprint
            tables = db.scalar(select(func.count()).where(is_its)) or 0
            counts[edition.game] = counts.get(edition.game, 0) + tables
            db.execute(update(rooms).where(is_its, rooms.c.owner.is_(None)).values(wake_at=0))
    return counts


def _above(db: Connection, fingerprints: Collection[bytes]) -> list[Row[bytes, str, float]]:
    """The editions that are newer than these, newest first."""
    these = editions.alias()
    age, their_age = (tuple_(t.c.revision, t.c.first_heard) for t in (editions, these))
    is_covered = select(these).where(
        these.c.fingerprint.in_(fingerprints), these.c.game == editions.c.game, their_age >= age
    )
    lease_left = (editions.c.lease_until - NOW).label("lease_left")
    query = select(editions.c.fingerprint, editions.c.game, lease_left).where(~is_covered.exists())
    return list(
        db.execute(query.order_by(editions.c.revision.desc(), editions.c.first_heard.desc()))
    )
