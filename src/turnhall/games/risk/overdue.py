"""The moves that finish a turn whose time has run out. They risk nothing."""

from typing import Any

from turnhall.games.risk import opening, turn
from turnhall.games.risk.dice import DEFENCE_DICE
from turnhall.games.risk.moves import Move, Pick, Roll
from turnhall.games.risk.realm import Realm


def safe_move(game: Realm) -> Move:
    """Place armies where they are needed, and start no attack or march."""
    moves: list[Any] = game.phase.moves(game)
    match game.phase:
        case opening.Claiming() | opening.Garrisoning() | turn.Rewarding() | turn.Reinforcing():
            picks = [move for move in moves if isinstance(move, Pick)]
            return max(picks, key=lambda pick: need(game, pick.territory))
        case turn.Deploying():
            return game.turn.reserve
        case turn.Defending():
            return Roll(DEFENCE_DICE)
        case turn.Trading() | turn.Occupying():
            first: Move = moves[0]
            return first
    return "done" if "done" in moves else "back"


def need(game: Realm, territory: int) -> tuple[bool, int]:
    """Borders come first, and among them the most outnumbered."""
    owner = game.owners[territory]
    if owner is None:
        neighbours = game.world.neighbours[territory]
        return True, sum(game.owners[other] == game.turn.seat for other in neighbours)
    enemies = [other for other in game.world.neighbours[territory] if game.owners[other] != owner]
    return bool(enemies), sum(game.armies[enemy] for enemy in enemies) - game.armies[territory]
