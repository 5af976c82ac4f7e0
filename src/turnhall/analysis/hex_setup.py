"""Positions of Hex that were set up, and not reached by moves.

Their stones are written as a character for each cell: its seat, or a dot if it is empty.
"""

import re
from typing import Any

import msgspec

from turnhall.games.hex import Hex
from turnhall.rules.errors import IllegalMove
from turnhall.rules.outcome import Seat
from turnhall.rules.position import Position, Snapshot

EMPTY = "."


def stones_of(position: Position) -> str:
    cells = position.ask(lambda game: game.cells if isinstance(game, Hex) else [])
    return "".join(EMPTY if seat is None else str(seat) for seat in cells)


def with_stones(start: Position, stones: Any, to_move: Seat | None) -> Position:
    """A match's start, with these stones on the board and no swap to come."""
    game = start.rules.unpack(start.state)
    if not isinstance(game, Hex):
        raise IllegalMove("Only a position of Hex can be set up.")
    is_board = isinstance(stones, str) and re.fullmatch(f"[01.]{{{len(game.cells)}}}", stones)
    if not is_board or to_move not in (0, 1):
        raise IllegalMove("A set-up needs the seat to move, and 0, 1 or a dot for each cell.")
    game.cells = [None if stone == EMPTY else int(stone) for stone in stones]
    game.to_move = to_move
    # The rules offer a swap only while this is 1.
    game.played = max(2, len(stones) - stones.count(EMPTY))
    for seat in 0, 1:
        if path := game.shortest_chain(seat):
            game.path = path
            game.declare_winner(seat, reason="sides joined")
    return Position.resume(start.rules, start.seed, Snapshot(msgspec.msgpack.encode(game), 1))
