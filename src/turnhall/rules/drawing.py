"""Call a game's `draw_board`. It is given only what one viewer may see."""

import logging
import time
from typing import Any

import msgspec
from msgspec import Raw, Struct

from turnhall.rules.errors import RulesError
from turnhall.rules.game import Game
from turnhall.rules.methods import vet_signature
from turnhall.rules.outcome import Seat
from turnhall.rules.piece import Piece
from turnhall.rules.position import Position
from turnhall.rules.vetting import overrides
from turnhall.rules.watchdog import Overrun

MAX_BYTES = 200_000
# How long a fault stays out of the log, and how long a drawing that hung goes uncalled.
REST_SECONDS = 60.0

log = logging.getLogger(__name__)

_logged_until: dict[type[Game[Any]], float] = {}
_resting_until: dict[type[Game[Any]], float] = {}


class _Board(Struct, omit_defaults=True):
    piece: Piece
    unlisted_moves: bool = False


def draws(game: type[Game[Any]]) -> bool:
    """Whether the game has a `draw_board`."""
    return overrides(game, "draw_board")


def vet_drawing(game: type[Game[Any]]) -> None:
    """Raise `BadGame` if the game has a `draw_board` that could not be called."""
    vet_signature(game, "draw_board")


def draw(position: Position, seat: Seat | None, *, may_move: bool) -> Raw:
    """The JSON of a game's drawing for one viewer. Raises `RulesError`."""
    rules = position.rules
    listed = position.moves.get(seat, b"[]") if may_move and seat is not None else b"[]"

    def look(game: Game[Any]) -> Raw:
        drawn = rules.game.draw_board(game.view(seat), seat, rules.read_moves(listed))
        if not isinstance(drawn, Piece):
            raise TypeError(
                f"draw_board must return one piece, such as column(...), not {drawn!r:.60}"
            )
        text = msgspec.json.encode(_Board(drawn, not game.lists_all_moves))
        if len(text) > MAX_BYTES:
            raise ValueError(f"draw_board drew {len(text):,} bytes, and the limit is {MAX_BYTES:,}")
        return Raw(text)

    return position.peek(look)


def drawing(position: Position, seat: Seat | None, *, may_move: bool) -> Raw | None:
    """Like `draw`, but None if the game has no drawing or it fails: the match goes on without."""
    game = position.rules.game
    if not draws(game) or time.monotonic() < _resting_until.get(game, 0.0):
        return None
    try:
        return draw(position, seat, may_move=may_move)
    except RulesError as error:
        now = time.monotonic()
        if isinstance(error.__cause__, Overrun):
            _resting_until[game] = now + REST_SECONDS
        if now >= _logged_until.get(game, 0.0):
            _logged_until[game] = now + REST_SECONDS
            log.error("%s could not draw its board.", game.name, exc_info=error.__cause__)
        return None
