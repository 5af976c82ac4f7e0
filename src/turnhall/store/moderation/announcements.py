"""What is announced to the whole site. There is one announcement at a time."""

from sqlalchemy import Connection, delete, insert, select

from turnhall.protocol.moderation import Announcement
from turnhall.store.moderation import acts
from turnhall.store.moderation.acts import Act
from turnhall.store.schema import announcements

_NEWEST = select(announcements).order_by(announcements.c.at.desc()).limit(1)


def current(db: Connection) -> Announcement | None:
    row = db.execute(_NEWEST).first()
    return Announcement(*row) if row else None


def post(db: Connection, act: Act, text: str) -> None:
    """Replace the announcement. The same text again changes nothing, so it stays dismissed."""
    acts.authorise(db, act)
    if (old := current(db)) is None or old.text != text:
        db.execute(delete(announcements))
        db.execute(insert(announcements).values(id=act.id, text=text, at=act.at))
        acts.record(db, act, "announce", text=text)


def withdraw(db: Connection, act: Act) -> None:
    acts.authorise(db, act)
    if db.execute(delete(announcements)).rowcount:
        acts.record(db, act, "withdraw_announcement")
