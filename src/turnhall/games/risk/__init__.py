from turnhall.games.risk.maps import BadMap, Map, read_map
from turnhall.games.risk.rules import Risk

__all__ = ["BadMap", "Map", "Risk", "read_map"]
