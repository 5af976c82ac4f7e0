"""Profiles and leaderboards."""

from typing import Any
from urllib.parse import quote

from litestar import get
from litestar.params import FromPath

from turnhall.protocol.refusal import Refusal
from turnhall.protocol.replies import MatchSummary, Profile
from turnhall.protocol.wording import result_in_a_word
from turnhall.records.ratings import Rating
from turnhall.server.api.history import GetHistory, GetUser, Leaderboard, RatingChart
from turnhall.server.http.routes import HttpRequest
from turnhall.server.pages import previews, words
from turnhall.server.pages.chart import Chart, lay_out
from turnhall.server.pages.visit import Reply, Visit

MATCHES_PER_PAGE = 20
# Of those who came and went.
_MOST_OTHERS = 8


@get("/u/{user:str}")
async def profile(request: HttpRequest, user: FromPath[str]) -> Reply:
    visit = await Visit.of(request)
    person: Profile = await visit.run(GetUser(user=user))
    name, cursor = visit.query("game"), visit.query("cursor")
    game = visit.game(name) if name else None
    asked = GetHistory(user=person.id, game=name, cursor=cursor, limit=MATCHES_PER_PAGE)
    page = await visit.run(asked)
    most_played = sorted(person.ratings, key=lambda game: -person.ratings[game].matches)
    rated = [visit.game(game) for game in most_played]
    charted = game or next(iter(rated), None)
    return visit.show(
        "profile.html",
        user=person,
        preview=previews.of_profile(visit.brand.name, person, rated),
        games=visit.games(),
        game=game,
        rated=rated,
        charted=charted,
        chart=await _chart(visit, person, charted.name) if charted else None,
        matches=[_row(visit, person, match) for match in page.items],
        pages=visit.pages(page.next),
    )


@get("/leaderboards")
async def first_leaderboard(request: HttpRequest) -> Reply:
    visit = await Visit.of(request)
    return visit.redirect(f"/leaderboards/{quote(await _likeliest_leaderboard(visit))}")


@get("/leaderboards/{game:str}")
async def leaderboard(request: HttpRequest, game: FromPath[str]) -> Reply:
    visit = await Visit.of(request)
    page = await visit.run(Leaderboard(game=game, cursor=visit.query("cursor")))
    return visit.show(
        "leaderboard.html",
        games=[g for g in visit.games() if max(g.seat_counts) > 1 and not g.fewest_players],
        game=visit.game(game),
        preview=previews.of_leaderboard(visit.game(game)),
        rows=page.items,
        pages=visit.pages(page.next),
    )


async def _likeliest_leaderboard(visit: Visit) -> str:
    """The game that the visitor plays most, or else one in which someone is ranked."""
    names = [game.name for game in visit.games()]
    if not names:
        raise Refusal("not_found", "No game here is rated.")
    own = (await visit.run(GetUser(user=visit.visitor.id))).ratings if visit.visitor else {}
    if played := [name for name in names if name in own]:
        return max(played, key=lambda name: own[name].matches)
    for name in names:
        if (await visit.run(Leaderboard(game=name, limit=1))).items:
            return name
    return names[0]


async def _chart(visit: Visit, person: Profile, game: str) -> Chart | None:
    if game not in person.ratings:
        return None
    ratings = [point.rating for point in await visit.run(RatingChart(user=person.id, game=game))]
    is_whole = len(ratings) == person.ratings[game].matches
    return lay_out([Rating().points, *ratings] if is_whole else ratings)


def _row(visit: Visit, person: Profile, match: MatchSummary) -> dict[str, Any]:
    own = [player for player in match.players if player.user and player.user.id == person.id]
    others = [p for p in words.sitters(match) if not (p.user and p.user.id == person.id)]
    if match.stays:
        others = [*{(p.user, p.bot): p for p in others}.values()][:_MOST_OTHERS]
    return {
        "id": match.id,
        "game": visit.game(match.game),
        "ended": match.ended,
        "terms": words.terms(match),
        "others": others,
        "change": own[0].rating_change if own else None,
        "verdict": result_in_a_word(match.outcome, [player.seat for player in own]),
    }


ROUTES = [profile, first_leaderboard, leaderboard]
