from turnhall.games.village.rules import Village

__all__ = ["Village"]
