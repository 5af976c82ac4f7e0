"""Follows and blocks, and how each match went for each of its players."""

import json
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

Text = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")

_NEXT_RESULTS = sa.text(
    """SELECT results.id, user_id, settings, players, outcome
        FROM results JOIN matches ON matches.id = match_id
        WHERE results.id > :after ORDER BY results.id LIMIT 2000"""
)
_FILL = sa.text(
    "UPDATE results SET place = :place, verdict = :verdict, listed = :listed WHERE id = :id"
)


def upgrade() -> None:
    for name in "follows", "blocks":
        op.create_table(
            name,
            sa.Column("user_id", Text, primary_key=True),
            sa.Column("other_id", Text, primary_key=True),
            sqlite_with_rowid=False,
        )
        op.create_index(f"{name}_by_other", name, ["other_id"])
    op.add_column("results", sa.Column("place", sa.Integer()))
    op.add_column("results", sa.Column("verdict", Text))
    op.add_column("results", sa.Column("listed", sa.Boolean()))
    db, after = op.get_bind(), -1
    while rows := db.execute(_NEXT_RESULTS, {"after": after}).all():
        db.execute(_FILL, [{"id": row.id, **_columns(*row[1:])} for row in rows])
        after = rows[-1].id
    covered = ["user_id", "game", "verdict", "listed", "match_id", "place"]
    op.create_index("results_by_verdict", "results", covered)


def _columns(user: str, *texts: str) -> dict[str, Any]:
    try:
        settings, players, outcome = map(json.loads, texts)
        places = outcome["places"]
        seats = [seat for seat, player in enumerate(players) if player.get("user") == user]
        place = places[seats[0]] if len(seats) == 1 and len(places) > 1 else None
        if place is None:
            verdict = "played" if places or settings.get("fewest_players") else None
        else:
            verdict = "lost" if place > 1 else "won" if max(places) > 1 else "drawn"
        listed = bool(settings.get("public") or settings.get("rated"))
    except (ValueError, TypeError, LookupError, AttributeError):
        # A damaged match is left out of the totals, as it is out of the history.
        return {"place": None, "verdict": None, "listed": False}
    return {"place": place, "verdict": verdict, "listed": listed}
