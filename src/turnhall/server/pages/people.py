"""The page of people, profiles and leaderboards."""

from typing import Any
from urllib.parse import quote

from litestar import get
from litestar.params import FromPath
from msgspec.structs import astuple

from turnhall.language import tr, trc
from turnhall.protocol.people import Stats, Totals
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.replies import PastMatch, Profile, Standing
from turnhall.protocol.wording import result_in_a_word
from turnhall.records.ratings import Rating
from turnhall.server.api.history import GetHistory, GetUser, Leaderboard, RatingChart
from turnhall.server.api.online import GetOnline, look_for
from turnhall.server.api.people import GetStats, ListBlocks, ListFollows
from turnhall.server.http.routes import HttpRequest
from turnhall.server.pages import previews, words
from turnhall.server.pages.chart import Chart, lay_out
from turnhall.server.pages.visit import Reply, Visit
from turnhall.store.moderation.acts import may_moderate

MATCHES_PER_PAGE = 20
# Of those who came and went.
_MOST_OTHERS = 8


@get("/people")
async def people(request: HttpRequest) -> Reply:
    visit = await Visit.of(request)
    lists = {
        "online": await visit.run(GetOnline()),
        "follows": await visit.run(ListFollows()) if visit.visitor else [],
        "blocks": await visit.run(ListBlocks()) if visit.visitor else [],
    }
    return visit.show("people.html", given={"lists": lists})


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
    chart = await _chart(visit, person, charted.name) if charted else None
    stats: Stats = await visit.run(GetStats(user=person.id))
    counted = [totals for each, totals in stats.totals.items() if not game or each == game.name]
    with visit.speaking():
        matches = [_row(visit, person, match) for match in page.items]
    caller, read = visit.call.caller, visit.call.site.database.read
    return visit.show(
        "profile.html",
        moderates=caller and await read(may_moderate, caller.token),
        given={"person": stats.person, "chart": chart and chart.points},
        stats=stats,
        totals=Totals(*map(sum, zip(*map(astuple, counted), strict=True))),
        user=person,
        preview=previews.of_profile(visit.brand.name, person, rated),
        games=visit.games(),
        game=game,
        rated=rated,
        charted=charted,
        chart=chart,
        matches=matches,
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
    shown = visit.game(game)
    return visit.show(
        "leaderboard.html",
        online=(await look_for(visit.call, [row.user.id for row in page.items])).online,
        own=await _own_standing(visit, shown.name, page.items),
        games=[g for g in visit.games() if max(g.seat_counts) > 1 and not g.fewest_players],
        game=shown,
        preview=previews.of_leaderboard(shown),
        rows=page.items,
        pages=visit.pages(page.next),
    )


async def _own_standing(visit: Visit, game: str, listed: list[Standing]) -> Standing | None:
    """The visitor's row of a leaderboard, if they have one that is not among those listed."""
    user = visit.visitor
    if user is None or any(row.user.id == user.id for row in listed):
        return None
    own = (await visit.run(GetUser(user=user.id))).ratings.get(game)
    rank = own and (await visit.run(GetStats(user=user.id))).ranks.get(game)
    return Standing(*astuple(own), rank=rank, user=user) if rank else None


async def _likeliest_leaderboard(visit: Visit) -> str:
    """The game that the visitor plays most, or else one in which someone is ranked."""
    names = [game.name for game in visit.games()]
    if not names:
        raise Refusal("not_found", tr("No game here is rated."))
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
    points = await visit.run(RatingChart(user=person.id, game=game))
    history = [(point.ended, point.rating) for point in points]
    if history and len(history) == person.ratings[game].matches:
        history.insert(0, (history[0][0], Rating().points))
    return lay_out(history)


def _row(visit: Visit, person: Profile, match: PastMatch) -> dict[str, Any]:
    own = [player for player in match.players if player.user and player.user.id == person.id]
    others = [p for p in words.sitters(match) if not (p.user and p.user.id == person.id)]
    if match.stays:
        others = [*{(p.user, p.bot): p for p in others}.values()][:_MOST_OTHERS]
    row = {
        "id": match.id,
        "game": visit.game(match.game),
        "ended": match.ended,
        "terms": words.terms(match),
        "others": others,
        "change": own[0].rating_change if own else None,
        "verdict": result_in_a_word(match.outcome, [player.seat for player in own]),
        "mood": _mood(match.outcome.places, [player.seat for player in own]),
    }
    if match.voided:
        row |= {"change": None, "verdict": trc("a result", "Void"), "mood": ""}
    return row


def _mood(places: list[int], seats: list[int]) -> str:
    """The class that colours a verdict."""
    if len(seats) != 1 or not places or (len(places) > 1 and max(places) == 1):
        return ""
    return "won" if places[seats[0]] == 1 else "lost"


ROUTES = [people, profile, first_leaderboard, leaderboard]
