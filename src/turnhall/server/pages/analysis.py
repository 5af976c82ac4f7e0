"""The review of a finished match, the free analysis board, and the way in to both."""

from functools import partial

import msgspec
from litestar import Response, get
from litestar.params import FromPath

from turnhall.analysis import hex_sgf
from turnhall.analysis.reading import read_record
from turnhall.analysis.sheet import BadRecord, Sheet, moves_of, path_of
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.replies import MatchSummary
from turnhall.records.record import Record
from turnhall.server.api.analysis import MAX_UPLOAD
from turnhall.server.api.matches import GetRecord, find_match
from turnhall.server.api.variations import MAX_ENTRIES, judged_rules
from turnhall.server.http.routes import HttpRequest
from turnhall.server.pages import previews
from turnhall.server.pages.visit import Reply, Visit
from turnhall.store.play import runs


@get("/analysis")
async def entrance(request: HttpRequest) -> Reply:
    visit = await Visit.of(request)
    games = [game for game in visit.games() if game.judged]
    if not games:
        raise Refusal("not_found", "No game here has analysis.")
    given = {"games": games, "max_upload": MAX_UPLOAD}
    return visit.show("analysis.html", given=given)


@get("/analysis/{game:str}")
async def board(request: HttpRequest, game: FromPath[str]) -> Reply:
    visit = await Visit.of(request)
    rules = judged_rules(visit.call, game)
    given = {"game": visit.game(game), "options": rules.default_options}
    preview = previews.of_analysis(visit.game(game))
    return visit.show_board("review.html", record=None, given=given, preview=preview)


@get("/m/{match:str}/review")
async def review(request: HttpRequest, match: FromPath[str]) -> Reply:
    visit = await Visit.of(request)
    record, sheet = await _finished(visit, match)
    if sheet is None:
        return _back_to_replay(visit, record)
    given = {"game": visit.game(record.game), "sheet": sheet, "record": record}
    preview = previews.of_match(visit.game(record.game), record)
    return visit.show_board("review.html", record=record, given=given, preview=preview)


@get("/m/{match:str}/sgf")
async def sgf(request: HttpRequest, match: FromPath[str]) -> Reply:
    visit = await Visit.of(request)
    record, sheet = await _finished(visit, match)
    if sheet is None:
        return _back_to_replay(visit, record)
    if sheet.game != "hex":
        raise Refusal("not_found", "Only Hex can be written as SGF.")
    rules = judged_rules(visit.call, sheet.game)
    moves = moves_of(await visit.call.bill.in_thread(partial(path_of, rules, sheet)))
    text = hex_sgf.write(rules.read_options(sheet.options), moves, sheet.players, sheet.outcome)
    headers = {"content-disposition": f'attachment; filename="hex-{record.id}.sgf"'}
    return Response(text.encode(), media_type="application/x-go-sgf", headers=headers)


def _back_to_replay(visit: Visit, match: MatchSummary) -> Reply:
    return visit.redirect(f"/m/{match.id}?unreviewable")


async def _finished(visit: Visit, match: str) -> tuple[MatchSummary, Sheet | None]:
    """A finished match and its sheet. There is no sheet if today's rules cannot replay it."""
    call = visit.call
    try:
        summary = (await find_match(call, match)).summary
    except Refusal as refusal:
        if refusal.code != "not_found":
            raise
        raise Refusal(
            "not_found", f"{refusal.message} A match is analysed once it is over."
        ) from None
    if call.hall.games.get(summary.game) is None:
        return summary, None
    rules = judged_rules(call, summary.game)
    if await call.site.database.read(runs.log_after, summary.id, MAX_ENTRIES):
        raise Refusal("bad_request", f"The site reviews matches of up to {MAX_ENTRIES:,} moves.")
    record: Record = await visit.run(GetRecord(match=match))
    try:
        reading = await call.bill.in_thread(
            partial(read_record, msgspec.json.encode(record), lambda _: rules)
        )
    except BadRecord:
        return summary, None
    return msgspec.structs.replace(record, log=None), reading.sheet


ROUTES = [entrance, board, review, sgf]
