"""Store reports, and give each moderator those that they may see."""

from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, Row, exists, insert, select, tuple_, update

from turnhall.language import tr
from turnhall.protocol.moderation import AbuseReport, Evidence
from turnhall.protocol.refusal import Refusal
from turnhall.store import inbox, schema
from turnhall.store.moderation import acts
from turnhall.store.moderation.acts import Act
from turnhall.store.play import directory
from turnhall.store.rows import to_json, users_by_id
from turnhall.store.schema import matches, moderators, reports, stays
from turnhall.store.users.players import lock_users

_IS_ABOUT_MODERATOR = reports.c.user_id.in_(select(moderators.c.user_id))


class NewReport(Struct, frozen=True):
    id: str
    created: float
    user: str
    reporter: str
    # What is reported. A reporter's second report of the same is dropped.
    about: str
    comment: str
    evidence: Evidence


def is_repeat(db: Connection, new: NewReport) -> bool:
    same = exists().where(reports.c.reporter == new.reporter, reports.c.about == new.about)
    return bool(db.scalar(select(same)))


def add(db: Connection, new: NewReport) -> None:
    """Store a report, and tell the moderators who may see it and have no such notice unread."""
    if len(lock_users(db, [new.reporter, new.user])) < 2:
        raise Refusal("not_found", tr("There is no such user."))
    if is_repeat(db, new):
        return
    row = {"id": new.id, "created": new.created, "user_id": new.user, "reporter": new.reporter}
    row |= {"about": new.about, "comment": new.comment, "room_id": new.evidence.table}
    db.execute(insert(reports).values(evidence=to_json(new.evidence), status="open", **row))
    notice = schema.inbox.c
    knows = exists().where(
        notice.user_id == moderators.c.user_id, ~notice.read, notice.kind == "report_waiting"
    )
    for moderator in db.scalars(select(moderators.c.user_id).where(~knows)).all():
        if moderator != new.reporter and _find(db, moderator, new.id):
            inbox.add(db, moderator, "report_waiting", at=new.created)


def listed(
    db: Connection,
    moderator: str | None,
    is_open: bool,
    user: str | None,
    before: tuple[float, str] | None,
    count: int,
) -> list[AbuseReport]:
    """The open or the closed reports, newest first. The operator sees every one."""
    query = select(reports).where(
        reports.c.status.in_(["open"] if is_open else ["upheld", "dismissed"])
    )
    if moderator:
        query = query.where(_is_visible(db, moderator))
    if user:
        query = query.where(reports.c.user_id == user)
    if before:
        query = query.where(tuple_(reports.c.created, reports.c.id) < before)
    newest = query.order_by(reports.c.created.desc(), reports.c.id.desc()).limit(count)
    return _reports(db, db.execute(newest).all())


def close(db: Connection, act: Act, report: str, is_upheld: bool) -> None:
    """Close a report, and tell its reporter. A second time changes nothing."""
    acts.authorise(db, act)
    if (row := _find(db, act.moderator or "", report)) is None:
        raise Refusal("not_found", tr("There is no such report."))
    if row.reporter == act.moderator:
        raise acts.own_case()
    still_open = update(reports).where(reports.c.id == report, reports.c.status == "open")
    status = "upheld" if is_upheld else "dismissed"
    if db.execute(still_open.values(status=status, closed=act.at)).rowcount:
        acts.record(db, act, "uphold" if is_upheld else "dismiss", row.user_id, report=report)
        if row.reporter:
            inbox.add(db, row.reporter, "report_closed", details={"upheld": is_upheld}, at=act.at)


def _find(db: Connection, moderator: str, report: str) -> Row[*tuple[Any, ...]] | None:
    query = select(reports).where(reports.c.id == report, _is_visible(db, moderator))
    return db.execute(query).first()


def _is_visible(db: Connection, moderator: str) -> ColumnElement[bool]:
    """No moderator sees a report of a moderator, or of chat in a running match of their own.

    Even to know that there is one could tell them who shares a secret channel.
    """
    named = directory.tables_naming(db, moderator)
    tables = [room.id for room in named if room.in_match and room.seats_of(moderator)]
    # Someone who has dropped out of a match may drop in again.
    visited = select(matches.c.room_id).join_from(stays, matches, matches.c.id == stays.c.match_id)
    tables += db.scalars(visited.where(stays.c.user_id == moderator, matches.c.ended.is_(None)))
    return ~_IS_ABOUT_MODERATOR & (reports.c.room_id.is_(None) | reports.c.room_id.not_in(tables))


def _reports(db: Connection, rows: Sequence[Row[*tuple[Any, ...]]]) -> list[AbuseReport]:
    people = users_by_id(db, {who for row in rows for who in (row.user_id, row.reporter) if who})
    return [
        AbuseReport(
            row.id,
            row.created,
            row.status,
            people[row.user_id],
            people.get(row.reporter),
            row.comment,
            msgspec.json.decode(row.evidence, type=Evidence),
        )
        for row in rows
    ]
