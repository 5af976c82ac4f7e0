"""Find and delete the guests who have nothing to keep, and have been away for long.

A guest who comes back has that stored before they can do anything, under the lock that pruning
takes. So either they are back first and are kept, or their token has gone and they are nobody.
"""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, Connection, delete, exists, func, select, update

from turnhall.accounts.accounts import Caller, Token
from turnhall.store.schema import (
    account_changes,
    acts,
    entrants,
    mentions,
    ratings,
    reports,
    results,
    sanctions,
    stays,
    studies,
    tokens,
    users,
)
from turnhall.store.users import inboxes, ties
from turnhall.store.users.players import lock_users

# How far behind a guest's stored last use may be. Well under a day, the least time that is kept.
PRESENT_SECONDS = 6 * 3600


def seems_away(caller: Caller, now: float) -> bool:
    """Whether this is a guest whose stored last use is too old to protect them."""
    return caller.user.guest and now - caller.token.used > PRESENT_SECONDS


def has_played(db: Connection, user: str) -> bool:
    return bool(db.scalar(select(exists().where(results.c.user_id == user))))


def mark_present(db: Connection, used: Sequence[Token], now: float) -> int:
    """Store a use of these tokens. Returns how many of them still exist."""
    lock_users(db, {token.user for token in used})
    theirs = tokens.c.hash.in_([token.hash for token in used])
    return db.execute(update(tokens).where(theirs).values(used=now)).rowcount


def unused_after(
    db: Connection, after: str, count: int, since: float
) -> tuple[list[str], str | None]:
    """Look at the next `count` users. Returns the unused, and the last id if there may be more."""
    page = db.scalars(
        select(users.c.id).where(users.c.id > after).order_by(users.c.id).limit(count)
    )
    ids = page.all()
    return _unused(db, ids, since), ids[-1] if len(ids) == count else None


def prune(db: Connection, ids: Sequence[str], since: float, now: float) -> int:
    """Delete those of these users who are still unused. Returns how many."""
    lock_users(db, ids)
    # 0.1.0 stored neither of these, so its guests' time away is counted from here.
    is_unknown = tokens.c.used.is_(None) & tokens.c.agent.is_(None)
    db.execute(update(tokens).where(tokens.c.user_id.in_(ids), is_unknown).values(used=now))
    unused = _unused(db, ids, since)
    db.execute(delete(tokens).where(tokens.c.user_id.in_(unused)))
    ties.forget(db, unused)
    inboxes.erase(db, unused)
    db.execute(update(reports).where(reports.c.reporter.in_(unused)).values(reporter=None))
    db.execute(delete(users).where(users.c.id.in_(unused)))
    return len(unused)


def _unused(db: Connection, ids: Sequence[str], since: float) -> list[str]:
    return list(db.scalars(select(users.c.id).where(users.c.id.in_(ids), *_signs(since))))


def _signs(since: float) -> list[ColumnElement[bool]]:
    last_use = func.coalesce(tokens.c.used, tokens.c.created)
    return [
        users.c.password_hash.is_(None),
        # Others' matches point to a deleted user's row, and a guest's who joined an account.
        users.c.name_key.is_not(None),
        ~users.c.banned,
        users.c.created < since,
        ~exists().where(tokens.c.user_id == users.c.id, last_use >= since),
        *(
            ~exists().where(table.c.user_id == users.c.id)
            for table in (
                results,
                stays,
                studies,
                entrants,
                mentions,
                ratings,
                account_changes,
                sanctions,
                reports,
                acts,
            )
        ),
    ]
