"""The pages about matches: starting one, playing it, watching it and replaying it."""

from litestar import get
from litestar.params import FromPath
from msgspec.structs import replace

from turnhall.hall.records import RecordWriter
from turnhall.hall.refusal import Refusal
from turnhall.hall.settings import MOVE_LIMIT
from turnhall.hall.text import table_key
from turnhall.server.api.lobby import ListTables
from turnhall.server.api.matches import find_match
from turnhall.server.api.seeks import GetMe
from turnhall.server.api.tables import GetTable
from turnhall.server.http import HttpRequest
from turnhall.server.pages import previews
from turnhall.server.pages.visit import Reply, Visit
from turnhall.store.directory import last_match_at


@get("/")
async def home(request: HttpRequest) -> Reply:
    visit = await Visit.of(request)
    games = visit.games()
    if not games:
        raise Refusal("not_found", "This site's games are played in their own programs.")
    lobby = await visit.run(ListTables())
    me = await visit.run(GetMe()) if visit.visitor else None
    given = {"games": games, "lobby": lobby, "me": me, "move_limit": MOVE_LIMIT}
    sought = next((game for game in games if game.name == visit.query("seek")), None)
    return visit.show("home.html", given=given, preview=sought and previews.of_game(sought))


@get("/t/{table:str}")
async def table(request: HttpRequest, table: FromPath[str]) -> Reply:
    visit = await Visit.of(request)
    try:
        found = await visit.run(GetTable(table=table))
    except Refusal as refusal:
        if match := await visit.call.site.database.read(last_match_at, table_key(table)):
            return visit.redirect(f"/m/{match}?expired")
        if refusal.code != "not_found":  # Parked, the store is down, or too many wrong codes.
            raise
        why = "This table has expired, or its link or code is mistyped."
        raise Refusal("not_found", why) from None
    if found.id != table:
        # A code is free for another table once this one is gone, so links use the id.
        return visit.redirect(f"/t/{found.id}")
    given = {"table": found.id, "game": visit.game(found.game)}
    preview = previews.of_table(visit.game(found.game), found)
    return visit.show_board("table.html", table=found, given=given, preview=preview)


@get("/live")
async def live(request: HttpRequest) -> Reply:
    visit = await Visit.of(request)
    game, cursor = visit.query("game"), visit.query("cursor")
    page = await visit.run(ListTables(status="playing", game=game, cursor=cursor))
    query = {"status": "playing", "game": game, "cursor": cursor}
    return visit.show(
        "live.html",
        game=game and visit.game(game),
        pages=visit.pages(page.next),
        given={"games": visit.games(), "page": page, "query": query},
    )


@get("/m/{match:str}")
async def replay(request: HttpRequest, match: FromPath[str]) -> Reply:
    visit = await Visit.of(request)
    record = RecordWriter(await find_match(visit.call, match)).heading
    game = visit.game(record.game)
    visitor = visit.call.user_id
    mine = [player for player in record.players if player.user and player.user.id == visitor]
    viewers = record.players if record.seed else mine
    asked = request.query_params.get("seat", str(mine[0].seat) if mine else "")
    seat = next((player.seat for player in viewers if str(player.seat) == asked), None)
    return visit.show_board(
        "replay.html",
        record=record,
        preview=previews.of_match(game, record),
        viewers=[] if game.open else viewers,
        file=f"{record.game}-{record.id}.json",
        expired="expired" in request.query_params,
        given={
            "game": game,
            "record": replace(record, log=None),
            "seat": None if game.open else seat,
        },
    )


ROUTES = [home, table, live, replay]
