"""Every registered user by rating, those who have not played included."""

from msgspec import Struct
from sqlalchemy import Connection, func, select

from turnhall.records.ratings import START, Rating
from turnhall.store.schema import ratings, users


class Ranked(Struct, frozen=True):
    id: str
    name: str
    created: float
    rating: int


def everyone_by_rating(
    db: Connection, game: str, offset: int, limit: int
) -> tuple[list[Ranked], int]:
    """A page of users, highest rating first, and how many there are in all."""
    is_listed = users.c.password_hash.is_not(None) & ~users.c.banned
    skill = func.coalesce(ratings.c.skill, START)
    rows = db.execute(
        select(users.c.id, users.c.name, users.c.created, skill)
        .outerjoin(ratings, (ratings.c.user_id == users.c.id) & (ratings.c.game == game))
        .where(is_listed)
        .order_by(skill.desc(), users.c.created, users.c.id)
        .offset(offset)
        .limit(limit)
    )
    page = [Ranked(user, name, created, Rating(mu).points) for user, name, created, mu in rows]
    return page, db.scalar(select(func.count()).where(is_listed)) or 0
