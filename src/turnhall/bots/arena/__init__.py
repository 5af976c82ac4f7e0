"""Play bots against each other, and rate them."""

from turnhall.bots.arena.entrants import BadEntrant, Entrant, enter
from turnhall.bots.arena.matches import Conditions, MatchResult
from turnhall.bots.arena.standings import Standing, head_to_head, standings
from turnhall.bots.arena.tournament import Tournament

__all__ = [
    "BadEntrant",
    "Conditions",
    "Entrant",
    "MatchResult",
    "Standing",
    "Tournament",
    "enter",
    "head_to_head",
    "standings",
]
