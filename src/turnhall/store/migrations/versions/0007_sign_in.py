"""Users get email addresses and accounts at an OpenID Connect provider."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

Text = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "emails",
        sa.Column("user_id", Text, primary_key=True),
        sa.Column("address", Text, nullable=False),
        sa.Column("address_key", Text, nullable=False),
        sa.Column("language", Text, nullable=False),
        sa.Column("reminders", sa.Boolean(), nullable=False),
    )
    op.create_index("emails_by_address", "emails", ["address_key"], unique=True)
    op.create_table(
        "mails",
        sa.Column("id", Text, primary_key=True),
        sa.Column("kind", Text, nullable=False),
        sa.Column("created", sa.Double(), nullable=False),
        sa.Column("user_id", Text),
        sa.Column("address", Text),
        sa.Column("language", Text),
        sa.Column("room_id", Text),
        sa.Column("mailbox", sa.LargeBinary()),
        sa.Column("send_at", sa.Double()),
        sa.Column("tries", sa.Integer(), nullable=False),
        sa.Column("link", sa.LargeBinary()),
        sa.Column("expires", sa.Double(), nullable=False),
    )
    for name, column in ("user", "user_id"), *((c, c) for c in ("mailbox", "send_at", "link")):
        where = sa.text(f"{column} IS NOT NULL")
        op.create_index(
            f"mails_by_{name}", "mails", [column], sqlite_where=where, postgresql_where=where
        )
    op.create_table(
        "low_clocks",
        sa.Column("match_id", sa.BigInteger(), primary_key=True),
        sa.Column("seat", sa.Integer(), primary_key=True),
        sa.Column("falls", sa.Double(), nullable=False),
    )
    op.create_table(
        "identities",
        sa.Column("issuer", Text, primary_key=True),
        sa.Column("subject", Text, primary_key=True),
        sa.Column("user_id", Text, nullable=False),
        sa.Column("created", sa.Double(), nullable=False),
    )
    op.create_index("identities_by_user", "identities", ["user_id", "issuer"], unique=True)
    op.create_table(
        "oidc_attempts",
        sa.Column("hash", sa.LargeBinary(), primary_key=True),
        sa.Column("expires", sa.Double(), nullable=False),
        sa.Column("user_id", Text),
        sa.Column("next", Text, nullable=False),
        sa.Column("keep_matches", sa.Boolean(), nullable=False),
        sa.Column("subject", Text),
        sa.Column("name", Text),
    )
