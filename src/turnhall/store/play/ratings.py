"""Ratings: read them, change them after a match, and rank them."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection, delete, func, insert, select, true, tuple_

from turnhall.hall.table.writes import Result, Seated
from turnhall.protocol.replies import Standing
from turnhall.records.ratings import Rating, rate
from turnhall.rules.outcome import with_last
from turnhall.store.rows import match_id, users_by_id
from turnhall.store.schema import ratings, results, users

CHART_POINTS = 500

_RATING = ratings.c.skill, ratings.c.doubt, ratings.c.matches


class ChartPoint(Struct, frozen=True):
    match: str
    ended: float
    rating: int


def ratings_in(db: Connection, game: str, ids: Sequence[str]) -> dict[str, Rating]:
    """These users' ratings, with a newcomer's for those who have none."""
    query = select(ratings.c.user_id, *_RATING).where(
        ratings.c.user_id.in_(ids), ratings.c.game == game
    )
    return dict.fromkeys(ids, Rating()) | {row[0]: Rating(*row[1:]) for row in db.execute(query)}


def ratings_of(db: Connection, user: str) -> dict[str, Rating]:
    query = select(ratings.c.game, *_RATING).where(ratings.c.user_id == user)
    return {row[0]: Rating(*row[1:]) for row in db.execute(query)}


def apply_result(db: Connection, result: Result) -> list[Seated]:
    """Change the players' ratings if the match calls for it, and return them with the changes."""
    game, players = result.settings.game, result.players
    teams = {seat: team for seat, team in enumerate(result.teams) if seat not in result.idle}
    if not (result.settings.rated and len(set(teams.values())) > 1):
        return players
    ids = [players[seat].user or "" for seat in teams]
    known = ratings_in(db, game, ids)
    before = [known[user] for user in ids]
    places = with_last(result.outcome.places, result.stood_in)
    after = rate(before, list(teams.values()), [places[seat] for seat in teams])
    # Someone who deleted their account in mid-match is left with no rating.
    existing = select(users.c.id, users.c.banned).where(
        users.c.id.in_(ids), users.c.name_key.is_not(None)
    )
    banned = {row.id: row.banned for row in db.execute(existing)}
    rows = [
        {
            "user_id": user,
            "game": game,
            "skill": new.skill,
            "doubt": new.doubt,
            "matches": new.matches,
            "listed": not banned[user],
            "settled": not new.provisional,
        }
        for user, new in zip(ids, after, strict=True)
        if user in banned
    ]
    db.execute(delete(ratings).where(ratings.c.user_id.in_(ids), ratings.c.game == game))
    if rows:
        db.execute(insert(ratings), rows)
    rated = {
        seat: replace(players[seat], rating=old.points, rating_change=new.points - old.points)
        for seat, old, new in zip(teams, before, after, strict=True)
    }
    return [rated.get(seat, player) for seat, player in enumerate(players)]


def leaderboard(db: Connection, game: str, offset: int, limit: int) -> list[Standing]:
    """A page of a game's leaderboard: settled ratings first, then provisional ones."""
    # The rows that are skipped are counted in the index alone, which keeps a deep page quick.
    ids = db.scalars(
        select(ratings.c.user_id)
        .where(ratings.c.game == game, ratings.c.listed == true())
        .order_by(ratings.c.settled.desc(), ratings.c.skill.desc(), ratings.c.user_id.desc())
        .offset(offset)
        .limit(limit)
    ).all()
    people, rated = users_by_id(db, ids), ratings_in(db, game, ids)
    return [
        Standing(
            rated[who].points,
            rated[who].matches,
            rated[who].provisional,
            rank=rank,
            user=people[who],
        )
        for rank, who in enumerate(ids, offset + 1)
    ]


def ranks_of(db: Connection, user: str) -> dict[str, int]:
    """By game, the user's place on its leaderboard."""
    is_listed = ratings.c.listed == true()
    order = tuple_(ratings.c.settled, ratings.c.skill, ratings.c.user_id)
    ranks = {}
    for own in db.execute(select(ratings).where(ratings.c.user_id == user, is_listed)).all():
        above = ratings.c.game == own.game, is_listed, order > (own.settled, own.skill, user)
        ranks[own.game] = 1 + (db.scalar(select(func.count()).where(*above)) or 0)
    return ranks


def chart(db: Connection, user: str, game: str) -> list[ChartPoint]:
    rows = db.execute(
        select(results.c.match_id, results.c.ended, results.c.rating)
        .where(results.c.user_id == user, results.c.game == game, results.c.rating.is_not(None))
        .order_by(results.c.id.desc())
        .limit(CHART_POINTS)
    ).all()
    return [ChartPoint(match_id(key), ended, rating) for key, ended, rating in reversed(rows)]
