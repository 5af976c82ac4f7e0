"""The matches that each user has lately abandoned, and how long that makes them wait to seek."""

from collections.abc import Sequence

from sqlalchemy import Connection, bindparam, select

from turnhall.hall.table.writes import Abandoned
from turnhall.protocol.settings import DAY
from turnhall.store import bulk
from turnhall.store.rows import match_key
from turnhall.store.schema import abandonments

COUNTED_SECONDS = DAY
# After the first that counts, the second, and so on.
_WAIT_MINUTES = 0, 0, 2, 5, 15, 30, 60

_TIMES = select(abandonments.c.at).where(
    abandonments.c.user_id == bindparam("user"), abandonments.c.at > bindparam("since")
)


def add(db: Connection, writer: object, abandoned: Sequence[Abandoned]) -> None:
    bulk.execute(
        db,
        "INSERT INTO abandonments (user_id, match_id, at) VALUES {rows} ON CONFLICT DO NOTHING",
        [(each.user, match_key(each.match), each.at) for each in abandoned],
    )


def recent(db: Connection, user: str, now: float) -> list[float]:
    """When the user abandoned each match that still counts, oldest first."""
    return sorted(db.scalars(_TIMES, {"user": user, "since": now - COUNTED_SECONDS}))


def seconds_to_wait(db: Connection, user: str, now: float) -> float:
    if not (times := recent(db, user, now)):
        return 0
    return max(0, times[-1] + 60 * _WAIT_MINUTES[: len(times)][-1] - now)
