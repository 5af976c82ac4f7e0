"""Take mail that is due. Any node may, and only one gets each mail."""

from collections.abc import Sequence

from msgspec import Struct
from sqlalchemy import Connection, select, update

from turnhall.store.play.low_clocks import LowClock, low_clocks_at
from turnhall.store.schema import emails, mails, users
from turnhall.store.users.mails import Kind

# Longer than any sending takes. After it, a mail whose node has died is tried again.
LEASE_SECONDS = 300


class Mail(Struct, frozen=True):
    """What one mail has to say."""

    id: str
    kind: Kind
    address: str
    language: str
    name: str
    tries: int
    # How long its link lasts.
    seconds: float
    # For `confirm`: the name of another account that has the address.
    holder: str | None = None
    clock: LowClock | None = None


def due(db: Connection, now: float, most: int) -> list[str]:
    """The ids of mails to send. Reminders go last, since nobody is waiting for them."""
    query = select(mails.c.id).where(mails.c.send_at <= now)
    return list(db.scalars(query.order_by(mails.c.kind == "reminder", mails.c.send_at).limit(most)))


def take(db: Connection, id: str, link: bytes, now: float, hall_time: float) -> Mail | None:
    """Take a mail, and store the hash of its link. None if it is taken, or no longer wanted."""
    this = update(mails).where(mails.c.id == id)
    leased = {"send_at": now + LEASE_SECONDS, "tries": mails.c.tries + 1}
    if not db.execute(this.where(mails.c.send_at <= now).values(leased)).rowcount:
        return None
    mail = _read(db, id, now, hall_time)
    if mail is None:
        finish(db, [(id, None)])
    elif mail.kind != "changed" and mail.holder is None:
        db.execute(this.values(link=link, address=mail.address))
    return mail


def finish(db: Connection, tried: Sequence[tuple[str, float | None]]) -> None:
    """Store when to try each of these mails again. None means never."""
    for mail, again in tried:
        still_wanted = mails.c.id == mail, mails.c.send_at.is_not(None)
        db.execute(update(mails).where(*still_wanted).values(send_at=again))


def _read(db: Connection, id: str, now: float, hall_time: float) -> Mail | None:
    wanted = mails.c.id == id, mails.c.expires > now, users.c.id == mails.c.user_id
    row = db.execute(select(mails, users.c.name).where(*wanted, ~users.c.banned)).first()
    if row is None:
        return None
    address, language, holder, clock = row.address, row.language, None, None
    if row.kind == "confirm":
        has_it = emails.c.address_key == address.lower(), emails.c.user_id == users.c.id
        holder = db.scalar(select(users.c.name).where(*has_it, users.c.id != row.user_id))
    elif row.kind == "reminder":
        theirs = select(emails).where(emails.c.user_id == row.user_id, emails.c.reminders)
        low, _ = low_clocks_at(db, [row.room_id], hall_time)
        clock = next((each for each in low if each.user == row.user_id), None)
        if clock is None or (email := db.execute(theirs).first()) is None:
            return None
        address, language = email.address, email.language
    seconds = row.expires - row.created
    return Mail(id, row.kind, address, language, row.name, row.tries, seconds, holder, clock)
