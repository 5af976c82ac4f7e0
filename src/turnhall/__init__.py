"""Write a game's rules as one typed class, and play it online."""

from turnhall.rules.clocks import clocks
from turnhall.rules.errors import BadGame, BadOptions, IllegalMove, RulesError
from turnhall.rules.game import DropIn, Game, NoBots, NoDraws, OpenGame, SkipsBots, Stopwatch
from turnhall.rules.loading import load_game
from turnhall.rules.match import Match, Observation
from turnhall.rules.migrations import migration
from turnhall.rules.outcome import Outcome, Seat
from turnhall.rules.referee import Referee
from turnhall.rules.secrets import Private, Secret, TeamPrivate

__all__ = [
    "BadGame",
    "BadOptions",
    "DropIn",
    "Game",
    "IllegalMove",
    "Match",
    "NoBots",
    "NoDraws",
    "Observation",
    "OpenGame",
    "Outcome",
    "Private",
    "Referee",
    "RulesError",
    "Seat",
    "Secret",
    "SkipsBots",
    "Stopwatch",
    "TeamPrivate",
    "clocks",
    "load_game",
    "migration",
]
