"""What is kept for a host application: its users, and the matches that it has yet to hear of."""

import itertools
import secrets

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection, delete, func, insert, select, update

from turnhall.hall.ledger import Result, Seated
from turnhall.hall.refusal import Refusal
from turnhall.hall.text import DELETED_NAME, MAX_NAME, fold, tidy
from turnhall.hall.user import User
from turnhall.store import schema
from turnhall.store.rows import match_id, match_key, to_json, user_of
from turnhall.store.schema import matches, notices, results, rooms, users

# What the id of each of a host's users starts with.
HOSTED = "host:"
# Marks them as registered, and is the hash of no password.
_NO_PASSWORD = "!"


def known(db: Connection, user: str, name: str) -> User | None:
    """None if they are new, or the host has renamed them."""
    row = db.execute(select(users).where(users.c.id == user)).first()
    if row and row.banned:
        raise Refusal("forbidden", "This account has been banned.")
    if row is None or row.name_key is None:
        return None
    number = row.name.rpartition(" ")[2]
    is_same = row.name in (_spell(name, 1), number.isdecimal() and _spell(name, int(number)))
    return user_of(row) if is_same else None


def admit(db: Connection, user: str, name: str, now: float) -> User:
    """The host's names need not be unique, so a second Ada is "Ada 2"."""

    def is_free(name: str) -> bool:
        holder = db.scalar(select(users.c.id).where(users.c.name_key == fold(name)))
        return holder in (None, user) and fold(name) != fold(DELETED_NAME)

    name = next(filter(is_free, (_spell(name, number) for number in itertools.count(1))))
    row = {"name": name, "name_key": fold(name), "password_hash": _NO_PASSWORD}
    if db.execute(update(users).where(users.c.id == user).values(row)).rowcount:
        db.execute(insert(notices).values(user_id=user))
    else:
        db.execute(insert(users).values(id=user, bot=False, banned=False, created=now, **row))
    return User(user, name, guest=False)


def disown_matches(db: Connection, user: str) -> None:
    """The host may send a deleted user back under the same id, which must not name them again."""
    nobody = secrets.token_hex(8)
    row = db.execute(select(users).where(users.c.id == user)).one()
    db.execute(insert(users).values(row._asdict() | {"id": nobody}))
    is_theirs = matches.c.players.contains(to_json(user), autoescape=True)
    players = func.replace(matches.c.players, to_json(user), to_json(nobody))
    finished = select(results.c.match_id).where(results.c.user_id == user)
    for some in finished, select(rooms.c.match_id):
        db.execute(update(matches).where(matches.c.id.in_(some), is_theirs).values(players=players))


def as_disowned(db: Connection, result: Result) -> Result:
    """A running match's table still has the old id of a user who has disowned it."""
    if not any(seat.user and seat.user.startswith(HOSTED) for seat in result.players):
        return result
    query = select(matches.c.players).where(matches.c.id == match_key(result.match))
    stored = msgspec.json.decode(db.execute(query).scalar_one(), type=list[Seated])
    players = [replace(s, user=now.user) for s, now in zip(result.players, stored, strict=True)]
    return replace(result, players=players)


def unreported(db: Connection) -> list[str]:
    """In the order in which they ended."""
    waiting = matches.c.id.in_(select(schema.unreported.c.match_id))
    query = select(matches.c.id).where(waiting).order_by(matches.c.ended)
    return [match_id(match) for match in db.scalars(query)]


def reported(db: Connection, match: str) -> None:
    db.execute(delete(schema.unreported).where(schema.unreported.c.match_id == match_key(match)))


def _spell(name: str, number: int) -> str:
    suffix = f" {number}" if number > 1 else ""
    stem = tidy(name[: 8 * MAX_NAME])[: MAX_NAME - len(suffix)].strip()
    return (stem if fold(stem) else "Player") + suffix
