"""The position of each running match, so that any node can refuse to analyse it."""

from collections.abc import Collection

from sqlalchemy import Connection, select

from turnhall.hall.table.writes import Reached, Result
from turnhall.store import bulk
from turnhall.store.rows import chunks, match_key
from turnhall.store.schema import likenesses


def save(db: Connection, _: object, reached: list[Reached]) -> None:
    rows: dict[str, tuple[int, int | None, int | None]] = {}
    for each in reached:
        before = rows.get(each.match)
        rows[each.match] = match_key(each.match), each.likeness, before[1] if before else None
    bulk.execute(
        db,
        """INSERT INTO likenesses (match_id, present, previous) VALUES {rows}
            ON CONFLICT (match_id) DO UPDATE SET present = excluded.present,
            previous = coalesce(excluded.previous, likenesses.present)""",
        list(rows.values()),
    )


def forget(db: Connection, _: object, results: list[Result]) -> None:
    ended = [(match_key(result.match),) for result in results]
    bulk.execute(db, "DELETE FROM likenesses WHERE match_id IN (VALUES {rows})", ended)


def any_stands_in(db: Connection, present: Collection[int], previous: Collection[int]) -> bool:
    """Whether a match is in one of the `present` positions, or has just left a `previous` one."""
    tests = [likenesses.c.present.in_(keys) for keys in chunks(list(present))]
    tests.append(likenesses.c.previous.in_(previous))
    return any(db.scalar(select(1).where(test).limit(1)) for test in tests)
