"""Who sat where in a match that players come to and go from."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

Text = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "stays",
        sa.Column("match_id", sa.BigInteger(), primary_key=True),
        sa.Column("joined", sa.Integer(), primary_key=True),
        sa.Column("vacated", sa.Integer()),
        sa.Column("seat", sa.Integer(), nullable=False),
        sa.Column("user_id", Text),
        sa.Column("bot", Text),
        sa.Column("colour", sa.Integer()),
    )
    is_person = sa.text("user_id IS NOT NULL")
    op.create_index(
        "stays_by_user",
        "stays",
        ["user_id", "match_id"],
        sqlite_where=is_person,
        postgresql_where=is_person,
    )
