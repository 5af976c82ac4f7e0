"""Store the site's Web Push key and browsers' subscriptions, and hand out each push to one node."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import astuple
from sqlalchemy import ColumnElement, Connection, case, delete, exists, select, update

from turnhall.protocol.limits import SUBSCRIPTIONS_PER_USER
from turnhall.protocol.notices import Notice
from turnhall.protocol.settings import DAY
from turnhall.store import bulk
from turnhall.store.inbox import announce
from turnhall.store.schema import inbox, push_key, push_subscriptions, tokens, users
from turnhall.store.users import inboxes
from turnhall.store.users.hosted import HOSTED

# A host application's sessions cannot be seen, so its users' subscriptions lapse unless renewed.
HOSTED_SECONDS = 30 * DAY
# A push that its node has not finished by then, as after a crash, is due again.
LEASE_SECONDS = 60

_columns = push_subscriptions.c


class Subscription(Struct, frozen=True):
    endpoint: str
    user_id: str
    token_id: str
    public_key: bytes
    secret: bytes
    language: str
    # The name under which the browser knows the site. Push services are given it as a contact.
    host: str
    renewed: float


def key(db: Connection) -> str | None:
    """The site's private key, in PEM form."""
    pem: str | None = db.scalar(select(push_key.c.pem))
    return pem


def offer_key(db: Connection, pem: str) -> str:
    """Make this the site's key, unless it has one. Returns the one that it has."""
    bulk.execute(db, "INSERT INTO push_key VALUES {rows} ON CONFLICT DO NOTHING", [(1, pem)])
    return str(key(db))


def subscriptions_of(db: Connection, user_ids: list[str], now: float) -> list[Subscription]:
    """These users' subscriptions whose sessions have not ended."""
    query = select(push_subscriptions).where(_columns.user_id.in_(user_ids), _is_current(now))
    return [Subscription(**row._asdict()) for row in db.execute(query.order_by(_columns.renewed))]


def subscribe(db: Connection, new: Subscription) -> None:
    """Store a subscription, in place of any with its endpoint and of its user's oldest."""
    names = Subscription.__struct_fields__
    renewal = ", ".join(f"{name} = excluded.{name}" for name in names)
    bulk.execute(
        db,
        f"""INSERT INTO push_subscriptions ({", ".join(names)}) VALUES {{rows}}
            ON CONFLICT (endpoint) DO UPDATE SET {renewal}""",
        [astuple(new)],
    )
    kept = subscriptions_of(db, [new.user_id], new.renewed)[-SUBSCRIPTIONS_PER_USER:]
    surplus = _columns.endpoint.not_in([each.endpoint for each in kept])
    db.execute(delete(push_subscriptions).where(_columns.user_id == new.user_id, surplus))


def unsubscribe(db: Connection, user: str, endpoint: str) -> None:
    theirs = _columns.user_id == user, _columns.endpoint == endpoint
    db.execute(delete(push_subscriptions).where(*theirs))


def prune(db: Connection, now: float) -> None:
    """Delete the subscriptions whose sessions have ended. They already get nothing."""
    db.execute(delete(push_subscriptions).where(~_is_current(now)))


def any_is_due(db: Connection, now: float) -> bool:
    return bool(db.scalar(select(exists().where(inbox.c.push_at <= now))))


def take_due(db: Connection, now: float) -> list[tuple[Notice, Subscription]]:
    """Take some of the pushes that are due. Those with a browser to go to need `finish`."""
    owners = inboxes.lock(db, inbox.c.push_at <= now)
    # For a notice that a command added, or whose announcement was lost between nodes.
    announce(db, owners.values())
    found: dict[str, list[Subscription]] = {}
    for each in subscriptions_of(db, list(owners.values()), now):
        found.setdefault(each.user_id, []).append(each)
    wanted = [number for number, user in owners.items() if user in found]
    again = case((inbox.c.id.in_(wanted), now + LEASE_SECONDS))
    db.execute(update(inbox).where(inbox.c.id.in_(owners)).values(push_at=again))
    notices = inboxes.by_id(db, wanted)
    return [(notice, each) for notice in notices for each in found[owners[notice.id]]]


def finish(db: Connection, notices: Sequence[int]) -> None:
    """Store that these notices need no more pushing."""
    while locked := inboxes.lock(db, inbox.c.id.in_(notices), inbox.c.push_at.is_not(None)):
        db.execute(update(inbox).where(inbox.c.id.in_(locked)).values(push_at=None))


def _is_current(now: float) -> ColumnElement[bool]:
    session = exists().where(tokens.c.user_id == _columns.user_id, tokens.c.id == _columns.token_id)
    is_recent = _columns.user_id.startswith(HOSTED) & (_columns.renewed > now - HOSTED_SECONDS)
    return session | (is_recent & ~exists().where(users.c.id == _columns.user_id, users.c.banned))
