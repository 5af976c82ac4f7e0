"""The studies that users save."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

Text = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "studies",
        sa.Column("id", Text, primary_key=True),
        sa.Column("user_id", Text, nullable=False),
        sa.Column("name", Text, nullable=False),
        sa.Column("game", Text, nullable=False),
        sa.Column("shared", sa.Boolean(), nullable=False),
        sa.Column("version", sa.BigInteger(), nullable=False),
        sa.Column("changed", sa.Double(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("content", Text, nullable=False),
    )
    op.create_index("studies_by_user", "studies", ["user_id"])
