"""Move a tournament on: start it, open its tables, count their results and end it."""

from collections.abc import Sequence
from itertools import islice

from msgspec.structs import replace

from turnhall.hall.table.room import Chair, Room
from turnhall.hall.table.writes import Notify, Scorecard
from turnhall.language import tr, trn
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.settings import DAY
from turnhall.tournaments import rounds, scoring
from turnhall.tournaments.entries import check_organiser, take_out
from turnhall.tournaments.live import LiveTournament
from turnhall.tournaments.rows import Header, Meeting
from turnhall.tournaments.systems.field import Group
from turnhall.tournaments.terms import a_week_on

# One transaction opens or tells no more than these, since other tables' moves wait behind it.
TABLES_AT_ONCE = 8
_TOLD_AT_ONCE = 25
# How long a tournament with no time to start waits for its organiser.
_UNSTARTED_SECONDS = 30 * DAY
# A weekly tournament stops after this many in a row with too few entrants.
_MOST_EMPTY_WEEKS = 4


def start(organiser: str, live: LiveTournament, now: float) -> None:
    """Start early. A second time changes nothing."""
    check_organiser(live, organiser)
    if live.header.cancelled:
        raise Refusal("forbidden", tr("This tournament has been cancelled."))
    if live.header.status != "open":
        return
    if not _has_enough(live):
        why = trn(
            "This tournament needs at least {count} entrant to start.",
            "This tournament needs at least {count} entrants to start.",
            live.terms.sizes[0],
        )
        raise Refusal("bad_request", why)
    _begin(live, now)


def cancel(organiser: str, live: LiveTournament, now: float) -> None:
    check_organiser(live, organiser)
    call_off(live, now)


def call_off(live: LiveTournament, now: float) -> None:
    """End it as it stands. Matches in play go on, and count for nothing."""
    if live.header.status != "over":
        live.set(cancelled=True)
        finish(live, now)


def finish(live: LiveTournament, now: float) -> None:
    live.set(status="over", ended=now, next_round_at=None)


def count(scorecard: Scorecard, live: LiveTournament, now: float) -> None:
    """Count a table's result, unless that has been done."""
    live.change.counted.append(scorecard.table)
    meeting = live.in_play.get(scorecard.table)
    if meeting is None or live.header.status == "over":
        return
    players = meeting.players
    shares = scoring.shares_of(scorecard, len(players))
    points = [scoring.points_for(live, *each) for each in zip(players, shares, strict=True)]
    meeting = replace(
        meeting,
        match=scorecard.match,
        places=scorecard.places,
        shares=shares,
        points=tuple(points),
        absent=tuple(players[seat] for seat in scorecard.absent),
        ended=now,
    )
    # In a knockout they are out anyway.
    if live.terms.system == "knockout":
        rounds.settle_knockout(live, meeting)
        return
    live.put_meeting(meeting)
    for number in filter(live.is_in, meeting.absent):
        if live.people.users[number].id not in live.people.gone:
            take_out(live, number, "absent")
            _notify(live, number, "tournament_missed", now)


def advance(live: LiveTournament, now: float) -> None:
    """Do whatever is due, apart from pairing."""
    for user in live.people.gone & live.numbers.keys():
        take_out(live, live.numbers[user], "withdrawn")
    if live.header.status == "open":
        _start_if_due(live, now)
    if live.header.status == "running":
        for meeting in list(islice(live.unopened.values(), TABLES_AT_ONCE)):
            _open_table(live, meeting, now)
        if not live.in_play:
            _between_rounds(live, now)
    if live.header.status == "over":
        _tell_of_the_end(live, now)


def begin_round(live: LiveTournament, groups: Sequence[Group], now: float) -> None:
    """Add a round, and tell those who sit it out. The others hear when their tables open."""
    rounds.add_round(live, groups, now)
    # A knockout may begin with hundreds of byes, which is too many notices for one transaction.
    if live.terms.system != "knockout":
        for number, *opponents in (group.players for group in groups):
            if not opponents and live.is_in(number):
                _notify(live, number, "tournament_bye", now, round=live.header.round)


def due_at(live: LiveTournament) -> float | None:
    """When there is next something to do, unless a result or a request comes first."""
    header = live.header
    if header.status == "open":
        return first_due(header)
    if header.status == "over":
        return 0 if header.told < next(reversed(live.entrants), 0) else None
    return 0 if live.unopened or header.ends_at else header.next_round_at


def first_due(header: Header) -> float:
    return header.created + _UNSTARTED_SECONDS if header.starts_at is None else header.starts_at


def _has_enough(live: LiveTournament) -> bool:
    return live.header.entrants >= live.terms.sizes[0]


def _start_if_due(live: LiveTournament, now: float) -> None:
    header = live.header
    if live.people.organiser.id in live.people.gone:
        call_off(live, now)
    elif now >= first_due(header):
        # People come to an arena while it runs.
        if header.starts_at is not None and (_has_enough(live) or live.terms.duration):
            _begin(live, now)
        else:
            _plan_next_week(live, now)
            call_off(live, now)


def _begin(live: LiveTournament, now: float) -> None:
    _plan_next_week(live, now)
    live.set(status="running", starts_at=now, rounds=rounds.how_many(live))
    if live.terms.duration:
        live.set(ends_at=now + live.terms.duration)
    else:
        live.set(next_round_at=now)


def _plan_next_week(live: LiveTournament, now: float) -> None:
    empty_weeks = 0 if _has_enough(live) else live.header.empty_weeks + 1
    if live.terms.weekly and empty_weeks < _MOST_EMPTY_WEEKS:
        live.change.next_week = coming = a_week_on(live.header, now, empty_weeks)
        live.set(next_week=coming.id)


def _between_rounds(live: LiveTournament, now: float) -> None:
    if live.header.next_round_at is not None:
        return
    if rounds.are_all_paired(live, now):
        finish(live, now)
    elif live.terms.system != "arena":
        live.set(next_round_at=now + live.terms.break_seconds)


def _open_table(live: LiveTournament, meeting: Meeting, now: float) -> None:
    """Store its table asleep and due. Whichever hall wakes it starts the match."""
    assert meeting.table
    settings = replace(live.terms.settings, seats=len(meeting.players))
    chairs = tuple(Chair(live.people.users[number], ready=True) for number in meeting.players)
    live.change.rooms.append(
        Room(
            id=meeting.table,
            code=meeting.table,
            created=now,
            settings=settings,
            chairs=chairs,
            status="choosing",
            paired=True,
            tournament=live.header.id,
        )
    )
    live.put_meeting(replace(meeting, is_open=True))
    # Someone who is in the thick of a live arena needs no notice of each match.
    tells_once = live.terms.system == "arena" and not settings.is_correspondence
    for number in meeting.players:
        if not tells_once:
            _notify(live, number, "paired", now, meeting.table)
        elif not live.tallies[number].played:
            _notify(live, number, "paired", now, meeting.table, arena=True)


def _tell_of_the_end(live: LiveTournament, now: float) -> None:
    header = live.header
    if due_at(live) is None:
        return
    ranks = {number: rank for rank, number in enumerate(scoring.ranking(live), 1)}
    untold = [number for number in live.entrants if number > header.told][:_TOLD_AT_ONCE]
    for number in sorted(ranks.keys() & untold):
        if header.cancelled:
            _notify(live, number, "tournament_cancelled", now)
        else:
            _notify(live, number, "tournament_over", now, rank=ranks[number], entrants=len(ranks))
    live.set(told=untold[-1])


def _notify(
    live: LiveTournament,
    number: int,
    kind: str,
    now: float,
    table: str | None = None,
    **details: str | float | None,
) -> None:
    user, game = live.people.users[number].id, live.terms.settings.game
    if user not in live.people.gone:
        live.change.notices.append(
            Notify(user, kind, now, table, tournament=live.header.id, game=game, details=details)
        )
