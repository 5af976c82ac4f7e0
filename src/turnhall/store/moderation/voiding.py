"""Void a cheat's rated results: they give up what they gained, and others get back what they lost.

Each match is a transaction of its own, so that moves do not wait behind a long history. It locks
the same rows as the end of a match does, and `results.refund` says whose points have been moved.
"""

import msgspec
from sqlalchemy import Connection, select, update

from turnhall.hall.table.writes import Seated
from turnhall.protocol.replies import MatchSummary
from turnhall.rules.outcome import Outcome
from turnhall.store import inbox
from turnhall.store.database import Database
from turnhall.store.moderation import acts
from turnhall.store.moderation.acts import Act
from turnhall.store.rows import match_id, match_key, to_json
from turnhall.store.schema import matches, ratings, results, users

# By user, the points to add to their rating.
Refunds = dict[str, int]


async def void(database: Database, act: Act, cheat: str, game: str | None) -> int:
    """Void the cheat's results in one game, or in all. Returns how many matches that changed."""
    await database.write_at_once(acts.authorise, act, [cheat])
    count = 0
    for match, refunds in (await database.read(_tainted, cheat, game)).items():
        # The moderator's own are left for another.
        if act.moderator not in refunds:
            count += await database.write_at_once(_void, act, cheat, match, refunds, count)
    if count:
        await database.write_at_once(_tell_cheat, act, cheat)
    return count


def is_void(db: Connection, match: MatchSummary) -> bool:
    """Whether a finished match has been voided, for any of its players."""
    players = [player.user.id for player in match.players if player.user]
    query = select(results.c.id).where(
        results.c.user_id.in_(players),
        results.c.game == match.game,
        # Few results have no verdict, so the index leads straight to it.
        results.c.verdict.is_(None),
        results.c.match_id == match_key(match.id),
        results.c.refund.is_not(None),
    )
    return db.execute(query.limit(1)).first() is not None


def _tainted(db: Connection, cheat: str, game: str | None) -> dict[int, Refunds]:
    """By match, the points that the cheat's play has moved, and that have yet to be put back."""
    query = select(matches.c.id, matches.c.players, matches.c.outcome, matches.c.settings)
    if db.scalar(select(users.c.name_key).where(users.c.id == cheat)):
        own = select(results.c.match_id).where(results.c.user_id == cheat)
        query = query.where(matches.c.id.in_(own.where(results.c.rating.is_not(None))))
    else:
        # A deleted account has no history, and its victims still have theirs.
        query = query.where(matches.c.players.contains(to_json(cheat), autoescape=True))
    tainted = {}
    for row in db.execute(query.where(matches.c.ended.is_not(None)).order_by(matches.c.ended)):
        try:
            players = msgspec.json.decode(row.players, type=list[Seated])
            places = msgspec.json.decode(row.outcome, type=Outcome).places
            is_wanted = game in (None, msgspec.json.decode(row.settings)["game"])
        except msgspec.DecodeError:
            continue
        if is_wanted and (refunds := refunds_for(cheat, players, places)):
            tainted[row.id] = refunds
    return tainted


def refunds_for(cheat: str, players: list[Seated], places: list[int]) -> Refunds:
    """Nobody loses what they won fairly, and the cheat's own losses stand."""
    rated = {
        player.user: (player.rating_change, place)
        for player, place in zip(players, places, strict=False)
        if player.user and player.rating_change is not None
    }
    if cheat not in rated:
        return {}
    gain, own_place = rated.pop(cheat)
    refunds = {
        user: -change
        for user, (change, place) in rated.items()
        if change <= 0 and (place > own_place or (place == own_place and gain > 0))
    }
    return refunds | {cheat: -max(gain, 0)} if refunds or gain > 0 else {}


def _void(db: Connection, act: Act, cheat: str, match: int, refunds: Refunds, done: int) -> bool:
    """Put one match's points back, and return whether any were still to be."""
    acts.authorise(db, act, [cheat], refunds)
    owed = results.c.user_id.in_(refunds), results.c.match_id == match, results.c.refund.is_(None)
    rows = db.execute(select(results).where(*owed)).all()
    for row in rows:
        points = refunds[row.user_id]
        voided = {"refund": points, "rating": None, "place": None, "verdict": None}
        db.execute(update(results).where(results.c.id == row.id).values(voided))
        later = results.c.user_id == row.user_id, results.c.game == row.game, results.c.id > row.id
        db.execute(update(results).where(*later).values(rating=results.c.rating + points))
        db.execute(
            update(ratings)
            .where(ratings.c.user_id == row.user_id, ratings.c.game == row.game)
            .values(skill=ratings.c.skill + points, matches=ratings.c.matches - 1)
        )
        if row.user_id != cheat and points:
            inbox.add(
                db,
                row.user_id,
                "refunded",
                match=match_id(match),
                game=row.game,
                details={"points": points},
                at=act.at,
            )
    if rows:
        acts.record(db, act, "void", cheat, matches=done + 1)
    return bool(rows)


def _tell_cheat(db: Connection, act: Act, cheat: str) -> None:
    inbox.add(db, cheat, "voided", details={"reason": act.reason}, at=act.at)
