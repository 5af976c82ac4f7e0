from turnhall.games.risk.maps import read_map
from turnhall.games.risk.rules import Risk
from turnhall.games.risk.world import BadMap, Map

__all__ = ["BadMap", "Map", "Risk", "read_map"]
