"""Add up a user's results: in each game, and against one opponent."""

from collections import Counter, defaultdict

from sqlalchemy import Connection, bindparam, func, select

from turnhall.hall.table.writes import Result
from turnhall.protocol.people import Totals
from turnhall.store.schema import results
from turnhall.store.users.players import matches_of

_COUNT = select(func.count()).where(results.c.user_id == bindparam("user"))


def result_columns(result: Result, user: str) -> tuple[int | None, str | None, bool]:
    """The `place`, `verdict` and `listed` of this user's row in `results`."""
    places, settings = result.outcome.places, result.settings
    is_listed = settings.public or settings.rated
    seats = [seat for seat, player in enumerate(result.players) if player.user == user]
    if len(seats) != 1 or len(places) < 2:
        return None, "played" if places or settings.fewest_players else None, is_listed
    place = places[seats[0]]
    return place, "lost" if place > 1 else "won" if max(places) > 1 else "drawn", is_listed


def by_game(db: Connection, user: str, viewer: str | None) -> dict[str, Totals]:
    """A user's totals. A private, unrated match counts only for a `viewer` who played in it."""
    groups = results.c.game, results.c.verdict
    query = select(*groups, func.count()).group_by(*groups)
    query = query.where(results.c.user_id == user, results.c.verdict.is_not(None))
    if viewer != user:
        query = query.where(results.c.listed | results.c.match_id.in_(matches_of(viewer or "")))
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for game, verdict, count in db.execute(query):
        counts[game][verdict] = count
    return {game: _totals(counted) for game, counted in counts.items()}


def score(db: Connection, user: str, opponent: str) -> Totals:
    """How the user has done against an opponent: who was placed higher in each match of both."""
    # No index leads from a match to its rows, so the shorter history picks from the longer.
    shorter = min(user, opponent, key=lambda who: db.scalar(_COUNT, {"user": who}) or 0)
    query = select(results.c.match_id, results.c.place, results.c.verdict).where(
        results.c.place.is_not(None), results.c.match_id.in_(matches_of(shorter))
    )
    mine, theirs = (
        db.execute(query.where(results.c.user_id == who)).all() for who in (user, opponent)
    )
    their_places = {row.match_id: row.place for row in theirs}
    counted = Counter[str]()
    for match, place, verdict in mine:
        other = their_places.get(match)
        if other is not None and (place != other or verdict == "drawn"):
            counted["won" if place < other else "lost" if place > other else "drawn"] += 1
    return _totals(counted)


def _totals(counted: Counter[str]) -> Totals:
    return Totals(counted.total(), counted["won"], counted["drawn"], counted["lost"])
