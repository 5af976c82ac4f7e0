"""The pages about tournaments: their list, the form that makes one, and each one's own."""

from math import inf

from litestar import get
from litestar.params import FromPath

from turnhall.language import tr, trc
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.tournaments import Stage, Tournament, TournamentListing
from turnhall.server.api.tournaments import (
    MAX_NAME,
    GetTournament,
    ListTournaments,
    MyTournaments,
)
from turnhall.server.http.routes import HttpRequest
from turnhall.server.pages import previews
from turnhall.server.pages.games import Shown
from turnhall.server.pages.visit import Reply, Visit

STANDINGS_PER_PAGE = 20
_FINISHED_PER_PAGE = 20
_MOST_UNFINISHED = 100
_MOST_OF_MINE_FINISHED = 5
_MOST_ON_HOME_PAGE = 4


@get("/tournaments")
async def tournaments(request: HttpRequest) -> Reply:
    visit = await Visit.of(request)
    name, cursor = visit.query("game"), visit.query("cursor")
    game = visit.call.hall.games.find(name).name if name else None
    finished = await visit.run(
        ListTournaments(status="over", game=game, cursor=cursor, limit=_FINISHED_PER_PAGE)
    )
    lists = {"finished": finished.items}
    if not cursor:
        lists["mine"] = [each for each in await _mine(visit) if game in (None, each.game)]
        lists["running"] = await _public(visit, "running", game)
        lists["coming"] = await _public(visit, "open", game)
    return visit.show(
        "tournaments.html",
        games=_for_rivals(visit),
        game=game and visit.game(game),
        pages=visit.pages(finished.next),
        given={"games": visit.games(), "lists": lists},
    )


@get("/tournaments/new")
async def new_tournament(request: HttpRequest) -> Reply:
    visit = await Visit.of(request)
    if not (games := _for_rivals(visit)):
        raise Refusal("not_found", tr("This site has no game that tournaments can be held in."))
    given = {"games": games, "first_game": visit.query("game"), "now": visit.call.hall.wall()}
    return visit.show("new_tournament.html", longest_name=MAX_NAME, given=given)


@get("/tournaments/{tournament:str}")
async def tournament(request: HttpRequest, tournament: FromPath[str]) -> Reply:
    visit = await Visit.of(request)
    found: Tournament = await visit.run(
        GetTournament(tournament=tournament[:100], limit=STANDINGS_PER_PAGE, show="page")
    )
    if found.id != tournament:
        return visit.redirect(f"/tournaments/{found.id}")
    game = visit.game(found.game)
    with visit.speaking():
        system = _system_name(found)
        name = found.name or tr("{game}: {system}", game=game.title, system=system)
        preview = previews.of_tournament(game, found, name, system)
    given = {"tournament": found, "games": [game], "page_size": STANDINGS_PER_PAGE}
    return visit.show("tournament.html", name=name, preview=preview, given=given)


async def next_tournaments(visit: Visit) -> list[TournamentListing]:
    """For the home page: the largest that are running, and the soonest to come."""
    running, coming = await _public(visit, "running"), await _public(visit, "open")
    room = _MOST_ON_HOME_PAGE - min(len(coming), _MOST_ON_HOME_PAGE // 2)
    return (running[:room] + coming)[:_MOST_ON_HOME_PAGE]


async def _public(visit: Visit, status: Stage, game: str | None = None) -> list[TournamentListing]:
    page = await visit.run(ListTournaments(status=status, game=game, limit=_MOST_UNFINISHED))
    return sorted(page.items, key=_urgency)


async def _mine(visit: Visit) -> list[TournamentListing]:
    if not visit.visitor:
        return []
    running = await visit.run(MyTournaments(status="running", limit=_MOST_UNFINISHED))
    coming = await visit.run(MyTournaments(status="open", limit=_MOST_UNFINISHED))
    over = await visit.run(MyTournaments(status="over", limit=_MOST_OF_MINE_FINISHED))
    return [*running.items, *sorted(coming.items, key=_urgency), *over.items]


def _urgency(listing: TournamentListing) -> float:
    return -listing.entrants if listing.status == "running" else listing.starts_at or inf


def _for_rivals(visit: Visit) -> list[Shown]:
    return [game for game in visit.games() if max(game.seat_counts) > 1]


def _system_name(listing: TournamentListing) -> str:
    return {
        "arena": trc("tournament", "Arena"),
        "swiss": trc("tournament", "Swiss"),
        "round_robin": trc("tournament", "Round robin"),
        "knockout": trc("tournament", "Knockout"),
    }[listing.system]


ROUTES = [tournaments, new_tournament, tournament]
