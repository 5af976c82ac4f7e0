from turnhall import Observation
from turnhall.bots import Bot
from turnhall.games.war.rules import Move


class WarBot(Bot):
    """Turns the next card. War has no choices, so every level plays alike."""

    # Long enough for a person to read the cards.
    pace = 0.9

    def choose(self, observation: Observation, seconds: float = 1.0) -> Move:
        return "turn"
