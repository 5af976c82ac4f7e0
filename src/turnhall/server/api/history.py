"""Profiles, leaderboards and lists of finished matches."""

from turnhall.accounts.accounts import Account
from turnhall.language import tr
from turnhall.protocol.commands import Request
from turnhall.protocol.messages import Page
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.replies import GameRating, PastMatch, Profile, Standing
from turnhall.server.api.operation import Call, Paged, operation, read_cursor
from turnhall.store.play import history, ratings


class GetUser(Request, tag="user", kw_only=True):
    """A user, by id or by name."""

    user: str


class GetHistory(Paged, tag="history", kw_only=True):
    """A user's finished matches, newest first. Private, unrated ones are for their players."""

    user: str
    game: str | None = None


class RatingChart(Request, kw_only=True):
    """A user's rating after each of their newest rated matches."""

    user: str
    game: str


class Leaderboard(Paged, kw_only=True):
    """A game's players by rating, with provisional ratings last."""

    game: str


class MatchPage(Page[PastMatch], frozen=True):
    pass


class StandingPage(Page[Standing], frozen=True):
    pass


@operation("GET", "/api/users/{user}")
async def profile(call: Call, request: GetUser) -> Profile:
    account = await find_account(call, request.user)
    user = account.user
    rated = await call.site.database.read(ratings.ratings_of, user.id)
    shown = {game: GameRating(r.points, r.matches, r.provisional) for game, r in rated.items()}
    return Profile(user.id, user.name, user.guest, user.bot, account.created, shown)


@operation("GET", "/api/users/{user}/matches")
async def matches(call: Call, request: GetHistory) -> MatchPage:
    user = (await find_account(call, request.user)).user.id
    game = _game_name(call, request.game) if request.game else None
    before = read_cursor(request.cursor)
    asked = user, call.user_id, game, before, request.size
    items, more = await call.site.database.read(history.history, *asked)
    return MatchPage(items, None if more is None else str(more))


@operation("GET", "/api/users/{user}/ratings/{game}")
async def rating_chart(call: Call, request: RatingChart) -> list[ratings.ChartPoint]:
    user = (await find_account(call, request.user)).user.id
    return await call.site.database.read(ratings.chart, user, _game_name(call, request.game))


@operation("GET", "/api/leaderboards/{game}")
async def leaderboard(call: Call, request: Leaderboard) -> StandingPage:
    game, size = call.hall.games.find(request.game).name, request.size
    offset = read_cursor(request.cursor) or 0
    found = await call.site.database.read(ratings.leaderboard, game, offset, size + 1)
    return StandingPage(found[:size], str(offset + size) if len(found) > size else None)


async def find_account(call: Call, user: str) -> Account:
    """Find an account by id, or else by name. So no name can take over the links to a user."""
    by_id, by_name = await call.site.users.by_id_and_name(user[:256])
    if not by_id and len(by_name) > 1:
        spellings = " / ".join(account.user.name for account in by_name)
        raise Refusal(
            "bad_request", tr("That name could be {names}. Spell it exactly.", names=spellings)
        )
    account = next(iter(by_id or by_name), None)
    if account is None:
        raise Refusal("not_found", tr("There is no user called {name}.", name=user[:64]))
    return account


def _game_name(call: Call, name: str) -> str:
    """The name to look up in the history, even for a game that is no longer served."""
    game = call.hall.games.get(name)
    return game.name if game else name
