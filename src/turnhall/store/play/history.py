"""Finished matches. A running one is never read here, since its seed and log are secret."""

import logging
from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec import UNSET
from msgspec.structs import asdict, replace
from sqlalchemy import ColumnElement, Connection, Row, Select, exists, or_, select

from turnhall.hall.table.writes import Opening, Seated
from turnhall.protocol.replies import MatchPlayer, MatchSummary, PastMatch
from turnhall.protocol.settings import Settings
from turnhall.records.record import Archived
from turnhall.rules.outcome import Outcome
from turnhall.store import schema, stays
from turnhall.store.play.runs import whole_log
from turnhall.store.rows import (
    is_match_id,
    match_id,
    match_key,
    read_opening,
    to_json,
    users_by_id,
)
from turnhall.store.schema import entries, matches, results

# A long match may have had thousands of visitors.
_LISTED_STAYS = 30
_RECENT_RESULTS = 500

log = logging.getLogger(__name__)


def history(
    db: Connection, user: str, viewer: str | None, game: str | None, before: int | None, limit: int
) -> tuple[list[PastMatch], int | None]:
    """A user's matches, newest first, and the `before` for those that follow, if any do.

    A private match that is not rated is listed only for a `viewer` who played in it.
    """
    query = _newest_first(user, before).add_columns(matches, results.c.refund).limit(limit + 1)
    query = query.join_from(results, matches, matches.c.id == results.c.match_id)
    if game is not None:
        query = query.where(results.c.game == game)
    if viewer != user:
        query = query.where(_may_be_listed(viewer)).add_columns(_has_sat(viewer).label("has_sat"))
    rows: list[Row[*tuple[Any, ...]]] = []
    found = db.execute(query).all()
    while True:
        rows += [row for row in found if viewer == user or _is_listed(row, viewer)]
        if len(rows) > limit or len(found) <= limit:
            break
        found = db.execute(query.where(results.c.id < found[-1].number)).all()
    voided = {match_id(row.id) for row in rows if row.refund is not None}
    summaries = [
        PastMatch(**asdict(summary), voided=summary.id in voided or UNSET)
        for summary in _summaries(db, rows[:limit], _LISTED_STAYS)
    ]
    return summaries, rows[limit - 1].number if len(rows) > limit else None


def finished_by(
    db: Connection, user: str, before: int | None, limit: int
) -> list[tuple[int, str, bool]]:
    """A user's matches, newest first: the `before` for the next, the id, and whether it is void."""
    query = _newest_first(user, before).add_columns(results.c.match_id, results.c.refund)
    rows = db.execute(query.limit(limit))
    return [(number, match_id(key), refund is not None) for number, key, refund in rows]


def recent_public(db: Connection, game: str) -> list[MatchSummary]:
    """A game's newest few public matches, of those that the site has finished lately."""
    lately = select(results).order_by(results.c.id.desc()).limit(_RECENT_RESULTS).subquery()
    query = select(matches).where(
        matches.c.id.in_(select(lately.c.match_id).where(lately.c.game == game)),
        matches.c.settings.contains('"public":true'),
    )
    rows = filter(_is_whole, db.execute(query.order_by(matches.c.ended.desc()).limit(10)))
    public = [row for row in rows if msgspec.json.decode(row.settings, type=Settings).public]
    return _summaries(db, public, _LISTED_STAYS)


def archived(db: Connection, match: str) -> Archived | None:
    """A finished match with its whole log."""
    found = finished(db, match)
    return found and replace(found, log=list(whole_log(db, found.summary.id)))


def opening_of(db: Connection, match: str) -> Opening:
    return read_opening(db.execute(select(matches).where(matches.c.id == match_key(match))).one())


def game_of(db: Connection, match: str) -> str | None:
    """The name of a match's game, whether or not the match has ended."""
    if not is_match_id(match):
        return None
    row = db.execute(select(matches).where(matches.c.id == match_key(match))).first()
    return None if row is None else read_opening(row).settings.game


def without_replays(db: Connection, after: int) -> tuple[list[str], int | None]:
    """The next finished matches of 0.1.0 that have no stored replay, and the `after` for more."""
    keys = select(entries.c.match_id).where(entries.c.match_id > after).distinct()
    some = db.scalars(keys.order_by(entries.c.match_id).limit(200)).all()
    ended = select(matches.c.id).where(matches.c.id.in_(some), matches.c.ended.is_not(None))
    return [match_id(key) for key in db.scalars(ended)], some[-1] if some else None


def finished(db: Connection, match: str) -> Archived | None:
    """A finished match without its log."""
    match = match.strip().lower()
    if not is_match_id(match):
        return None
    query = select(matches).where(matches.c.id == match_key(match), matches.c.ended.is_not(None))
    row = db.execute(query).first()
    if row is None or not (summaries := _summaries(db, [row], None)):
        return None
    return Archived(summaries[0], row.open_record, row.seed, row.digest)


def _is_whole(row: Row[*tuple[Any, ...]]) -> bool:
    """Whether a match's row can be decoded. One damaged match must not break a page of others."""
    try:
        for text, kind in (
            (row.players, list[Seated]),
            (row.settings, Settings),
            (row.outcome, Outcome),
        ):
            msgspec.json.decode(text, type=kind)
    except (msgspec.DecodeError, ValueError, TypeError) as error:
        log.warning("Match %s is damaged, and is left out: %s", match_id(row.id), error)
        return False
    return True


def _newest_first(user: str, before: int | None) -> Select[int]:
    query = select(results.c.id.label("number")).where(results.c.user_id == user)
    if before is not None:
        query = query.where(results.c.id < before)
    return query.order_by(results.c.id.desc())


def _is_listed(row: Row[*tuple[Any, ...]], viewer: str | None) -> bool:
    if not _is_whole(row):
        return False
    settings = msgspec.json.decode(row.settings, type=Settings)
    players = {seat.user for seat in msgspec.json.decode(row.players, type=list[Seated])}
    has_played = viewer is not None and (viewer in players or bool(row.has_sat))
    return settings.public or settings.rated or has_played


def _has_sat(viewer: str | None) -> ColumnElement[bool]:
    stay = schema.stays.c
    return exists().where(stay.match_id == matches.c.id, stay.user_id == (viewer or ""))


def _may_be_listed(viewer: str | None) -> ColumnElement[bool]:
    """An SQL condition that skips most of the matches that `_is_listed` refuses.

    It only searches text, so a game's options can let a match through.
    """
    signs = [matches.c.settings.contains(f'"{flag}":true') for flag in ("public", "rated")]
    if viewer is not None:
        signs.append(matches.c.players.contains(to_json(viewer), autoescape=True))
        signs.append(_has_sat(viewer))
    return or_(*signs)


def _summaries(
    db: Connection, rows: Sequence[Row[*tuple[Any, ...]]], most_stays: int | None
) -> list[MatchSummary]:
    rows = list(filter(_is_whole, rows))
    lineups = [msgspec.json.decode(row.players, type=list[Seated]) for row in rows]
    people = users_by_id(db, {seat.user for lineup in lineups for seat in lineup if seat.user})
    summaries = []
    for row, lineup in zip(rows, lineups, strict=True):
        settings = msgspec.json.decode(row.settings, type=Settings)
        players = [
            MatchPlayer(seat, people.get(s.user or ""), s.bot, s.colour, s.rating, s.rating_change)
            for seat, s in enumerate(lineup)
        ]
        summaries.append(
            MatchSummary(
                id=match_id(row.id),
                game=settings.game,
                revision=row.revision,
                options=settings.options,
                seats=settings.seats,
                rated=settings.rated,
                clock=settings.clock,
                started=round(row.started, 3),
                ended=round(row.ended, 3),
                players=players,
                outcome=msgspec.json.decode(row.outcome, type=Outcome),
                stays=stays.of_match(db, row.id, most_stays) if settings.fewest_players else UNSET,
            )
        )
    return summaries
