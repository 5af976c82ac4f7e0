"""Tournaments, their entrants and pairings, and the results that they have yet to count."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

Text = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "tournaments",
        sa.Column("id", Text, primary_key=True),
        sa.Column("organiser", Text, nullable=False),
        sa.Column("name", Text),
        sa.Column("game", Text, nullable=False),
        sa.Column("created", sa.Double(), nullable=False),
        sa.Column("version", sa.BigInteger(), nullable=False),
        sa.Column("status", Text, nullable=False),
        sa.Column("shelf", Text),
        sa.Column("due_at", sa.Double()),
        sa.Column("header", Text, nullable=False),
    )
    op.create_table(
        "entrants",
        sa.Column("tournament_id", Text, primary_key=True),
        sa.Column("number", sa.Integer(), primary_key=True),
        sa.Column("user_id", Text, nullable=False),
        sa.Column("entrant", Text, nullable=False),
    )
    op.create_table(
        "meetings",
        sa.Column("tournament_id", Text, primary_key=True),
        sa.Column("number", sa.Integer(), primary_key=True),
        sa.Column("meeting", Text, nullable=False),
        sa.Column("waits_for", Text),
    )
    op.create_table(
        "scorecards",
        sa.Column("room_id", Text, primary_key=True),
        sa.Column("tournament_id", Text, nullable=False),
        sa.Column("scorecard", Text, nullable=False),
    )
    op.create_index("tournaments_by_organiser", "tournaments", ["organiser"])
    op.create_index("entrants_by_user", "entrants", ["user_id", "tournament_id"], unique=True)
    _sparse_index("tournaments_by_shelf", "tournaments", "shelf", "created", "id")
    _sparse_index("tournaments_by_due_at", "tournaments", "due_at")
    _sparse_index("meetings_by_table", "meetings", "waits_for")


def _sparse_index(name: str, table: str, *columns: str) -> None:
    where = sa.text(f"{columns[0]} IS NOT NULL")
    op.create_index(name, table, list(columns), sqlite_where=where, postgresql_where=where)
