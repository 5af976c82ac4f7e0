"""Check and log the ending of a table or a tournament. The hall or the director then does it."""

from sqlalchemy import Connection, exists, select, update

from turnhall.hall.table.room import Room
from turnhall.language import tr
from turnhall.protocol.refusal import Refusal
from turnhall.store import inbox
from turnhall.store.moderation import acts
from turnhall.store.moderation.acts import Act
from turnhall.store.schema import entrants, tournaments


def end_table(db: Connection, act: Act, room: Room) -> None:
    acts.authorise(db, act, room.named)
    game = room.settings.game
    acts.record(db, act, "end_table", table=room.id, game=game, match=room.match)
    for user in room.held:
        inbox.add(db, user, "table_ended", game=game, details={"reason": act.reason}, at=act.at)


def name_of_tournament(db: Connection, tournament: str) -> tuple[str, str | None, str]:
    """Its organiser, its name and its game."""
    row = db.execute(select(tournaments).where(tournaments.c.id == tournament)).first()
    if row is None:
        raise Refusal("not_found", tr("There is no such tournament."))
    return row.organiser, row.name, row.game


def end_tournament(db: Connection, act: Act, tournament: str) -> str:
    """Erase a tournament's name, and return its organiser."""
    acts.authorise(db, act)
    organiser, name, game = name_of_tournament(db, tournament)
    acts.authorise(db, act, [organiser])
    this = tournaments.c.id == tournament
    is_over = db.scalar(select(tournaments.c.status).where(this)) == "over"
    entry = entrants.c.tournament_id == tournament, entrants.c.user_id == act.moderator
    if not is_over and db.scalar(select(exists().where(*entry))):
        raise acts.own_case()
    if name or not is_over:
        db.execute(update(tournaments).where(this).values(name=None))
        acts.record(db, act, "end_tournament", organiser, tournament=tournament, old=name)
        inbox.add(
            db, organiser, "tournament_ended", game=game, details={"reason": act.reason}, at=act.at
        )
    return organiser
