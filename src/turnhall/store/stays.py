"""Who sat in each chair of a `DropIn` match, and from which ply to which."""

from collections.abc import Sequence

from sqlalchemy import Connection, select, update

from turnhall.hall.table.writes import SaveStay
from turnhall.protocol.replies import Stay
from turnhall.rules.outcome import Seat
from turnhall.store import bulk
from turnhall.store.rows import match_key, users_by_id
from turnhall.store.schema import stays


def save(db: Connection, saves: Sequence[SaveStay]) -> None:
    """Begin stays and end them. Ending one keeps its user, whom `reassign` may have changed."""
    newest = {(match_key(stay.match), stay.joined): stay for stay in saves}
    bulk.execute(
        db,
        """INSERT INTO stays (match_id, joined, vacated, seat, user_id, bot, colour) VALUES {rows}
            ON CONFLICT (match_id, joined) DO UPDATE SET vacated = excluded.vacated""",
        [
            (*key, stay.vacated, stay.seat, stay.player.user, stay.player.bot, stay.player.colour)
            for key, stay in newest.items()
        ],
    )


def of_match(db: Connection, key: int, most: int | None) -> list[Stay]:
    """A match's stays, or the newest of them, in the order in which they began."""
    query = select(stays).where(stays.c.match_id == key).order_by(stays.c.joined.desc())
    rows = db.execute(query.limit(most)).all()
    people = users_by_id(db, {row.user_id for row in rows if row.user_id})
    return [
        Stay(row.seat, people.get(row.user_id), row.bot, row.colour, row.joined, row.vacated)
        for row in reversed(rows)
    ]


def users_in(db: Connection, match: str) -> set[str]:
    """Everyone who has had a chair in a match."""
    query = select(stays.c.user_id).where(stays.c.match_id == match_key(match))
    return set(db.scalars(query.where(stays.c.user_id.is_not(None)).distinct()))


def still_seated(db: Connection, match: str) -> dict[Seat, str | None]:
    query = select(stays).where(stays.c.match_id == match_key(match), stays.c.vacated.is_(None))
    return {row.seat: row.user_id for row in db.execute(query)}


def reassign(db: Connection, old: str, new: str) -> None:
    """Give all of one user's stays to another."""
    db.execute(update(stays).where(stays.c.user_id == old).values(user_id=new))
