"""Each line of chat gets a row of its own, and leaves its room's JSON."""

import json
from contextlib import suppress

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

Text = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")

rooms = sa.table("rooms", *map(sa.column, ("id", "room")))
# The room's field, the channel, and who hears it.
_SIDES = ("players_chat", "table", "*"), ("spectators_chat", "spectators", "")
_ROOMS_AT_ONCE = 200


def upgrade() -> None:
    chat_lines = op.create_table(
        "chat_lines",
        sa.Column("room_id", Text, primary_key=True),
        sa.Column("id", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("line", Text, nullable=False),
    )
    db, after = op.get_bind(), ""
    with_chat = sa.select(rooms).where(rooms.c.room.contains('s_chat"', autoescape=True))
    page = with_chat.order_by(rooms.c.id).limit(_ROOMS_AT_ONCE)
    while found := db.execute(page.where(rooms.c.id > after)).all():
        after = found[-1].id
        for table, text in found:
            # A damaged room stays as it is.
            with suppress(ValueError, TypeError, LookupError, AttributeError):
                _move_lines(db, chat_lines, table, text)


def _move_lines(db: sa.Connection, chat_lines: sa.Table, table: str, text: str) -> None:
    room = json.loads(text)
    lines = [
        {"user": old["user"], "text": old["text"], "channel": name, "numbers": {who: old["number"]}}
        for field, name, who in _SIDES
        for old in room.pop(field, ())
    ]
    if lines:
        numbered = enumerate(map(json.dumps, lines), 1)
        rows = [{"room_id": table, "id": line_id, "line": line} for line_id, line in numbered]
        db.execute(chat_lines.insert(), rows)
        db.execute(rooms.update().where(rooms.c.id == table).values(room=json.dumps(room)))
