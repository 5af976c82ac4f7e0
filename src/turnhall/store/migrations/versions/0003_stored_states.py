"""Entries hold their states and what they showed, and bookmarks go.

No entry is rewritten here, so a large site starts at once. The server fills them in as it runs.
"""

import base64
import json
from contextlib import suppress

import msgspec
import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

Text = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")

rooms = sa.table("rooms", *map(sa.column, ("id", "match_id", "room")))
bookmarks = sa.table("bookmarks", *map(sa.column, ("room_id", "match_id", "number", "play")))
# Their place in a bookmark.
_CLOCKS = 5


def upgrade() -> None:
    op.add_column("entries", sa.Column("seen", sa.LargeBinary()))
    op.add_column("entries", sa.Column("kept", sa.LargeBinary()))
    op.create_table(
        "runs",
        sa.Column("match_id", sa.BigInteger(), primary_key=True),
        sa.Column("last", sa.Integer(), primary_key=True),
        sa.Column("lowest_ply", sa.Integer(), nullable=False),
        sa.Column("highest_ply", sa.Integer(), nullable=False),
        sa.Column("last_ply", sa.Integer(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
    )
    op.create_table(
        "editions",
        sa.Column("fingerprint", sa.LargeBinary(), primary_key=True),
        sa.Column("game", Text, nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("first_heard", sa.Double(), nullable=False),
        sa.Column("lease_until", sa.Double(), nullable=False),
    )
    is_parked = sa.text("parked IS NOT NULL")
    op.create_index(
        "rooms_by_parked", "rooms", ["parked"], sqlite_where=is_parked, postgresql_where=is_parked
    )
    _keep_started_clocks(op.get_bind())
    op.drop_table("bookmarks")


def _keep_started_clocks(db: sa.Connection) -> None:
    """A clock of days that started with no entry was written down only in a bookmark."""
    is_its = (bookmarks.c.room_id == rooms.c.id) & (bookmarks.c.match_id == rooms.c.match_id)
    marked = sa.select(rooms.c.id, rooms.c.room, bookmarks.c.number, bookmarks.c.play)
    for row in db.execute(marked.where(is_its, rooms.c.room.contains('"days"'))).all():
        # A damaged one costs only the time that the clock had run.
        with suppress(msgspec.DecodeError, ValueError, TypeError, LookupError):
            room = json.loads(row.room)
            if (clocks := msgspec.msgpack.decode(row.play)[_CLOCKS]) and room["status"] != "over":
                packed = base64.b64encode(msgspec.msgpack.encode(clocks)).decode()
                room["started_clocks"] = [row.number, packed]
                db.execute(rooms.update().where(rooms.c.id == row.id).values(room=json.dumps(room)))
