"""Moderators, reports, sanctions, the log of acts, abandoned matches and the announcement."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"

Text = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.add_column("users", sa.Column("former_key", Text))
    has_one = sa.text("former_key IS NOT NULL")
    op.create_index(
        "users_by_former_name",
        "users",
        ["former_key"],
        sqlite_where=has_one,
        postgresql_where=has_one,
    )
    op.add_column("results", sa.Column("refund", sa.Integer()))
    op.create_table("moderators", sa.Column("user_id", Text, primary_key=True))
    op.create_table(
        "sanctions",
        sa.Column("user_id", Text, primary_key=True),
        sa.Column("kind", Text, primary_key=True),
        sa.Column("until", sa.Double()),
        sa.Column("reason", Text, nullable=False),
    )
    op.create_index("sanctions_by_until", "sanctions", ["until"])
    op.create_table(
        "reports",
        sa.Column("id", Text, primary_key=True),
        sa.Column("created", sa.Double(), nullable=False),
        sa.Column("user_id", Text, nullable=False),
        sa.Column("reporter", Text),
        sa.Column("about", Text, nullable=False),
        sa.Column("room_id", Text),
        sa.Column("comment", Text, nullable=False),
        sa.Column("evidence", Text, nullable=False),
        sa.Column("status", Text, nullable=False),
        sa.Column("closed", sa.Double()),
    )
    op.create_index("reports_by_status", "reports", ["status", "created"])
    op.create_index("reports_by_user", "reports", ["user_id"])
    op.create_index("reports_by_reporter", "reports", ["reporter", "about"])
    op.create_table(
        "acts",
        sa.Column("id", Text, primary_key=True),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("kind", Text, nullable=False),
        sa.Column("moderator", Text),
        sa.Column("user_id", Text),
        sa.Column("reason", Text, nullable=False),
        sa.Column("details", Text, nullable=False),
    )
    op.create_index("acts_by_time", "acts", ["at"])
    op.create_index("acts_by_user", "acts", ["user_id"])
    op.create_table(
        "abandonments",
        sa.Column("user_id", Text, primary_key=True),
        sa.Column("match_id", sa.BigInteger(), primary_key=True),
        sa.Column("at", sa.Double(), nullable=False),
    )
    op.create_table(
        "announcements",
        sa.Column("id", Text, primary_key=True),
        sa.Column("text", Text, nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
    )
