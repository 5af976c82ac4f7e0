"""Sessions' devices, guests' heirs, settled ratings first, and one letter for every Turkish i.

`matches`, `entries` and `results` are not rewritten or indexed, so a large site starts at once.
"""

import json

import sqlalchemy as sa
from alembic import op

from turnhall.protocol.text import fold, table_key

revision = "0002"
down_revision = "0001"

Text = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")

users = sa.table("users", *map(sa.column, ("id", "name", "name_key", "namesake", "created")))
rooms = sa.table("rooms", *map(sa.column, ("id", "code", "room", "created")))


def upgrade() -> None:
    op.create_table(
        "database_server",
        sa.Column("id", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("started", sa.Double(), nullable=False),
        sa.Column("waits_until", sa.Double()),
    )
    op.create_table(
        "writers",
        sa.Column("id", Text, primary_key=True),
        sa.Column("number", sa.BigInteger(), nullable=False),
    )

    op.add_column("tokens", sa.Column("agent", Text))
    op.add_column("tokens", sa.Column("used", sa.Double()))

    op.add_column("users", sa.Column("namesake", sa.Integer(), nullable=False, server_default="0"))
    op.add_column("users", sa.Column("heir", Text))
    op.add_column("users", sa.Column("places", Text))
    op.drop_index("users_by_name", "users")
    op.create_index("users_by_name", "users", ["name_key", "namesake"], unique=True)
    has_heir = sa.text("heir IS NOT NULL")
    op.create_index(
        "users_by_heir", "users", ["heir"], sqlite_where=has_heir, postgresql_where=has_heir
    )
    _refold_names(op.get_bind())
    _refold_codes(op.get_bind())
    # A match that ended after a player was deleted left a row for them.
    op.execute("DELETE FROM results WHERE user_id IN (SELECT id FROM users WHERE name_key IS NULL)")

    key = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
    op.create_table(
        "likenesses",
        sa.Column("match_id", key, primary_key=True, autoincrement=False),
        sa.Column("present", sa.BigInteger()),
        sa.Column("previous", sa.BigInteger()),
    )

    op.drop_index("ratings_by_skill", "ratings")
    op.add_column(
        "ratings", sa.Column("settled", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.execute("UPDATE ratings SET settled = true WHERE doubt <= 120")
    op.create_index(
        "ratings_by_skill", "ratings", ["game", "listed", "settled", "skill", "user_id"]
    )


def _has_turkish_i(key: sa.ColumnClause[str]) -> sa.ColumnElement[bool]:
    """Dotless, or with a dot above that may have joined the letter."""
    return sa.or_(*(key.contains(mark) for mark in "\u0131\u0130\u0307"))


def _refold_names(db: sa.Connection) -> None:
    """Accounts whose names have become the same all keep them."""
    stale = sa.select(users).where(_has_turkish_i(users.c.name_key))
    for user in db.execute(stale.order_by(users.c.created)).all():
        if (key := fold(user.name)) != user.name_key:
            before = db.scalar(sa.select(sa.func.count()).where(users.c.name_key == key))
            db.execute(
                users.update().where(users.c.id == user.id).values(name_key=key, namesake=before)
            )


def _refold_codes(db: sa.Connection) -> None:
    """A table whose code has become another's takes its own id as its code."""
    stale = sa.select(rooms).where(_has_turkish_i(rooms.c.code))
    for row in db.execute(stale.order_by(rooms.c.created)).all():
        room = json.loads(row.room)
        key = table_key(room["code"])
        named = (rooms.c.code == key) | (rooms.c.id == key)
        if db.scalar(sa.select(rooms.c.id).where(named, rooms.c.id != row.id)):
            key = room["code"] = row.id
        db.execute(
            rooms.update().where(rooms.c.id == row.id).values(code=key, room=json.dumps(room))
        )
