"""What a game's rules imply, so that pages offer no choice that would change nothing."""

from functools import cache

from msgspec.inspect import LiteralType, type_info

from turnhall.hall.catalogue import Offered
from turnhall.rules.errors import IllegalMove, RulesError
from turnhall.rules.match import Match

# More than a game that takes turns lets everyone make at once, in setting up.
_HEAD_START = 30


@cache
def is_race(game: Offered) -> bool:
    """Whether nobody waits for anybody: one seat can play on and on while the rest stay active."""
    if game.tick_seconds:
        return True
    seats = next((count for count in game.rules.game.seat_counts if count > 1), None)
    if seats is None:
        return False
    try:
        match = Match(game.rules.game, seats=seats, seed=0)
        for _ in range(_HEAD_START):
            if len(match.active) < seats or not (moves := match.moves(0)):
                return False
            match.play(0, moves[0])
    except (IllegalMove, RulesError):
        return False
    return True


@cache
def has_choices(game: Offered) -> bool:
    """False if there is only one move, and so no way for a bot to play well or badly."""
    move = type_info(game.rules.move_type)
    return bool(game.tick_seconds) or not (isinstance(move, LiteralType) and len(move.values) == 1)
