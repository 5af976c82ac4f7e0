"""Apply a change of an account to the stored rooms. That needs neither rules nor a node."""

from collections.abc import Callable

from sqlalchemy import Connection, Select, delete, insert, select, update

from turnhall.hall.table.room import Room
from turnhall.store.play.directory import tables_naming
from turnhall.store.rows import to_json
from turnhall.store.schema import mentions, rooms


def awake_tables_naming(db: Connection, user: str) -> set[str]:
    return set(db.scalars(_naming(user).where(rooms.c.owner.is_not(None))))


def edit_rooms(db: Connection, user: str, edit: Callable[[Room], Room]) -> None:
    """Change each room that names this user. A node that has one in memory must be told too."""
    db.execute(_naming(user).order_by(rooms.c.id).with_for_update(of=rooms)).all()
    awake = awake_tables_naming(db, user)
    for old in tables_naming(db, user):
        if (new := edit(old)) == old:
            continue
        db.execute(update(rooms).where(rooms.c.id == old.id).values(room=to_json(new)))
        # An awake table keeps its own mentions, and is found by them until it has been told.
        if old.id not in awake:
            named = mentions.c.user_id.in_(old.mentions() | new.mentions())
            db.execute(delete(mentions).where(named, mentions.c.room_id == old.id))
            for who, seated in new.mentions().items():
                db.execute(insert(mentions).values(user_id=who, room_id=old.id, seated=seated))


def _naming(user: str) -> Select[str]:
    joined = select(rooms.c.id).join_from(mentions, rooms, rooms.c.id == mentions.c.room_id)
    return joined.where(mentions.c.user_id == user)
