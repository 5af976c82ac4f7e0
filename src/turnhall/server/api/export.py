"""Everything about one user. It may be large, so their records are read a page at a time."""

import asyncio
from collections.abc import AsyncIterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from turnhall.hall.commands import Request
from turnhall.hall.limits import Rate
from turnhall.hall.messages import Listing, encode
from turnhall.hall.records import Record, Summary, write_record
from turnhall.hall.refusal import Refusal
from turnhall.server.api.accounts import ListTokens, TokenInfo
from turnhall.server.api.history import GetUser, Profile, find_match
from turnhall.server.api.lobby import glance_at, listing_of
from turnhall.server.api.operation import Call, operation, read_cursor
from turnhall.store.directory import tables_naming
from turnhall.store.history import finished_by, history

# Counted in pages. HTTP sends them all at once, for the price of `_WHOLE`.
EXPORTS = Rate(1, 60, "exports")
_WHOLE = 10
MATCHES_PER_PAGE = 100
_PAGE_BYTES = 256 * 1024
_BYTES_PER_ENTRY = 80


class GetExport(Request, tag="export", kw_only=True):
    """What is stored about you, with the record of each of your finished matches."""

    cursor: str | None = None


class Export(Struct):
    user: Profile
    tokens: list[TokenInfo]
    tables: list[Listing]
    chat: list[str]
    next: str | None
    # Last, so that `whole_export` can fill them in.
    matches: list[Summary]
    records: list[Record]


@operation("GET", "/api/me/export")
async def export(call: Call, request: GetExport) -> Export:
    user = call.user.id
    call.site.limits.spend(EXPORTS, user, 1 if call.send else _WHOLE)
    rooms = await call.site.database.read(tables_naming, user)
    seated = await glance_at(call, (room.id for room in rooms if room.held_by(user)))
    lines = [line for room in rooms for line in (*room.players_chat, *room.spectators_chat)]
    matches, records, more = await _page(call, request.cursor)
    return Export(
        user=await call.run(GetUser(user=user)),
        tokens=await call.run(ListTokens()),
        tables=[listing_of(table) for table in seated],
        chat=[line.text for line in lines if line.user.id == user],
        next=more,
        matches=matches,
        records=records,
    )


async def whole_export(call: Call, page: Export) -> AsyncIterator[bytes]:
    """One JSON document, with the matches and records of this page and of all that follow it."""
    empty = replace(page, next=None, matches=[], records=[])
    head, between, tail = encode(empty).rsplit(b"[]", 2)
    yield head + b"[" + await _items(page.matches)
    before = read_cursor(page.next)
    while before is not None:
        asked = call.user.id, call.user.id, None, before, MATCHES_PER_PAGE
        matches, before = await call.site.database.read(history, *asked)
        yield await _items(matches, b",")
    yield b"]" + between + b"[" + await _items(page.records)
    while page.next is not None:
        _, page.records, page.next = await _page(call, page.next)
        yield await _items(page.records, b",")
    yield b"]" + tail


async def _items(items: Sequence[Summary], comma: bytes = b"") -> bytes:
    """A part of a JSON array."""
    return comma + (await asyncio.to_thread(encode, items))[1:-1] if items else b""


async def _page(call: Call, cursor: str | None) -> tuple[list[Summary], list[Record], str | None]:
    """One page is made at a time on the whole site, so that exports cannot crowd out play."""
    matches: list[Summary] = []
    records: list[Record] = []
    size, before = 0, read_cursor(cursor)
    async with call.site.exporting:
        read = call.site.database.read
        for number, match_id in await read(finished_by, call.user.id, before, MATCHES_PER_PAGE + 1):
            if len(records) == MATCHES_PER_PAGE or size >= _PAGE_BYTES:
                return matches, records, str(before)
            before = number
            try:
                match = await find_match(call, match_id)
            except Refusal as refusal:
                if refusal.code != "not_found":
                    raise
                continue  # It is damaged, and the log says so.
            matches.append(match.summary)
            records.append(await asyncio.to_thread(write_record, match))
            size += sum(_BYTES_PER_ENTRY + len(logged.move or "") for logged in match.log)
    return matches, records, None
