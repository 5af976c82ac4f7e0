"""Read which users are silenced or banned."""

from collections.abc import Sequence

from sqlalchemy import Connection, select

from turnhall.protocol.moderation import Sanction, SanctionKind
from turnhall.protocol.refusal import Refusal
from turnhall.store.rows import chunks
from turnhall.store.schema import sanctions


def under(db: Connection, kind: SanctionKind, ids: Sequence[str] | None) -> dict[str, Sanction]:
    """By user, the sanctions of this kind on these users, or on all."""
    every = select(sanctions).where(sanctions.c.kind == kind)
    some = [every.where(sanctions.c.user_id.in_(part)) for part in chunks(ids or ())]
    return {
        row.user_id: Sanction(kind, row.until, row.reason)
        for query in ([every] if ids is None else some)
        for row in db.execute(query)
    }


def ban_refusal(db: Connection, user: str) -> Refusal:
    """Tell a banned user why, and until when."""
    return under(db, "ban", [user]).get(user, Sanction("ban")).refusal()
