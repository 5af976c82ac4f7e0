"""Points for a match, and the order of the standings."""

from turnhall.hall.table.writes import Report
from turnhall.tournaments.live import LiveTournament
from turnhall.tournaments.rows import Meeting

# In an arena, points are doubled after this many wins in a row.
STREAK = 2


def shares_of(report: Report, seats: int) -> tuple[float, ...]:
    """By seat, the part of its opponents that it beat. A tie is half, and so is no result."""
    places, teams = report.places, report.teams or range(seats)

    def share(seat: int) -> float:
        if seat in report.absent:
            return 0.0
        if not places:
            return 0.5
        mine = places[seat]
        theirs = [place for team, place in zip(teams, places, strict=True) if team != teams[seat]]
        if not theirs:
            return float(mine == 1)
        return sum((mine < place) + (mine == place) / 2 for place in theirs) / len(theirs)

    return tuple(map(share, range(seats)))


def points_for(live: LiveTournament, number: int, share: float) -> float:
    if live.terms.system != "arena":
        return share
    return share * (4 if live.tallies[number].streak >= STREAK else 2)


def ranking(live: LiveTournament) -> dict[int, float]:
    """Each entrant's tiebreak by their number, in the order of the standings."""
    if live.ranking is None:
        system, tallies = live.terms.system, live.tallies
        points = {number: round(tally.points, 6) for number, tally in tallies.items()}
        tiebreak = _TIEBREAKS[system]
        ties = {number: round(tiebreak(live, number), 6) for number in live.seeds}
        # Sorting is stable, so the seeds decide what nothing else does.
        if system == "knockout":
            order = sorted(ties, key=lambda n: (ties[n], *_exit(live, n), points[n]), reverse=True)
        else:
            order = sorted(ties, key=lambda n: (points[n], ties[n]), reverse=True)
        live.ranking = {number: ties[number] for number in order}
    return live.ranking


def _buchholz(live: LiveTournament, number: int) -> float:
    """The sum of the opponents' points."""
    return sum(_opposition(live, meeting, number) for meeting, _ in _counted(live, number))


def _sonneborn_berger(live: LiveTournament, number: int) -> float:
    """The same, with each match counting for as much as was won in it."""
    counted = _counted(live, number)
    return sum(share * _opposition(live, meeting, number) for meeting, share in counted)


def _points_a_match(live: LiveTournament, number: int) -> float:
    tally = live.tallies[number]
    return tally.points / (tally.played or 1)


def _round_reached(live: LiveTournament, number: int) -> float:
    meetings = live.tallies[number].meetings
    if not meetings:
        return 0
    last = live.meetings[meetings[-1]]
    return last.round + (number in last.through)


def _exit(live: LiveTournament, number: int) -> tuple[bool, float]:
    """Whether someone is still in a knockout, and how well they did in their last match."""
    counted = _counted(live, number)
    meeting, share = counted[-1] if counted else (None, 0.0)
    is_alive = meeting is None or number in meeting.through or live.tallies[number].playing
    return bool(is_alive) and live.is_in(number), share


def _counted(live: LiveTournament, number: int) -> list[tuple[Meeting, float]]:
    meetings = map(live.meetings.__getitem__, live.tallies[number].meetings)
    return [(each, each.shares[each.players.index(number)]) for each in meetings if each.shares]


def _opposition(live: LiveTournament, meeting: Meeting, number: int) -> float:
    """The mean of the points that the others at this table have now."""
    theirs = [live.tallies[other].points for other in meeting.players if other != number]
    return sum(theirs) / (len(theirs) or 1)


_TIEBREAKS = {
    "arena": _points_a_match,
    "swiss": _buchholz,
    "round_robin": _sonneborn_berger,
    "knockout": _round_reached,
}
