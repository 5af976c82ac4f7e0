"""What a page asks about a running match, beyond its `state`."""

import math
from typing import Annotated

from msgspec import Meta, Struct

from turnhall.hall.table.absence import claim_times
from turnhall.language import tr
from turnhall.protocol.commands import Request
from turnhall.protocol.refusal import Refusal
from turnhall.records.replays import ReplayPage, drawer
from turnhall.rules.outcome import Seat
from turnhall.server.api.matches import FramePage
from turnhall.server.api.operation import Call, operation, read_cursor
from turnhall.store.play import runs

FRAMES_PER_PAGE = 50


class GetPast(Request, tag="past", kw_only=True):
    """The table's match so far, position by position, as you saw it."""

    table: str
    match: str | None = None
    cursor: str | None = None
    limit: Annotated[int, Meta(ge=1)] = FRAMES_PER_PAGE


class GetClaims(Request, tag="claims", kw_only=True):
    """How soon each player who is away and to move can be claimed against."""

    table: str


class Absence(Struct):
    seat: Seat
    left: float


class Claims(Struct):
    absences: list[Absence]


@operation("GET", "/api/tables/{table}/past")
async def past(call: Call, request: GetPast) -> FramePage:
    live = call.hall.tables.find(request.table)
    call.hall.attendance.look(live, call.user_id)
    table, now = live.committed, call.hall.time.now()
    position, match = table.position, table.room.match
    if not (position and match and request.match in (None, match)):
        raise Refusal("not_found", tr("That match is not at this table."))
    seat = live.state(call.user_id, table.version, now, stopped=False, draws=False).seat
    chair = None if seat is None else table.room.chairs[seat]
    # What the chair's earlier occupants saw was theirs.
    spans = [(chair.joined, None)] if chair and chair.joined is not None else None
    game = call.hall.games.get(table.room.settings.game)
    draw = drawer(game.rules if game else None, position.seed, is_open=False)
    first = read_cursor(request.cursor) or 0
    end = min(first + min(request.limit, FRAMES_PER_PAGE), position.ply + 1)
    if first >= end:
        return FramePage()

    await call.bill.queue_as_long()
    page, read = ReplayPage(seat, first, end, draw, spans), call.site.database.read
    # The rows are read before the runs, so none is missed if they are packed meanwhile.
    rows, number = await read(runs.rows_after, match, first - 1), first - 1
    while some := await read(runs.next_run_showing, match, number, first, page.end) or [
        row for row in rows if row.number > number
    ]:
        for logged in some:
            # An entry may be stored a moment before it is shown.
            if logged.number <= position.length:
                page.add(logged)
            await call.give_way()
        number = some[-1].number
    return FramePage(page.frames, str(page.end) if page.end <= position.ply else None)


@operation("GET", "/api/tables/{table}/claims")
async def claims(call: Call, request: GetClaims) -> Claims:
    live, now = call.hall.tables.find(request.table), call.hall.time.now()
    times = claim_times(live.committed, live.presence).items()
    return Claims([Absence(s, round(max(0.0, at - now), 3)) for s, at in times if at < math.inf])
