"""What moderation keeps about a user: its export, a guest's login, deletion and old age."""

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection, delete, select, update

from turnhall.protocol.moderation import Evidence, LoggedAct, ReportStatus, Sanction
from turnhall.protocol.settings import DAY
from turnhall.store.moderation import people
from turnhall.store.moderation.acts import newest
from turnhall.store.play.abandonments import COUNTED_SECONDS, recent
from turnhall.store.schema import abandonments, acts, moderators, reports, sanctions
from turnhall.store.users import changes, restricted
from turnhall.store.users.hosted import HOSTED

CLOSED_REPORT_SECONDS = 90 * DAY
# For the log, and for a report that nobody closes.
KEPT_SECONDS = 365 * DAY


class OwnReport(Struct):
    created: float
    kind: str
    name: str
    comment: str
    status: ReportStatus


class Conduct(Struct):
    """A user's own part. It names no moderator, and tells of nobody's report of them."""

    moderator: bool
    sanctions: list[Sanction]
    acts: list[LoggedAct]
    reports: list[OwnReport]
    abandoned: list[float]


def export(db: Connection, user: str, now: float) -> Conduct:
    status, made = people.find(db, user), []
    for row in db.execute(select(reports).where(reports.c.reporter == user)):
        evidence = msgspec.json.decode(row.evidence, type=Evidence)
        # A study's readers are not told whose it is.
        name = evidence.title or "" if evidence.study else evidence.name
        made.append(OwnReport(row.created, evidence.kind, name, row.comment, row.status))
    done = [
        replace(act, moderator=None)
        for act in newest(db, user, None, None)
        if act.kind not in ("uphold", "dismiss")
    ]
    return Conduct(status.moderator, status.sanctions, done, made, recent(db, user, now))


def hand_over(db: Connection, guest: str, heir: str) -> None:
    """Give the heir a guest's record, so that logging in sheds no silence and no wait."""
    silences = restricted.under(db, "silence", [guest, heir])
    if guest in silences:
        if heir in silences:
            shorter = min(silences, key=lambda user: silences[user].until or 0)
            theirs = sanctions.c.user_id == shorter, sanctions.c.kind == "silence"
            db.execute(delete(sanctions).where(*theirs))
        changes.record(db, heir)
    both = select(abandonments.c.match_id).where(abandonments.c.user_id == heir).correlate(None)
    twice = abandonments.c.user_id == guest, abandonments.c.match_id.in_(both)
    db.execute(delete(abandonments).where(*twice))
    for table in (sanctions, abandonments, reports, acts):
        db.execute(update(table).where(table.c.user_id == guest).values(user_id=heir))
    db.execute(update(reports).where(reports.c.reporter == guest).values(reporter=heir))


def erase(db: Connection, user: str) -> None:
    """Forget a deleted user. Reports of them and the log stay, for as long as any do."""
    # A host's user comes back under the same id, and must still be silenced.
    for table in (
        (moderators,) if user.startswith(HOSTED) else (moderators, sanctions, abandonments)
    ):
        db.execute(delete(table).where(table.c.user_id == user))
    db.execute(update(reports).where(reports.c.reporter == user).values(reporter=None))


def prune(db: Connection, now: float) -> None:
    is_long_closed = reports.c.closed < now - CLOSED_REPORT_SECONDS
    db.execute(delete(reports).where(is_long_closed | (reports.c.created < now - KEPT_SECONDS)))
    db.execute(delete(acts).where(acts.c.at < now - KEPT_SECONDS))
    db.execute(delete(abandonments).where(abandonments.c.at < now - COUNTED_SECONDS))
