"""Store a new tournament, or one change to a tournament.

After a failover these may be run again, so they draw no lots and read no clock.
"""

from typing import Any

from msgspec.structs import replace
from sqlalchemy import Connection, insert, select, update

from turnhall.hall.table.room import Room
from turnhall.store import bulk, inbox
from turnhall.store.rows import to_json, users_by_id
from turnhall.store.schema import tournaments
from turnhall.tournaments.interface import Outdated
from turnhall.tournaments.progress import first_due
from turnhall.tournaments.rows import Change, Header


def add(db: Connection, header: Header, organiser: str, name: str | None) -> None:
    fixed = {"id": header.id, "created": header.created, "game": header.terms.settings.game}
    changing = _columns(header, first_due(header))
    db.execute(insert(tournaments), {"organiser": organiser, "name": name, **fixed, **changing})


def save(db: Connection, change: Change) -> None:
    """Raises `Outdated`, unless the stored tournament is the one that the change was built on."""
    header = change.header
    is_ours = tournaments.c.id == header.id
    before = update(tournaments).where(is_ours, tournaments.c.version == header.version - 1)
    if not db.execute(before, _columns(header, change.due_at)).rowcount:
        raise Outdated
    _save_entrants(db, change)
    bulk.execute(
        db,
        """INSERT INTO meetings (tournament_id, number, meeting, waits_for) VALUES {rows}
            ON CONFLICT (tournament_id, number)
            DO UPDATE SET meeting = excluded.meeting, waits_for = excluded.waits_for""",
        [
            (header.id, number, to_json(meeting), None if meeting.points else meeting.table)
            for number, meeting in change.meetings.items()
        ],
    )
    _open_tables(db, change.rooms)
    bulk.execute(
        db,
        "DELETE FROM scorecards WHERE room_id IN (VALUES {rows})",
        [(table,) for table in change.counted],
    )
    inbox.apply(db, change.notices)
    if change.next_week:
        same = select(tournaments.c.organiser, tournaments.c.name).where(is_ours)
        add(db, change.next_week, *db.execute(same).one())


def _columns(header: Header, due_at: float | None) -> dict[str, Any]:
    is_listed = header.terms.settings.public and not header.cancelled
    return {
        "version": header.version,
        "status": header.status,
        "shelf": header.status if is_listed else None,
        "due_at": due_at,
        "header": to_json(header),
    }


def _save_entrants(db: Connection, change: Change) -> None:
    tournament, newcomers = change.header.id, change.newcomers
    rows = {number: to_json(each) for number, each in change.entrants.items() if each}
    # A newcomer may have the number of someone who has just left.
    bulk.execute(
        db,
        """DELETE FROM entrants WHERE (tournament_id, number) IN
            (SELECT column1, column2 FROM (VALUES {rows}) AS gone)""",
        [(tournament, n) for n in change.entrants if n in newcomers or n not in rows],
    )
    bulk.execute(
        db,
        "INSERT INTO entrants (tournament_id, number, user_id, entrant) VALUES {rows}",
        [(tournament, number, user, rows[number]) for number, user in newcomers.items()],
    )
    bulk.execute(
        db,
        """UPDATE entrants SET entrant = new.column3 FROM (VALUES {rows}) AS new
            WHERE tournament_id = new.column1 AND number = new.column2""",
        [(tournament, number, row) for number, row in rows.items() if number not in newcomers],
    )


def _open_tables(db: Connection, rooms: list[Room]) -> None:
    """Store tables that are asleep and due, under the names that their players have now."""
    users = users_by_id(db, {user for room in rooms for user in room.named})

    def renamed(room: Room) -> Room:
        taken = ((chair, chair.user) for chair in room.chairs if chair and chair.user)
        chairs = (replace(chair, user=users.get(user.id, user)) for chair, user in taken)
        return replace(room, chairs=tuple(chairs))

    bulk.execute(
        db,
        "INSERT INTO rooms (id, code, game, created, room, version, wake_at) VALUES {rows}",
        [
            (room.id, room.code, room.settings.game, room.created, to_json(renamed(room)), 1, 0.0)
            for room in rooms
        ],
    )
    bulk.execute(
        db,
        "INSERT INTO mentions (user_id, room_id, seated) VALUES {rows}",
        [(user, room.id, True) for room in rooms for user in room.named],
    )
