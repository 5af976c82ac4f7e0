"""The pages of Review and Study."""

from functools import partial
from typing import Any

import msgspec
from litestar import Response, get
from litestar.params import FromPath

from turnhall.analysis import hex_sgf
from turnhall.analysis.reading import read_record
from turnhall.analysis.sheet import BadRecord, Sheet, moves_of, path_of
from turnhall.analysis.study import MAX_BYTES, MAX_LINE, MAX_NODES, study_of
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.replies import MatchSummary
from turnhall.records.record import Record
from turnhall.server.api.analysis import MAX_UPLOAD
from turnhall.server.api.matches import GetRecord, find_match
from turnhall.server.api.studies import GetStudy, ListStudies, SavedStudy
from turnhall.server.api.variations import MAX_ENTRIES, judged_rules
from turnhall.server.http.routes import HttpRequest
from turnhall.server.pages import previews
from turnhall.server.pages.visit import Reply, Visit
from turnhall.store.play import runs


@get(["/study", "/analysis"])
async def entrance(request: HttpRequest) -> Reply:
    visit = await Visit.of(request)
    games = [game for game in visit.games() if game.judged]
    if not games:
        raise Refusal("not_found", "No game here can be studied.")
    saved = await visit.run(ListStudies()) if visit.visitor else []
    given = {"games": games, "max_upload": MAX_UPLOAD, "saved": saved}
    return visit.show("study.html", given=given)


@get(["/study/{game:str}", "/analysis/{game:str}"])
async def board(request: HttpRequest, game: FromPath[str]) -> Reply:
    visit = await Visit.of(request)
    rules = judged_rules(visit.call, game)
    return _show_board(visit, game, options=rules.default_options)


@get("/studies/{study:str}")
async def saved(request: HttpRequest, study: FromPath[str]) -> Reply:
    visit = await Visit.of(request)
    found: SavedStudy = await visit.run(GetStudy(study_id=study))
    rules = judged_rules(visit.call, found.game)
    return _show_board(visit, found.game, options=rules.default_options, saved=found)


@get("/m/{match:str}/review")
async def review(request: HttpRequest, match: FromPath[str]) -> Reply:
    visit = await Visit.of(request)
    record, sheet = await _finished(visit, match)
    if sheet is None:
        return _back_to_replay(visit, record)
    rules = judged_rules(visit.call, sheet.game)
    study = await visit.call.bill.in_thread(partial(study_of, rules, sheet))
    return _show_board(visit, record.game, record, study=study)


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


def _show_board(visit: Visit, name: str, record: MatchSummary | None = None, **given: Any) -> Reply:
    game = visit.game(name)
    with visit.speaking():
        preview = previews.of_review(game, record) if record else previews.of_study(game)
    limits = {"nodes": MAX_NODES, "line": MAX_LINE, "bytes": MAX_BYTES}
    given |= {"game": game, "record": record, "limits": limits}
    return visit.show_board("review.html", record=record, given=given, preview=preview)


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
            "not_found", f"{refusal.message} A match is reviewed once it is over."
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


ROUTES = [entrance, board, saved, review, sgf]
