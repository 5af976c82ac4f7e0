"""Points for a match, and the order of the standings."""

from turnhall.hall.table.writes import Scorecard
from turnhall.tournaments.live import LiveTournament
from turnhall.tournaments.rows import Meeting

# In an arena, points are doubled after this many wins in a row.
STREAK = 2


def shares_of(scorecard: Scorecard, seats: int) -> tuple[float, ...]:
    """By seat, the part of its opponents that it beat. A tie is half, and so is no result."""
    places, teams = scorecard.places, scorecard.teams or range(seats)

    def share(seat: int) -> float:
        if seat in scorecard.absent:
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
        points = {number: round(tally.points, 6) for number, tally in live.tallies.items()}
        exact = _tiebreaks(live)
        ties = {number: round(exact[number], 6) for number in live.seeds}
        # Sorting is stable, so the seeds decide what nothing else does.
        if live.terms.system == "knockout":
            order = sorted(ties, key=lambda n: (ties[n], *_exit(live, n), points[n]), reverse=True)
        else:
            order = sorted(ties, key=lambda n: (points[n], ties[n]), reverse=True)
        live.ranking = {number: ties[number] for number in order}
    return live.ranking


def _tiebreaks(live: LiveTournament) -> dict[int, float]:
    match live.terms.system:
        case "arena":
            return {n: tally.points / (tally.played or 1) for n, tally in live.tallies.items()}
        case "knockout":
            return {number: _round_reached(live, number) for number in live.tallies}
        case system:
            return _opposition(live, by_share=system == "round_robin")


def _opposition(live: LiveTournament, *, by_share: bool) -> dict[int, float]:
    """Buchholz: over each entrant's matches, the sum of their opponents' mean points.

    `by_share` makes it Sonneborn-Berger, in which a match counts for as much as was won in it.
    """
    points = {number: tally.points for number, tally in live.tallies.items()}
    sums = dict.fromkeys(points, 0.0)
    for meeting in live.meetings:
        if meeting.table and meeting.shares:
            players = meeting.players
            total, others = sum(map(points.__getitem__, players)), len(players) - 1
            for number, share in zip(players, meeting.shares, strict=True):
                sums[number] += (total - points[number]) / others * (share if by_share else 1)
    return sums


def _round_reached(live: LiveTournament, number: int) -> float:
    last = _last_meeting(live, number)
    return last.round + (number in last.through) if last else 0


def _exit(live: LiveTournament, number: int) -> tuple[bool, float]:
    """Whether someone is still in a knockout, and how well they did in their last match."""
    last = _last_meeting(live, number)
    if last is None or last.shares is None:
        return live.is_in(number), 1
    return number in last.through and live.is_in(number), last.shares[last.players.index(number)]


def _last_meeting(live: LiveTournament, number: int) -> Meeting | None:
    meetings = live.tallies[number].meetings
    return live.meetings[meetings[-1]] if meetings else None
