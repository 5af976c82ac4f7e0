"""Make the replies about a tournament."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import asdict, replace

from turnhall.protocol.commands import Request
from turnhall.protocol.messages import tag_of
from turnhall.protocol.tournaments import (
    Bye,
    NextMatch,
    Pairing,
    Placing,
    Tournament,
    TournamentListing,
)
from turnhall.protocol.user import User
from turnhall.tournaments.entries import MOST_ENTRANTS, why_not_join
from turnhall.tournaments.live import LiveTournament
from turnhall.tournaments.rows import Header, Meeting
from turnhall.tournaments.scoring import ranking

PAGE = 1000
ALL_ENTRANTS = max(MOST_ENTRANTS.values())


class Selection(Request, kw_only=True):
    """Which standings and pairings are wanted."""

    offset: Annotated[int, Meta(ge=0)] = 0
    limit: Annotated[int, Meta(ge=0)] = PAGE
    pairings: Annotated[int, Meta(ge=0)] = PAGE
    before: Annotated[int, Meta(ge=0)] | None = None
    show: Literal["all", "playing", "page"] = "all"
    round: int | None = None
    user: str | None = None


def listing(header: Header, name: str | None, organiser: User) -> TournamentListing:
    terms, settings = header.terms, header.terms.settings
    return TournamentListing(
        id=header.id,
        name=name,
        organiser=organiser,
        system=terms.system,
        game=settings.game,
        options=settings.options,
        seats=settings.seats,
        rated=settings.rated,
        clock=settings.clock,
        public=settings.public,
        programs=terms.programs,
        weekly=terms.weekly,
        time_zone=terms.time_zone,
        duration=terms.duration,
        break_seconds=terms.break_seconds,
        status=header.status,
        cancelled=header.cancelled,
        round=header.round,
        rounds=header.rounds,
        entrants=header.entrants,
        created=header.created,
        starts_at=header.starts_at,
        next_round_at=header.next_round_at,
        ends_at=header.ends_at,
        ended=header.ended,
        next_week=header.next_week,
    )


def tournament(live: LiveTournament, asked: Selection, user: User | None, now: float) -> Tournament:
    order, users = list(ranking(live)), live.people.users
    page = order[asked.offset : asked.offset + asked.limit]
    most = min(asked.pairings, PAGE)
    found = list(islice(_newest_first(live, asked, page), most + 1))
    meetings = found[:most][::-1]
    named = {number for meeting in meetings for number in meeting.players}
    mine = live.numbers.get(user.id) if user else None
    is_in = mine is not None and live.is_in(mine)
    shown = Tournament(
        **asdict(listing(live.header, live.people.name, live.people.organiser)),
        standings=[_placing(live, n, rank) for rank, n in enumerate(page, asked.offset + 1)],
        pairings=[_pairing(live, each, each.table) for each in meetings if each.table],
        byes=[
            Bye(round=each.round, slot=each.slot, user=users[each.players[0]].id)
            for each in meetings
            if not each.table
        ],
        others=[users[number] for number in sorted(named.difference(page))],
        earlier=meetings[0].number if meetings and len(found) > most else None,
        playing=len(live.in_play) - len(live.unopened) if live.header.status == "running" else 0,
        you=_placing(live, mine, order.index(mine) + 1) if mine in ranking(live) else None,
        can_join=not (is_in or why_not_join(live, user, now)),
    )
    return replace(shown, tag=tag_of(shown), now=now)


def next_match(live: LiveTournament, user: str) -> NextMatch:
    shown = NextMatch(status=live.header.status)
    if number := live.numbers.get(user):
        status = live.entrants[number].status
        entry = "removed" if status == "barred" else status
        shown = replace(shown, entry=entry, table=_table_of(live, number))
    # The start is no news to an entrant until they are paired.
    return replace(shown, tag=tag_of((shown.status == "over", shown.entry, shown.table)))


def _newest_first(live: LiveTournament, asked: Selection, page: list[int]) -> Iterator[Meeting]:
    end = len(live.meetings) if asked.before is None else min(asked.before, len(live.meetings))
    numbers: Iterable[int] = range(end - 1, -1, -1)
    if asked.show == "playing" and live.header.status == "over":
        numbers = ()
    elif asked.user is not None:
        entrant = live.numbers.get(asked.user)
        numbers = live.tallies[entrant].meetings[::-1] if entrant else ()
    elif asked.show == "page":
        numbers = sorted({n for each in page for n in live.tallies[each].meetings}, reverse=True)
    elif asked.show == "playing":
        numbers = sorted((meeting.number for meeting in live.in_play.values()), reverse=True)
    for meeting in map(live.meetings.__getitem__, numbers):
        is_shown = meeting.number < end and (meeting.is_open or meeting.table is None)
        is_wanted = asked.round in (None, meeting.round)
        if is_shown and is_wanted and not (asked.show == "playing" and meeting.points):
            yield meeting


def _placing(live: LiveTournament, number: int, rank: int) -> Placing:
    tally, entrant = live.tallies[number], live.entrants[number]
    return Placing(
        rank=rank,
        user=live.people.users[number],
        points=round(tally.points, 6),
        tiebreak=ranking(live)[number],
        seed=live.seeds[number],
        rating=entrant.rating,
        played=tally.played,
        wins=tally.wins,
        byes=tally.byes,
        streak=tally.streak,
        status=entrant.status,
        table=_table_of(live, number),
    )


def _table_of(live: LiveTournament, number: int) -> str | None:
    meeting = live.tallies[number].playing
    return meeting.table if meeting and meeting.is_open and live.header.status != "over" else None


def _pairing(live: LiveTournament, meeting: Meeting, table: str) -> Pairing:
    users = live.people.users
    return Pairing(
        number=meeting.number,
        round=meeting.round,
        slot=meeting.slot,
        table=table,
        users=[users[number].id for number in meeting.players],
        match=meeting.match,
        places=list(meeting.places or ()) if meeting.points else None,
        points=[round(points, 6) for points in meeting.points] if meeting.points else None,
        absent=[users[number].id for number in meeting.absent],
        through=[users[number].id for number in meeting.through],
    )
