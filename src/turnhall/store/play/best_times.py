"""Finishers' times in `Stopwatch` games, kept in their rows of `results`."""

from sqlalchemy import Connection, func, select, update

from turnhall.hall.table.writes import Result
from turnhall.records.timing import Timing
from turnhall.store.play import runs
from turnhall.store.rows import match_key
from turnhall.store.schema import results


def save(db: Connection, result: Result) -> None:
    """Store the finishers' times. One who held several seats could copy, so they get none."""
    timing, users = Timing(), [seat.user for seat in result.players]
    while some := runs.log_after(db, result.match, timing.length):
        for logged in some:
            timing.add(logged)
    for seat, seconds in timing.last_moves.items():
        if seat in result.finishers and users.count(users[seat]) == 1:
            row = results.c.user_id == users[seat], results.c.match_id == match_key(result.match)
            db.execute(update(results).where(*row).values(course=result.course, seconds=seconds))


def of_user(db: Connection, user: str) -> dict[str, dict[str, float]]:
    """A user's best seconds, by game and then by course."""
    course = results.c.game, results.c.course
    query = select(*course, func.min(results.c.seconds)).group_by(*course).order_by(*course)
    timed = query.where(results.c.user_id == user, results.c.seconds.is_not(None))
    best: dict[str, dict[str, float]] = {}
    for game, name, seconds in db.execute(timed):
        best.setdefault(game, {})[name] = seconds
    return best
