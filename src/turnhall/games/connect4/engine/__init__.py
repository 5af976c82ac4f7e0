"""The compiled part of the Connect 4 bot. Import it only once its `Engine` is ready."""

from turnhall.games.connect4.engine.bitboard import position
from turnhall.games.connect4.engine.study import CACHE, Study

__all__ = ["CACHE", "Study", "position"]
