"""A finished match's record and replay. A log may be long, so it is read a little at a time."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from typing import Annotated

from msgspec import UNSET, Meta, Raw
from msgspec.structs import replace

from turnhall.protocol.commands import Request
from turnhall.protocol.messages import Page, encode
from turnhall.protocol.refusal import Refusal
from turnhall.records.log import Logged
from turnhall.records.record import Archived, Record, RecordEntry, RecordWriter
from turnhall.records.replays import Frame, ReplayPage, Span, drawer
from turnhall.rules.outcome import Seat
from turnhall.server.api.operation import Call, in_parts, operation, read_cursor
from turnhall.server.api.rebuilding import rebuilt_last_ply
from turnhall.store.play import history, runs

FRAMES_PER_PAGE = 500
# The most that is built in memory, for a socket or a page. HTTP sends any record as it is read.
WHOLE_RECORD_BYTES = 2 << 20
_ENTRY_BYTES = 70
_PART_BYTES = 32 << 10


class GetRecord(Request, tag="record", kw_only=True):
    """The record of a finished match."""

    match: str


class Replay(Request, kw_only=True):
    """A finished match, position by position."""

    match: str
    seat: Seat | None = None
    cursor: str | None = None
    limit: Annotated[int, Meta(ge=1)] = FRAMES_PER_PAGE


class FramePage(Page[Frame], frozen=True):
    pass


@operation("GET", "/api/matches/{match}")
async def record(call: Call, request: GetRecord) -> Record:
    return await whole_record(call, await find_match(call, request.match))


@in_parts(GetRecord)
async def record_in_parts(call: Call, request: GetRecord) -> AsyncIterator[bytes]:
    async for part in record_parts(call, await find_match(call, request.match)):
        yield part


async def whole_record(call: Call, match: Archived) -> Record:
    writer, entries, size = RecordWriter(match), list[RecordEntry](), 0
    async with aclosing(_log(call, match)) as log:
        while match.is_open and (logged := await anext(log, None)):
            size += _ENTRY_BYTES + len(logged.move or "")
            if size > WHOLE_RECORD_BYTES:
                where = f"GET /api/matches/{match.summary.id}"
                raise Refusal("bad_request", f"This record is too long to send here. Use {where}.")
            entry = writer.add(logged)
            # Decoded, a move may take thirty times the room.
            entries.append(replace(entry, move=Raw(logged.move)) if logged.move else entry)
    return writer.finish(entries)


async def record_parts(call: Call, match: Archived) -> AsyncIterator[bytes]:
    writer = RecordWriter(match)
    if not match.is_open:
        yield encode(writer.finish([]))
        return
    part, comma = bytearray(encode(writer.heading).removesuffix(b'],"hash":""}')), b""
    async for logged in _log(call, match):
        part += comma + encode(writer.add(logged))
        comma = b","
        if len(part) > _PART_BYTES:
            yield bytes(part)
            part.clear()
    yield bytes(part + b'],"hash":%s}' % encode(writer.finish([]).hash))


@operation("GET", "/api/matches/{match}/replay")
async def replay(call: Call, request: Replay) -> FramePage:
    match, seat = await find_match(call, request.match), request.seat
    stays = None if seat is None else _admit_to_seat(match, seat, call.user_id)
    read, game = call.site.database.read, call.hall.games.get(match.summary.game)
    await call.bill.queue_as_long()
    last_ply = await rebuilt_last_ply(call, match.summary.id)
    first = read_cursor(request.cursor) or 0
    end = min(first + min(request.limit, FRAMES_PER_PAGE), last_ply + 1)
    # An entry's number is never below its ply.
    draw = drawer(game.rules if game else None, match.seed, match.is_open)
    page, number = ReplayPage(seat, first, end, draw, stays), first - 1
    while run := await read(runs.next_run_showing, match.summary.id, number, first, page.end):
        for logged in run:
            page.add(logged)
            await call.give_way()
        number = run[-1].number
    if first < end and not page.frames:
        raise Refusal("not_found", "What is stored of this part of the match is damaged.")
    return FramePage(page.frames, str(page.end) if page.end <= last_ply else None)


def _admit_to_seat(match: Archived, seat: Seat, user: str | None) -> list[Span] | None:
    """Refuse a reader who may not have a seat's view. Returns the stays that limit it, if any."""
    summary = match.summary
    if not 0 <= seat < summary.seats:
        raise Refusal("bad_request", f"The seats are 0 to {summary.seats - 1}.")
    if summary.stays is UNSET:
        player = summary.players[seat].user
        if match.is_open or (player and player.id == user):
            return None
    elif own := [s for s in summary.stays if s.seat == seat and s.user and s.user.id == user]:
        return [(stay.joined, stay.vacated) for stay in own]
    raise Refusal("forbidden", "This game keeps each seat's view to that seat's player.")


async def find_match(call: Call, match_id: str) -> Archived:
    """A finished match without its log, closed if its game keeps its records closed today."""
    match = await call.site.database.read(history.finished, match_id)
    if match is None:
        raise Refusal("not_found", "No finished match has that id.")
    game = call.hall.games.get(match.summary.game)
    return replace(match, is_open=False) if game and not game.rules.has_open_record else match


async def _log(call: Call, match: Archived) -> AsyncGenerator[Logged, None]:
    number = 0
    await call.bill.queue_as_long()
    while some := await call.site.database.read(runs.log_after, match.summary.id, number):
        for logged in some:
            yield logged
            await call.give_way()
        number = some[-1].number
