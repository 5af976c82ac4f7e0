"""Ratings, by the Weng-Lin model that openskill implements, on a scale that reads like Elo's."""

from collections.abc import Sequence
from math import sqrt
from statistics import fmean

from msgspec import Struct
from openskill.models import BradleyTerryFull

START = 1000.0
_START_DOUBT = 250.0
# A rating is provisional while its doubt, a standard deviation, is above this.
_SETTLED_DOUBT = 120.0


def _gamma(*_: object, **__: object) -> float:
    """How fast a rating's doubt falls. openskill's default stays provisional for 75 matches."""
    return 1.0


# With this beta a lead of 400 points gives odds of ten to one, as in Elo. Tau is the doubt that
# returns before each match, so that a rating can follow a player who improves.
_MODEL = BradleyTerryFull(mu=START, sigma=_START_DOUBT, beta=123.0, tau=8.0, gamma=_gamma)


class Rating(Struct, frozen=True):
    skill: float = START
    doubt: float = _START_DOUBT
    matches: int = 0

    @property
    def points(self) -> int:
        return round(self.skill)

    @property
    def provisional(self) -> bool:
        return self.doubt > _SETTLED_DOUBT


def rate(before: Sequence[Rating], teams: Sequence[int], places: Sequence[int]) -> list[Rating]:
    """Each seat's rating after a match between two or more teams.

    A team is as strong as its average player. Each player has a duel with every other team, and
    moves by the average of those duels. So no shape of table is worth more than another.
    """
    members = {team: [s for s, its in enumerate(teams) if its == team] for team in teams}
    sides = {team: _average([before[seat] for seat in seats]) for team, seats in members.items()}
    best = {team: min(places[seat] for seat in seats) for team, seats in members.items()}
    after = []
    for own, team, place in zip(before, teams, places, strict=True):
        ours = Rating(sides[team].skill, own.doubt)
        duels = [
            _duel(ours, side, place, best[other]) for other, side in sides.items() if other != team
        ]
        new = _average(duels)
        after.append(Rating(own.skill + new.skill - ours.skill, new.doubt, own.matches + 1))
    return after


def _duel(ours: Rating, theirs: Rating, place: int, their_place: int) -> Rating:
    pair = [[_MODEL.rating(side.skill, side.doubt)] for side in (ours, theirs)]
    (new,), _ = _MODEL.rate(pair, ranks=[place, their_place])
    return Rating(new.mu, new.sigma)


def _average(ratings: Sequence[Rating]) -> Rating:
    return Rating(fmean(r.skill for r in ratings), sqrt(fmean(r.doubt**2 for r in ratings)))
