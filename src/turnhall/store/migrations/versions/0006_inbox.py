"""Users get inboxes and Web Push. "Notice" now means only what an inbox holds."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

Text = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
Key = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    op.rename_table("notices", "account_changes")
    op.create_table(
        "inbox",
        sa.Column("id", Key, primary_key=True),
        sa.Column("user_id", Text, nullable=False),
        sa.Column("kind", Text, nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("read", sa.Boolean(), nullable=False),
        sa.Column("stale", sa.Boolean(), nullable=False, server_default=sa.false()),
        sa.Column("sender", Text),
        sa.Column("room_id", Text),
        sa.Column("match", Text),
        sa.Column("tournament", Text),
        sa.Column("game", Text),
        sa.Column("details", Text, nullable=False),
        sa.Column("push_at", sa.Double()),
        sqlite_autoincrement=True,
    )
    op.create_index("inbox_by_user", "inbox", ["user_id", "read", "id"])
    _sparse_index("inbox_by_sender", "sender")
    _sparse_index("inbox_by_room", "room_id")
    _sparse_index("inbox_by_push_at", "push_at")
    op.create_table(
        "push_subscriptions",
        sa.Column("endpoint", Text, primary_key=True),
        sa.Column("user_id", Text, nullable=False),
        sa.Column("token_id", Text, nullable=False),
        sa.Column("public_key", sa.LargeBinary(), nullable=False),
        sa.Column("secret", sa.LargeBinary(), nullable=False),
        sa.Column("language", Text, nullable=False),
        sa.Column("host", Text, nullable=False),
        sa.Column("renewed", sa.Double(), nullable=False),
    )
    op.create_index("push_subscriptions_by_user", "push_subscriptions", ["user_id"])
    op.create_table(
        "push_key",
        sa.Column("id", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("pem", Text, nullable=False),
    )


def _sparse_index(name: str, *columns: str) -> None:
    where = sa.text(f"{columns[0]} IS NOT NULL")
    op.create_index(name, "inbox", columns, sqlite_where=where, postgresql_where=where)
