"""What is kept for a host application: its users, and the matches that it has yet to hear of."""

import itertools

from sqlalchemy import Connection, delete, insert, select, update

from turnhall.accounts.passwords import NO_PASSWORD
from turnhall.protocol.text import MAX_NAME, fault_in_name, fold, tidy
from turnhall.protocol.user import User
from turnhall.store import schema
from turnhall.store.rows import match_id, match_key, user_of
from turnhall.store.schema import matches, users
from turnhall.store.users import changes, names, restricted

# What the id of each of a host's users starts with.
HOSTED = "host:"


def known(db: Connection, user: str, name: str) -> User | None:
    """The stored user for a host's user, or None if they are new or the host has renamed them."""
    row = db.execute(select(users).where(users.c.id == user)).first()
    if row and row.banned:
        raise restricted.ban_refusal(db, user)
    if row is None or row.name_key is None:
        return None
    number = row.name.rpartition(" ")[2]
    is_same = row.name in (_spell(name, 1), number.isdecimal() and _spell(name, int(number)))
    return user_of(row) if is_same else None


def admit(db: Connection, user: str, name: str, now: float) -> User:
    """Store a host's user under a free name. If "Ada" is taken, it is "Ada 2"."""
    spellings = (_spell(name, number) for number in itertools.count(1))
    named = next(filter(None, (names.claim(db, each, user, now) for each in spellings)))
    row = named | {"password_hash": NO_PASSWORD}
    if db.execute(update(users).where(users.c.id == user).values(row)).rowcount:
        changes.record(db, user)
    else:
        db.execute(insert(users).values(id=user, bot=False, banned=False, created=now, **row))
    return User(user, named["name"], guest=False)


def unreported(db: Connection) -> list[str]:
    """The matches that the host has not been told of, in the order in which they ended."""
    waiting = matches.c.id.in_(select(schema.unreported.c.match_id))
    query = select(matches.c.id).where(waiting).order_by(matches.c.ended)
    return [match_id(match) for match in db.scalars(query)]


def reported(db: Connection, match: str) -> None:
    db.execute(delete(schema.unreported).where(schema.unreported.c.match_id == match_key(match)))


def _spell(name: str, number: int) -> str:
    suffix = f" {number}" if number > 1 else ""
    stem = tidy(tidy(name[: 8 * MAX_NAME])[: MAX_NAME - len(suffix)])
    return (stem if fold(stem) and not fault_in_name(stem) else "Player") + suffix
