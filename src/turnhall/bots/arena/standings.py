"""Scores and ratings, with 95% intervals."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from math import log, sqrt

import numpy as np
from msgspec import Struct

from turnhall.bots.arena.matches import MatchResult

Z = 1.96
MEAN_RATING = 1500
# Elo's scale: 400 points are odds of ten to one.
_POINTS = 400 / log(10)
_MOST_STEPS = 100


class Estimate(Struct, frozen=True):
    value: float
    low: float
    high: float


class Standing(Struct, frozen=True):
    name: str
    # None if it has had no rival.
    rating: Estimate | None
    # Its share of first places, from 0 to 1.
    score: Estimate
    matches: int
    won: int
    drew: int
    lost: int
    moves: int
    # Moves that took longer than was allowed, and the seconds of the longest.
    late: int
    longest: float
    # How many matches it forfeited, by cause.
    forfeits: dict[str, int]


class Pairing(Struct, frozen=True):
    """How often the first placed above the second, a tie counting half."""

    first: str
    second: str
    matches: int
    score: Estimate


def standings(names: Sequence[str], history: Sequence[MatchResult]) -> list[Standing]:
    """A standing for each entrant, in the order of `names`."""
    rows = []
    for entrant, rating in enumerate(_ratings(len(names), history)):
        seats = [
            (played, _seats(played, entrant)) for played in history if entrant in played.entrants
        ]
        points = [_points(played, held) for played, held in seats]
        stats = [played.stats[seat] for played, held in seats for seat in held]
        standing = Standing(
            names[entrant],
            rating,
            wilson(sum(points), len(points)),
            matches=len(points),
            won=points.count(1),
            drew=sum(0 < share < 1 for share in points),
            lost=points.count(0),
            moves=sum(seat.moves for seat in stats),
            late=sum(seat.late for seat in stats),
            longest=max((seat.longest for seat in stats), default=0),
            forfeits=dict(Counter(seat.fault for seat in stats if seat.fault)),
        )
        rows.append(standing)
    return rows


def head_to_head(names: Sequence[str], history: Sequence[MatchResult]) -> list[Pairing]:
    """A pairing for each two entrants that met, with the better one first."""
    pairings = []
    for pair in combinations(range(len(names)), 2):
        duels = [[won for a, b, won in _duels(played) if (a, b) == pair] for played in history]
        if points := [sum(results) / len(results) for results in duels if results]:
            total, matches = sum(points), len(points)
            first, second = pair if 2 * total >= matches else pair[::-1]
            score = wilson(max(total, matches - total), matches)
            pairings.append(Pairing(names[first], names[second], matches, score))
    return pairings


def wilson(points: float, matches: int) -> Estimate:
    """A share of points, with its Wilson score interval."""
    if not matches:
        return Estimate(0.0, 0.0, 1.0)
    middle = (points + Z * Z / 2) / (matches + Z * Z)
    reach = Z * sqrt(points * (1 - points / matches) + Z * Z / 4) / (matches + Z * Z)
    return Estimate(points / matches, max(0.0, middle - reach), min(1.0, middle + reach))


def _seats(played: MatchResult, entrant: int) -> list[int]:
    return [seat for seat, holder in enumerate(played.entrants) if holder == entrant]


def _points(played: MatchResult, seats: list[int]) -> float:
    first = {team for team, place in zip(played.teams, played.places, strict=True) if place == 1}
    return len(first & {played.teams[seat] for seat in seats}) / max(1, len(first))


def _duels(played: MatchResult) -> Iterator[tuple[int, int, float]]:
    """Yield each pair of rivals, lower number first, with that one's result: 1, 0.5 or 0."""
    seats = sorted(zip(played.entrants, played.teams, played.places, strict=True))
    for (first, our_team, ours), (second, their_team, theirs) in combinations(seats, 2):
        if first != second and our_team != their_team:
            yield first, second, (ours < theirs) + (ours == theirs) / 2


def _ratings(entrants: int, history: Sequence[MatchResult]) -> list[Estimate | None]:
    """The Bradley-Terry strengths that best explain the results, by Newton's method."""
    wins = np.zeros((entrants, entrants))
    for played in history:
        # However many rivals a seat has, its match counts once.
        weight = 1 / max(1, len(played.entrants) - 1)
        for first, second, result in _duels(played):
            wins[first, second] += weight * result
            wins[second, first] += weight * (1 - result)
    met = wins + wins.T > 0
    # A draw is added between each two that met, or a clean sweep would be infinitely strong.
    wins += met / 2
    strengths = np.zeros(entrants)
    for _ in range(_MOST_STEPS):
        expected = 1 / (1 + np.exp(strengths[None, :] - strengths[:, None]))
        information = (wins + wins.T) * expected * expected.T
        laplacian = np.diag(information.sum(axis=1)) - information
        covariance = np.linalg.pinv(laplacian, rcond=1e-10, hermitian=True)
        step = covariance @ (wins - (wins + wins.T) * expected).sum(axis=1)
        strengths += step / max(1, abs(step).max())
        if abs(step).max() < 1e-9:
            break
    ratings = (MEAN_RATING + _POINTS * strengths).tolist()
    reaches = (Z * _POINTS * np.sqrt(np.abs(np.diag(covariance)))).tolist()
    return [
        Estimate(rating, rating - reach, rating + reach) if rivals.any() else None
        for rating, reach, rivals in zip(ratings, reaches, met, strict=True)
    ]
