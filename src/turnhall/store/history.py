"""Finished matches. A running one is never read here, since its seed and log are secret."""

import logging
from collections.abc import Sequence
from typing import Any

import msgspec
from sqlalchemy import Connection, Row, select

from turnhall.hall.ledger import Seated
from turnhall.hall.records import Archived, Played, Summary
from turnhall.hall.settings import Settings
from turnhall.rules.outcome import Outcome
from turnhall.store.rows import is_match_id, match_id, match_key, read_log, users_by_id
from turnhall.store.schema import matches, results

log = logging.getLogger(__name__)


def history(
    db: Connection, user: str, game: str | None, before: int | None, limit: int
) -> tuple[list[Summary], int | None]:
    """A user's matches, newest first, and the `before` for those that follow, if any do."""
    query = (
        select(results.c.id.label("place_in_line"), matches)
        .join_from(results, matches, matches.c.id == results.c.match_id)
        .where(results.c.user_id == user)
        .order_by(results.c.id.desc())
        .limit(limit + 1)
    )
    if game is not None:
        query = query.where(results.c.game == game)
    if before is not None:
        query = query.where(results.c.id < before)
    rows = db.execute(query).all()
    more = rows[limit - 1].place_in_line if len(rows) > limit else None
    return _summaries(db, rows[:limit]), more


def archived(db: Connection, match: str) -> Archived | None:
    match = match.strip().lower()
    if not is_match_id(match):
        return None
    query = select(matches).where(matches.c.id == match_key(match), matches.c.ended.is_not(None))
    row = db.execute(query).first()
    if row is None or not (summaries := _summaries(db, [row])):
        return None
    return Archived(summaries[0], row.open_record, row.seed, row.digest, read_log(db, row.id))


def _is_whole(row: Row[*tuple[Any, ...]]) -> bool:
    """One damaged match must not take a page of others with it."""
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


def _summaries(db: Connection, rows: Sequence[Row[*tuple[Any, ...]]]) -> list[Summary]:
    rows = list(filter(_is_whole, rows))
    lineups = [msgspec.json.decode(row.players, type=list[Seated]) for row in rows]
    people = users_by_id(db, {seat.user for lineup in lineups for seat in lineup if seat.user})
    summaries = []
    for row, lineup in zip(rows, lineups, strict=True):
        settings = msgspec.json.decode(row.settings, type=Settings)
        players = [
            Played(seat, people.get(s.user or ""), s.bot, s.colour, s.rating, s.rating_change)
            for seat, s in enumerate(lineup)
        ]
        summaries.append(
            Summary(
                id=match_id(row.id),
                game=settings.game,
                revision=row.revision,
                options=settings.options,
                seats=settings.seats,
                rated=any(player.rating is not None for player in players),
                clock=settings.clock,
                started=round(row.started, 3),
                ended=round(row.ended, 3),
                players=players,
                outcome=msgspec.json.decode(row.outcome, type=Outcome),
            )
        )
    return summaries
