from turnhall.games.tarnwood.rules import Tarnwood

__all__ = ["Tarnwood"]
