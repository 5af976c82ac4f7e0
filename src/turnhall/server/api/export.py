"""Export all that is stored about one user. It may be large, so it is read a page at a time."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing

from msgspec import UNSET, Struct
from msgspec.structs import asdict, replace

from turnhall.hall.table.chat import said_by
from turnhall.protocol.commands import Request
from turnhall.protocol.messages import Listing, encode
from turnhall.protocol.notices import Notice
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.replies import MyInvitation, PastMatch, Profile
from turnhall.protocol.tournaments import TournamentListing
from turnhall.protocol.user import User
from turnhall.records.record import Archived, Record
from turnhall.server.api.accounts import ListTokens, TokenInfo
from turnhall.server.api.emails import GetSignIn
from turnhall.server.api.history import GetUser
from turnhall.server.api.inbox import Subscribed, notices_to_export, subscriptions_to_export
from turnhall.server.api.invitations import invitations_of
from turnhall.server.api.lobby import glance_at, listing_of
from turnhall.server.api.matches import find_match, record_parts, whole_record
from turnhall.server.api.operation import Call, in_parts, operation, read_cursor
from turnhall.server.api.studies import SavedStudy, studies_to_export
from turnhall.store.moderation import retention
from turnhall.store.play import best_times
from turnhall.store.play.history import finished_by, history
from turnhall.store.play.renaming import chats_naming
from turnhall.store.tournaments import reading
from turnhall.store.users import ties
from turnhall.store.users.sign_in import SignIn

MATCHES_PER_PAGE = 100
_PAGE_BYTES = 256 * 1024


class GetExport(Request, tag="export", kw_only=True):
    """What is stored about you, with the record of each of your finished matches."""

    cursor: str | None = None


class Export(Struct):
    user: Profile
    tokens: list[TokenInfo]
    sign_in: SignIn
    tables: list[Listing]
    invitations: list[MyInvitation]
    follows: list[User]
    blocks: list[User]
    tournaments: list[TournamentListing]
    studies: list[SavedStudy]
    chat: list[str]
    notices: list[Notice]
    subscriptions: list[Subscribed]
    best_times: dict[str, dict[str, float]]
    conduct: retention.Conduct
    next: str | None
    # Last, so that `export_in_parts` can fill them in.
    matches: list[PastMatch]
    records: list[Record]


@operation("GET", "/api/me/export")
async def export(call: Call, request: GetExport) -> Export:
    """Export over the socket, a page of matches at a time."""
    page, size = await _without_matches(call, is_first=not request.cursor), 0
    async with aclosing(_matches(call, read_cursor(request.cursor))) as matches:
        before = None
        async for number, match, is_void in matches:
            if len(page.records) == MATCHES_PER_PAGE or size >= _PAGE_BYTES:
                return replace(page, next=str(before))
            page.matches.append(PastMatch(**asdict(match.summary), voided=is_void or UNSET))
            page.records.append(await whole_record(call, match))
            before, size = number, size + len(encode(page.records[-1]))
    return page


@in_parts(GetExport)
async def export_in_parts(call: Call, request: GetExport) -> AsyncIterator[bytes]:
    """Export over HTTP, as one JSON document with every match."""
    head, between, tail = encode(await _without_matches(call, is_first=not request.cursor)).rsplit(
        b"[]", 2
    )
    first = before = read_cursor(request.cursor)
    yield head + b"["
    comma = b""
    while True:
        asked = call.user.id, call.user.id, None, before, MATCHES_PER_PAGE
        summaries, more = await call.site.database.read(history, *asked)
        if items := encode(summaries)[1:-1]:
            yield comma + items
            comma = b","
        if (before := more) is None:
            break
        await call.give_way()
    yield b"]" + between + b"["
    comma = b""
    async for _, match, _ in _matches(call, first):
        async for part in record_parts(call, match):
            yield comma + part
            comma = b""
        comma = b","
    yield b"]" + tail


async def _without_matches(call: Call, *, is_first: bool) -> Export:
    user = call.user.id
    rooms = await call.site.database.read(chats_naming, user)
    seated = await glance_at(call, (room.id for room, _ in rooms if room.held_by(user)))
    return Export(
        user=await call.run(GetUser(user=user)),
        tokens=await call.run(ListTokens()),
        sign_in=await call.run(GetSignIn()),
        tables=[listing_of(table) for table in seated],
        invitations=await invitations_of(call),
        follows=await call.site.database.read(ties.followed_by, user),
        blocks=await call.site.database.read(ties.blocked_by, user),
        tournaments=await call.site.database.read(reading.listed, user),
        studies=await studies_to_export(call) if is_first else [],
        chat=[text for room, chat in rooms for text in said_by(room, chat, user)],
        notices=await notices_to_export(call),
        subscriptions=await subscriptions_to_export(call),
        best_times=await call.site.database.read(best_times.of_user, user),
        conduct=await call.site.database.read(retention.export, user, call.hall.wall()),
        next=None,
        matches=[],
        records=[],
    )


async def _matches(
    call: Call, before: int | None
) -> AsyncGenerator[tuple[int, Archived, bool], None]:
    """The user's finished matches, newest first, with the next cursor and whether each is void."""
    read = call.site.database.read
    while some := await read(finished_by, call.user.id, before, MATCHES_PER_PAGE):
        for before, match_id, is_void in some:
            await call.give_way()
            try:
                match = await find_match(call, match_id)
            except Refusal as refusal:
                if refusal.code != "not_found":
                    raise
                continue  # It is damaged, and the log says so.
            yield before, match, is_void
