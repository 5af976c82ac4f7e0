from turnhall.games.holdem.rules import Holdem

__all__ = ["Holdem"]
