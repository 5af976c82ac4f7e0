"""A user's finished games, as BeeHex lists them."""

from typing import Any

from sqlalchemy import Connection

from turnhall.gateways.beehex.games import HEX, moves_of, parameters_of, written
from turnhall.protocol.replies import MatchSummary
from turnhall.server.api import Call
from turnhall.server.api.history import GetHistory
from turnhall.server.api.operation import MAX_PAGE

# The list has no pages, so it is drawn from this many of the newest matches.
NEWEST = 500
_LOGS_AT_ONCE = 25


async def games_of(call: Call, user: str, rating: int) -> list[dict[str, Any]]:
    """A user's games, newest first. Each rating is worked out backwards from today's."""
    games = []
    for match in await _matches(call, user):
        first, second = match.players
        own, other = (first, second) if first.user and first.user.id == user else (second, first)
        after = rating if own.rating is None else own.rating + (own.rating_change or 0)
        rating = after if own.rating is None else own.rating
        is_shown = parameters_of(match) and match.outcome.places
        if is_shown and first.user and second.user and other.user:
            games.append(
                {
                    "gameId": match.id,
                    "gameDate": round(match.started * 1000),
                    "firstPlayerId": first.user.id,
                    "secondPlayerId": second.user.id,
                    "EloChangeFirstPlayer": first.rating_change or 0,
                    "EloChangeSecondPlayer": second.rating_change or 0,
                    "opponentId": other.user.id,
                    "opponentUsername": other.user.name,
                    "mmrAfterGame": after,
                }
            )
    ids, moves = [str(game["gameId"]) for game in games], []
    for at in range(0, len(ids), _LOGS_AT_ONCE):
        await call.give_way()
        moves += await call.site.database.read(_written, ids[at : at + _LOGS_AT_ONCE])
    return [game | {"moves": each} for game, each in zip(games, moves, strict=True)]


def _written(db: Connection, matches: list[str]) -> list[str]:
    return [written(moves) for moves in moves_of(db, matches).values()]


async def _matches(call: Call, user: str) -> list[MatchSummary]:
    matches: list[MatchSummary] = []
    cursor = None
    while len(matches) < NEWEST:
        await call.give_way()
        page = await call.run(GetHistory(user=user, game=HEX, cursor=cursor, limit=MAX_PAGE))
        matches += page.items
        if (cursor := page.next) is None:
            break
    return matches
