"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

Key = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
Text = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "bookmarks",
        sa.Column("room_id", Text, nullable=False),
        sa.Column("match_id", sa.BigInteger(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("fingerprint", sa.LargeBinary(), nullable=False),
        sa.Column("play", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("room_id"),
    )
    op.create_table(
        "closed_rooms",
        sa.Column("id", Text, nullable=False),
        sa.Column("match_id", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "entries",
        sa.Column("match_id", sa.BigInteger(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("kind", Text, nullable=False),
        sa.Column("seat", sa.Integer(), nullable=True),
        sa.Column("move", Text, nullable=True),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("digest", sa.LargeBinary(), nullable=False),
        sa.Column("version", sa.BigInteger(), nullable=False),
        sa.Column("turn", sa.BigInteger(), nullable=True),
        sa.Column("clocks", sa.LargeBinary(), nullable=True),
        sa.PrimaryKeyConstraint("match_id", "number"),
    )
    op.create_table(
        "matches",
        sa.Column("id", Key, autoincrement=False, nullable=False),
        sa.Column("room_id", Text, nullable=False),
        sa.Column("settings", Text, nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("open_record", sa.Boolean(), nullable=False),
        sa.Column("seed", sa.LargeBinary(), nullable=False),
        sa.Column("players", Text, nullable=False),
        sa.Column("started", sa.Double(), nullable=False),
        sa.Column("digest", sa.LargeBinary(), nullable=False),
        sa.Column("version", sa.BigInteger(), nullable=False),
        sa.Column("first_turn", sa.BigInteger(), nullable=False),
        sa.Column("ended", sa.Double(), nullable=True),
        sa.Column("outcome", Text, nullable=True),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "mentions",
        sa.Column("user_id", Text, nullable=False),
        sa.Column("room_id", Text, nullable=False),
        sa.Column("seated", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("user_id", "room_id"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "nodes",
        sa.Column("id", Text, nullable=False),
        sa.Column("joined", sa.Double(), nullable=False),
        sa.Column("lease_until", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "notices",
        sa.Column("id", Key, nullable=False),
        sa.Column("user_id", Text, nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "ratings",
        sa.Column("user_id", Text, nullable=False),
        sa.Column("game", Text, nullable=False),
        sa.Column("skill", sa.Double(), nullable=False),
        sa.Column("doubt", sa.Double(), nullable=False),
        sa.Column("matches", sa.Integer(), nullable=False),
        sa.Column("listed", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("user_id", "game"),
    )
    op.create_index("ratings_by_skill", "ratings", ["game", "listed", "skill", "user_id"])
    op.create_table(
        "results",
        sa.Column("id", Key, nullable=False),
        sa.Column("user_id", Text, nullable=False),
        sa.Column("game", Text, nullable=False),
        sa.Column("match_id", sa.BigInteger(), nullable=False),
        sa.Column("ended", sa.Double(), nullable=False),
        sa.Column("rating", sa.Integer(), nullable=True),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("results_by_game", "results", ["user_id", "game", "id", "rating"])
    op.create_index("results_by_user", "results", ["user_id", "id"])
    op.create_table(
        "rooms",
        sa.Column("id", Text, nullable=False),
        sa.Column("code", Text, nullable=False),
        sa.Column("game", Text, nullable=False),
        sa.Column("created", sa.Double(), nullable=False),
        sa.Column("version", sa.BigInteger(), nullable=False),
        sa.Column("match_id", sa.BigInteger(), nullable=True),
        sa.Column("shelf", Text, nullable=True),
        sa.Column("room", Text, nullable=False),
        sa.Column("owner", Text, nullable=True),
        sa.Column("wake_at", sa.Double(), nullable=True),
        sa.Column("quiet_since", sa.Double(), nullable=True),
        sa.Column("fingerprint", sa.LargeBinary(), nullable=True),
        sa.Column("parked", Text, nullable=True),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("rooms_by_code", "rooms", ["code"], unique=True)
    for columns in (["shelf", "created", "id"], ["wake_at"]):
        name, where = f"rooms_by_{columns[0]}", sa.text(f"{columns[0]} IS NOT NULL")
        op.create_index(name, "rooms", columns, sqlite_where=where, postgresql_where=where)
    op.create_table(
        "tokens",
        sa.Column("hash", sa.LargeBinary(), nullable=False),
        sa.Column("id", Text, nullable=False),
        sa.Column("user_id", Text, nullable=False),
        sa.Column("label", Text, nullable=False),
        sa.Column("program", sa.Boolean(), nullable=False),
        sa.Column("created", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("hash"),
    )
    op.create_index("tokens_by_user", "tokens", ["user_id"])
    op.create_table(
        "unreported",
        sa.Column("match_id", Key, autoincrement=False, nullable=False),
        sa.PrimaryKeyConstraint("match_id"),
    )
    op.create_table(
        "uptime",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("seconds", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "users",
        sa.Column("id", Text, nullable=False),
        sa.Column("name", Text, nullable=False),
        sa.Column("name_key", Text, nullable=True),
        sa.Column("password_hash", Text, nullable=True),
        sa.Column("bot", sa.Boolean(), nullable=False),
        sa.Column("banned", sa.Boolean(), nullable=False),
        sa.Column("created", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("users_by_name", "users", ["name_key"], unique=True)
