"""The pages about matches: starting one, playing it, watching it and replaying it."""

from litestar import get
from litestar.params import FromPath
from msgspec import UNSET
from msgspec.structs import replace

from turnhall.language import tr
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.settings import MOVE_LIMIT
from turnhall.protocol.text import table_key
from turnhall.records.log import Logged, holds_its_state, read_seen
from turnhall.records.record import RecordWriter
from turnhall.server.api.boards import ListBoards
from turnhall.server.api.lobby import ListTables
from turnhall.server.api.matches import find_match
from turnhall.server.api.online import GetOnline
from turnhall.server.api.seeks import GetMe
from turnhall.server.api.tables import GetTable
from turnhall.server.boards import has_audit
from turnhall.server.http.routes import HttpRequest
from turnhall.server.pages import previews, words
from turnhall.server.pages.games import Shown
from turnhall.server.pages.old_views import drawable_revisions
from turnhall.server.pages.tournaments import next_tournaments
from turnhall.server.pages.visit import Reply, Visit
from turnhall.store.moderation import voiding
from turnhall.store.play import runs
from turnhall.store.play.directory import last_match_at

# For the replay of a realtime game that is not here to say.
_USUAL_TICK_SECONDS = 0.1


@get("/")
async def home(request: HttpRequest) -> Reply:
    visit = await Visit.of(request)
    games = visit.games()
    if not games:
        raise Refusal("not_found", tr("This site's games are played in their own programs."))
    lobby = await visit.run(ListTables())
    me = await visit.run(GetMe()) if visit.visitor else None
    online = await visit.run(GetOnline())
    given = {"games": games, "lobby": lobby, "me": me, "online": online, "move_limit": MOVE_LIMIT}
    given["tournaments"] = await next_tournaments(visit)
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
        if refusal.code != "not_found":  # Damaged, the store is down, or too many wrong codes.
            raise
        why = "This table has expired, or its link or code is mistyped."
        raise Refusal("not_found", why) from None
    if found.id != table:
        # A code is free for another table once this one is gone, so links use the id.
        return visit.redirect(f"/t/{found.id}")
    tournament = found.tournament and {"id": found.tournament}
    given = {"table": found.id, "game": visit.game(found.game), "tournament": tournament}
    preview = previews.of_table(visit.game(found.game), found)
    return visit.show_board("table.html", table=found, given=given, preview=preview)


@get("/live")
async def live(request: HttpRequest) -> Reply:
    visit = await Visit.of(request)
    game, cursor = visit.query("game"), visit.query("cursor")
    page = await visit.run(ListBoards(game=game, cursor=cursor))
    query = {"game": game and visit.call.hall.games.find(game).name, "cursor": cursor}
    return visit.show(
        "live.html",
        game=game and visit.game(game),
        pages=visit.pages(page.next),
        given={"games": visit.games(), "page": page, "query": query},
    )


@get("/m/{match:str}")
async def replay(request: HttpRequest, match: FromPath[str]) -> Reply:
    visit = await Visit.of(request)
    found = await find_match(visit.call, match)
    record = RecordWriter(found).heading
    last = await _last_entry(visit, record.id)
    game = _as_played(visit.game(record.game), last)
    visitor = visit.call.user_id
    sitters = words.sitters(record)
    mine = [*{p.seat: p for p in sitters if p.user and p.user.id == visitor}.values()]
    viewers = sitters if record.seed and record.stays is UNSET else mine
    asked = request.query_params.get("seat", str(mine[0].seat) if mine else "")
    seat = next((player.seat for player in viewers if str(player.seat) == asked), None)
    offered = visit.call.hall.games.get(record.game)
    revisions = None
    if offered and game.has_board and last:
        revisions = drawable_revisions(offered, found, last, seat)
    audit = {"revision": offered.rules.game.revision} if offered and has_audit(offered) else None
    return visit.show_board(
        "replay.html",
        record=record,
        preview=previews.of_match(game, record),
        viewers=[] if game.open else viewers,
        file=f"{record.game}-{record.id}.json",
        expired="expired" in request.query_params,
        unreviewable="unreviewable" in request.query_params,
        is_gone=offered is None,
        is_void=await visit.call.site.database.read(voiding.is_void, found.summary),
        given={
            "game": game,
            "record": replace(record, log=None),
            "seat": None if game.open else seat,
            "revisions": revisions,
            "audit": audit,
        },
    )


async def _last_entry(visit: Visit, match: str) -> Logged | None:
    """A match's last entry. None if it is damaged, or from 0.1.0 and not yet rebuilt."""
    try:
        log = await visit.call.site.database.read(runs.newest_entries, match)
    except ValueError:
        return None
    return log[-1] if log and holds_its_state(log[-1]) else None


def _as_played(game: Shown, last: Logged | None) -> Shown:
    """Describe a game as it was in this match. Its secrets and its pace may have changed since."""
    if last is None:
        return game
    seen, tick = read_seen(last.seen or b""), None
    if seen.is_realtime:
        tick = game.tick_seconds or _USUAL_TICK_SECONDS
    return replace(game, open=game.open and len(seen.views) == 1, tick_seconds=tick)


ROUTES = [home, table, live, replay]
