"""A finisher's time in a timed race."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

Text = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.add_column("results", sa.Column("course", Text))
    op.add_column("results", sa.Column("seconds", sa.Double()))
