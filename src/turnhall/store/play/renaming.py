"""Apply a change of an account to stored rooms and chat. That needs neither rules nor a node."""

from collections.abc import Callable
from typing import TypeAlias

from sqlalchemy import Connection, Select, delete, insert, select, update

from turnhall.hall.table.chat_log import ChatLog
from turnhall.hall.table.room import Room
from turnhall.store.play.chat import with_chat
from turnhall.store.play.directory import tables_naming
from turnhall.store.rows import to_json
from turnhall.store.schema import chat_lines, mentions, rooms

Edit: TypeAlias = Callable[[Room, ChatLog], tuple[Room, ChatLog]]


def awake_tables_naming(db: Connection, user: str) -> set[str]:
    return set(db.scalars(_naming(user).where(rooms.c.owner.is_not(None))))


def chats_naming(db: Connection, user: str) -> list[tuple[Room, ChatLog]]:
    """The rooms where this user has a seat or a line, each with its chat."""
    return with_chat(db, tables_naming(db, user))


def edit_rooms(db: Connection, user: str, edit: Edit) -> None:
    """Change each room that names this user. A node that has one in memory must be told too."""
    db.execute(_naming(user).order_by(rooms.c.id).with_for_update(of=rooms)).all()
    awake = awake_tables_naming(db, user)
    for old, old_chat in chats_naming(db, user):
        new, chat = edit(old, old_chat)
        if new != old:
            db.execute(update(rooms).where(rooms.c.id == old.id).values(room=to_json(new)))
        for line_id, line in chat.lines.items():
            if line != old_chat.lines[line_id]:
                its_row = chat_lines.c.room_id == old.id, chat_lines.c.id == line_id
                db.execute(update(chat_lines).where(*its_row).values(line=to_json(line)))
        before, named = old.mentions(old_chat), new.mentions(chat)
        # An awake table keeps its own mentions, and is found by them until it has been told.
        if old.id not in awake and named != before:
            either = mentions.c.user_id.in_(before | named)
            db.execute(delete(mentions).where(either, mentions.c.room_id == old.id))
            for who, seated in named.items():
                db.execute(insert(mentions).values(user_id=who, room_id=old.id, seated=seated))


def _naming(user: str) -> Select[str]:
    joined = select(rooms.c.id).join_from(mentions, rooms, rooms.c.id == mentions.c.room_id)
    return joined.where(mentions.c.user_id == user)
