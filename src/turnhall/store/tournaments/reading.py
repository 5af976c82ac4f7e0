"""Load tournaments, list them, and find those that have something to do."""

from collections.abc import Sequence
from typing import TypeAlias

from msgspec.json import Decoder
from sqlalchemy import Connection, bindparam, func, select, tuple_

from turnhall.hall.table.writes import Scorecard
from turnhall.protocol.tournaments import Stage, TournamentListing
from turnhall.store.rows import user_of, users_by_id
from turnhall.store.schema import entrants, meetings, rooms, scorecards, tournaments, users
from turnhall.tournaments import views
from turnhall.tournaments.interface import Parked, Survey
from turnhall.tournaments.live import LiveTournament
from turnhall.tournaments.rows import Entrant, Header, Meeting, People

# When a tournament was created, and its id.
Age: TypeAlias = tuple[float, str]

# Few enough that counting them holds up no table.
_SCORECARDS_AT_ONCE = 250

_read_header, _read_scorecard = Decoder(Header).decode, Decoder(Scorecard).decode
_read_entrant, _read_meeting = Decoder(Entrant).decode, Decoder(Meeting).decode
# Made once, since they run every second.
_DUE = select(tournaments.c.id).where(tournaments.c.due_at <= bindparam("now"))
_SCORECARDS = (
    select(scorecards.c.scorecard)
    .where(select(1).where(tournaments.c.id == scorecards.c.tournament_id).exists())
    .limit(_SCORECARDS_AT_ONCE)
)
_PARKED = (
    select(tournaments.c.header, meetings.c.waits_for)
    .join_from(meetings, tournaments, tournaments.c.id == meetings.c.tournament_id)
    .where(meetings.c.waits_for.in_(select(rooms.c.id).where(rooms.c.parked.is_not(None))))
    .where(meetings.c.waits_for.is_not(None))
)
_ACCOUNT = users.c.id, users.c.name, users.c.password_hash, users.c.bot
_IS_GONE = (users.c.banned | users.c.name_key.is_(None)).label("is_gone")
_IS_UNFINISHED = tournaments.c.status != "over"


def survey(db: Connection, now: float) -> Survey:
    stuck = [(_read_header(header), table) for header, table in db.execute(_PARKED)]
    return Survey(
        list(db.scalars(_DUE, {"now": now})),
        list(map(_read_scorecard, db.scalars(_SCORECARDS).all())),
        [
            Parked(header.id, table, header.terms.settings.is_correspondence)
            for header, table in stuck
            if header.status == "running"
        ],
    )


def unfinished(db: Connection) -> list[Header]:
    headers = db.scalars(select(tournaments.c.header).where(_IS_UNFINISHED))
    return list(map(_read_header, headers))


def load(db: Connection, tournament: str) -> LiveTournament | None:
    header = db.scalar(select(tournaments.c.header).where(tournaments.c.id == tournament))
    if header is None:
        return None
    entered, met = (
        db.scalars(
            select(column).where(table.c.tournament_id == tournament).order_by(table.c.number)
        ).all()
        for table, column in ((entrants, entrants.c.entrant), (meetings, meetings.c.meeting))
    )
    return LiveTournament(
        _read_header(header),
        people(db, tournament),
        map(_read_entrant, entered),
        map(_read_meeting, met),
    )


def people(db: Connection, tournament: str) -> People:
    organiser = db.execute(
        select(tournaments.c.name.label("title"), *_ACCOUNT, _IS_GONE)
        .join_from(tournaments, users, users.c.id == tournaments.c.organiser)
        .where(tournaments.c.id == tournament)
    ).one()
    entered = db.execute(
        select(entrants.c.number, *_ACCOUNT, _IS_GONE)
        .join_from(entrants, users, users.c.id == entrants.c.user_id)
        .where(entrants.c.tournament_id == tournament)
    ).all()
    return People(
        organiser.title,
        user_of(organiser),
        {row.number: user_of(row) for row in entered},
        {row.id for row in (organiser, *entered) if row.is_gone},
    )


def listed(
    db: Connection,
    user: str | None,
    status: Stage | None = None,
    game: str | None = None,
    organiser: str | None = None,
    before: Age | None = None,
    limit: int | None = None,
) -> list[TournamentListing]:
    """Newest first: those that this user holds or has entered, or with no user the public ones."""
    age, column = (tournaments.c.created, tournaments.c.id), tournaments.c
    held = select(column.id).where(column.organiser == user).correlate(None)
    theirs = held.union(select(entrants.c.tournament_id).where(entrants.c.user_id == user))
    query = select(column.header, column.name, column.organiser)
    query = query.where(column.id.in_(theirs) if user else column.shelf.is_not(None))
    shelf = column.status if user else column.shelf
    for chosen, value in ((shelf, status), (column.game, game), (column.organiser, organiser)):
        if value is not None:
            query = query.where(chosen == value)
    if before is not None:
        query = query.where(tuple_(*age) < before)
    rows = db.execute(query.order_by(*(each.desc() for each in age)).limit(limit)).all()
    holders = users_by_id(db, {row.organiser for row in rows})
    return [views.listing(_read_header(header), name, holders[by]) for header, name, by in rows]


def count_held(db: Connection, user: str) -> Sequence[int]:
    """How many unfinished tournaments a user holds, and how many of those are public."""
    counts = select(func.count(), func.count(tournaments.c.shelf))
    return db.execute(counts.where(tournaments.c.organiser == user, _IS_UNFINISHED)).one()


def count_entered(db: Connection, user: str, but: str) -> int:
    """How many unfinished tournaments a user has entered, apart from one."""
    query = select(func.count()).join_from(
        entrants, tournaments, tournaments.c.id == entrants.c.tournament_id
    )
    theirs = query.where(entrants.c.user_id == user, tournaments.c.id != but)
    return db.scalar(theirs.where(_IS_UNFINISHED)) or 0
