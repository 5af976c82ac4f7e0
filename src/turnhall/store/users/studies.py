"""The studies that users have saved. A change first locks its user, so that limits hold."""

from typing import Any

from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, delete, func, insert, select, update

from turnhall.protocol.limits import STUDIES_PER_GUEST, STUDIES_PER_USER, STUDY_BYTES_PER_USER
from turnhall.protocol.refusal import Refusal
from turnhall.store.schema import studies, users
from turnhall.store.users.players import lock_users


class StudyInfo(Struct):
    id: str
    name: str
    game: str
    shared: bool
    version: int
    changed: float


_INFO = [studies.c[name] for name in StudyInfo.__struct_fields__]
_NEWEST_FIRST = studies.c.changed.desc(), studies.c.id


def listed(db: Connection, user: str) -> list[StudyInfo]:
    query = select(*_INFO).where(studies.c.user_id == user).order_by(*_NEWEST_FIRST)
    return [StudyInfo(*row) for row in db.execute(query)]


def whole(db: Connection, user: str) -> list[tuple[StudyInfo, str]]:
    """Each of a user's studies, with its content."""
    query = select(studies.c.content, *_INFO).where(studies.c.user_id == user)
    return [
        (StudyInfo(*row[1:]), row.content) for row in db.execute(query.order_by(*_NEWEST_FIRST))
    ]


def find(db: Connection, study: str, reader: str | None) -> tuple[StudyInfo, str, str]:
    """A study that this user may read, its content, and its owner's id."""
    query = select(studies.c.content, studies.c.user_id, users.c.banned, *_INFO)
    joined = query.join_from(studies, users, users.c.id == studies.c.user_id)
    row = db.execute(joined.where(studies.c.id == study)).first()
    if row is None or row.banned or not (row.shared or row.user_id == reader):
        raise _missing()
    return StudyInfo(*row[3:]), row.content, row.user_id


def add(db: Connection, user: str, info: StudyInfo, content: bytes) -> None:
    most = STUDIES_PER_GUEST if _lock(db, user) else STUDIES_PER_USER
    if (db.scalar(select(func.count()).where(studies.c.user_id == user)) or 0) >= most:
        raise Refusal("forbidden", f"You can save up to {most} studies. Delete one first.")
    _check_room(db, user, len(content))
    values = {name: getattr(info, name) for name in StudyInfo.__struct_fields__}
    db.execute(insert(studies).values(user_id=user, **values, **_columns(content)))


def replace(
    db: Connection, user: str, study: str, version: int, game: str, content: bytes, now: float
) -> StudyInfo:
    """Store new content, unless the study has changed since this version of it."""
    _lock(db, user)
    row = db.execute(select(studies.c.version, studies.c.size).where(_own(user, study))).first()
    if row is None:
        raise _missing()
    if row.version != version:
        raise Refusal("stale_version", "This study has been changed elsewhere since you opened it.")
    _check_room(db, user, len(content) - row.size)
    values = {"game": game, "version": version + 1, "changed": now, **_columns(content)}
    return change(db, user, study, values)


def change(db: Connection, user: str, study: str, values: dict[str, Any]) -> StudyInfo:
    if values:
        db.execute(update(studies).where(_own(user, study)).values(values))
    if (row := db.execute(select(*_INFO).where(_own(user, study))).first()) is None:
        raise _missing()
    return StudyInfo(*row)


def remove(db: Connection, user: str, study: str) -> None:
    if not db.execute(delete(studies).where(_own(user, study))).rowcount:
        raise _missing()


def hand_over(db: Connection, guest: str, heir: str) -> None:
    """Give the heir all of a guest's studies, even past the limits."""
    db.execute(update(studies).where(studies.c.user_id == guest).values(user_id=heir))


def erase(db: Connection, user: str) -> None:
    db.execute(delete(studies).where(studies.c.user_id == user))


def _lock(db: Connection, user: str) -> bool:
    """Lock a user who still exists, and say whether they are a guest."""
    row = lock_users(db, [user]).get(user)
    if row is None or row.name_key is None:
        raise Refusal("unauthorized", "This account has just been deleted.")
    return row.password_hash is None


def _check_room(db: Connection, user: str, more: int) -> None:
    used = db.scalar(select(func.sum(studies.c.size)).where(studies.c.user_id == user)) or 0
    if more > 0 and used + more > STUDY_BYTES_PER_USER:
        most = STUDY_BYTES_PER_USER >> 20
        raise Refusal("forbidden", f"Your studies can take up to {most} MB. Delete one first.")


def _columns(content: bytes) -> dict[str, Any]:
    return {"size": len(content), "content": content.decode()}


def _own(user: str, study: str) -> ColumnElement[bool]:
    return (studies.c.id == study) & (studies.c.user_id == user)


def _missing() -> Refusal:
    return Refusal("not_found", "There is no such study, or it is private.")
