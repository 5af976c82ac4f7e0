"""Find users for a moderator, who also needs the banned and the deleted."""

import sys
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, select

from turnhall.language import tr
from turnhall.protocol.moderation import Sanction, UserStatus
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.text import fold
from turnhall.store.rows import user_of
from turnhall.store.schema import moderators, sanctions, users
from turnhall.store.users import names, restricted

MOST_LISTED = 50


def find(db: Connection, text: str) -> UserStatus:
    """A user, by id or else by name. A guest who has logged in is found as their account."""
    text = text.strip()
    rows = db.execute(select(users).where(users.c.id == text)).all() or names.holders(db, text)
    if len(rows) != 1:
        raise Refusal("not_found", tr("There is no user called {name}.", name=text[:64]))
    return find(db, rows[0].heir) if rows[0].heir else _statuses(db, rows)[0]


def search(db: Connection, start: str) -> list[UserStatus]:
    """Those whose names start so. With no text, the moderators, the silenced and the banned."""
    if key := fold(start):
        wanted = users.c.name_key.between(key, key + chr(sys.maxunicode))
        query = select(users).where(wanted).order_by(users.c.name_key)
    else:
        ids = select(moderators.c.user_id).union(select(sanctions.c.user_id))
        query = select(users).where(users.c.id.in_(ids)).order_by(users.c.created.desc())
    return _statuses(db, db.execute(query.limit(MOST_LISTED)).all())


def _statuses(db: Connection, rows: Sequence[Row[*tuple[Any, ...]]]) -> list[UserStatus]:
    ids = [row.id for row in rows]
    silences, bans = restricted.under(db, "silence", ids), restricted.under(db, "ban", ids)
    # A ban from 0.1.0 has no sanction.
    bans = {row.id: Sanction("ban") for row in rows if row.banned} | bans
    named = set(db.scalars(select(moderators.c.user_id)))
    return [
        UserStatus(
            user_of(row),
            row.created,
            row.name_key is None,
            row.id in named,
            [each[row.id] for each in (silences, bans) if row.id in each],
        )
        for row in rows
    ]
