"""Find the slow clocks that are running low, and warn their players once.

It goes by what is stored, so a table need not wake, and a move costs nothing more.
"""

import math
from collections.abc import Collection, Sequence
from contextlib import suppress

import msgspec
from msgspec import Struct
from sqlalchemy import Connection, bindparam, delete, func, insert, select

from turnhall.hall.table.entries import read_clocks
from turnhall.hall.table.room import Room
from turnhall.protocol.settings import DAY
from turnhall.store import inbox
from turnhall.store.rows import match_key
from turnhall.store.schema import entries, low_clocks, rooms
from turnhall.store.users import mails
from turnhall.store.users.players import lock_users

# A clock is low in the last quarter of its time, and never earlier than its last day.
_LOW_SHARE = 0.25
_MOST_LOW_SECONDS = DAY

_earlier = entries.alias()
_NEWEST = select(func.max(_earlier.c.number)).where(_earlier.c.match_id == rooms.c.match_id)
_CLOCKS = (
    select(rooms.c.id, rooms.c.room, entries.c.number, entries.c.clocks)
    .outerjoin_from(
        rooms,
        entries,
        (entries.c.match_id == rooms.c.match_id)
        & (entries.c.number == _NEWEST.correlate(rooms).scalar_subquery()),
    )
    .where(rooms.c.id.in_(bindparam("ids")))
)


class LowClock(Struct, frozen=True):
    table: str
    match: str
    game: str
    seat: int
    user: str
    opponents: list[str]
    # By the hall's time.
    falls: float
    seconds_left: float


def asleep_and_near(db: Connection, now: float) -> list[tuple[str, float]]:
    """The sleeping tables at which a clock could be low, and when each is due to wake."""
    near = rooms.c.wake_at <= now + _MOST_LOW_SECONDS
    return [
        (row.id, row.wake_at) for row in db.execute(select(rooms.c.id, rooms.c.wake_at).where(near))
    ]


def low_clocks_at(
    db: Connection, tables: Sequence[str], now: float
) -> tuple[list[LowClock], dict[str, float]]:
    """The clocks that are low at these tables, and for each table when the next one will be."""
    low, next_low = [], dict.fromkeys(tables, math.inf)
    for row in db.execute(_CLOCKS, {"ids": tables}).all():
        # The hall reports a damaged table when it wakes.
        with suppress(msgspec.DecodeError):
            room = msgspec.json.decode(row.room, type=Room)
            started = room.started_clocks
            packed = started[1] if started and started[0] == (row.number or 0) else row.clocks
            margin = min(room.settings.allowance * _LOW_SHARE, _MOST_LOW_SECONDS)
            for clock in _running(room, packed, now):
                if clock.seconds_left > margin:
                    next_low[row.id] = min(next_low[row.id], clock.falls - margin)
                elif clock.seconds_left > 0:
                    low.append(clock)
    return low, next_low


def unwarned(db: Connection, low: Collection[LowClock], now: float) -> list[LowClock]:
    """Those of these clocks whose players have yet to be warned, with one for each player."""
    keys = {match_key(clock.match) for clock in low}
    query = select(low_clocks).where(low_clocks.c.match_id.in_(keys), low_clocks.c.falls >= now)
    warned = {(row.match_id, row.seat) for row in db.execute(query)}
    by_key = {(match_key(clock.match), clock.seat): clock for clock in low}
    return [clock for key, clock in by_key.items() if key not in warned]


def warn(db: Connection, tables: Sequence[str], now: float, wall: float, by_mail: bool) -> None:
    """Warn each player whose clock is low at these tables, unless some node already has."""
    low, _ = low_clocks_at(db, tables, now)
    people = lock_users(db, {clock.user for clock in low})
    # A seat's next turn cannot run low until long after this one would have ended.
    db.execute(delete(low_clocks).where(low_clocks.c.falls < now))
    for clock in unwarned(db, low, now):
        if clock.user in people and people[clock.user].name_key is not None:
            row = {"match_id": match_key(clock.match), "seat": clock.seat, "falls": clock.falls}
            db.execute(insert(low_clocks), row)
            table, match, game = clock.table, clock.match, clock.game
            inbox.add(db, clock.user, "low_clock", table=table, match=match, game=game, at=wall)
            if by_mail:
                mails.remind(db, clock.user, table, wall)


def _running(room: Room, packed: bytes | None, now: float) -> list[LowClock]:
    is_slow = room.status == "playing" and room.settings.is_correspondence and not room.parked
    if not (is_slow and packed and room.match):
        return []
    people = {chair.user.id: chair.user.name for chair in room.chairs if chair and chair.user}
    running = []
    for seat, clock in enumerate(read_clocks(packed)):
        user, falls = room.user_at(seat), clock.deadline(room.first_move_seconds[seat], 0)
        if user and falls < math.inf:
            others = [name for other, name in people.items() if other != user]
            where = room.id, room.match, room.settings.game, room.first_seats[seat]
            running.append(LowClock(*where, user, others, falls, falls - now))
    return running
