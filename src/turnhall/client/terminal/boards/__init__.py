"""Choose what is drawn: the colour palette before a match, and then the game's board."""

from turnhall.client.terminal.boards.board import Board
from turnhall.client.terminal.boards.connect4 import Connect4Board
from turnhall.client.terminal.boards.generic import AnyBoard
from turnhall.client.terminal.boards.hex import HexBoard
from turnhall.client.terminal.boards.palette import Palette
from turnhall.client.terminal.boards.tictactoe import TicTacToeBoard
from turnhall.client.terminal.scene import Scene

__all__ = ["Board", "board_for"]

_DRAWN: dict[str, type[Board]] = {
    "connect4": Connect4Board,
    "hex": HexBoard,
    "tictactoe": TicTacToeBoard,
}


def board_for(scene: Scene) -> type[Board]:
    if scene.is_gathering:
        return Palette
    board = _DRAWN.get(scene.room.game)
    # A server may have its own game under one of these names.
    return board if board and board.fits(scene) else AnyBoard
