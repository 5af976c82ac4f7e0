"""The request by which a client catches up with a lockstep match."""

from collections.abc import Iterator
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Raw, Struct

from turnhall.games.lockstep.rules import Left, Lockstep, Relayed
from turnhall.protocol.commands import Request
from turnhall.protocol.messages import Page
from turnhall.protocol.refusal import Refusal
from turnhall.records.log import Logged, read_seen
from turnhall.server.api.operation import Call, operation, read_cursor
from turnhall.server.api.rebuilding import rebuilt_last_ply
from turnhall.store.play import runs
from turnhall.store.play.open_matches import open_match

COMMANDS_PER_PAGE = 1000
_PAGE_BYTES = 256 * 1024


class _Event(Struct):
    type: str = ""
    number: int = 0


_read_event = msgspec.json.Decoder(_Event).decode


class GetCommands(Request, tag="commands", kw_only=True):
    """The commands of a lockstep match, running or finished, after the number `cursor`."""

    match: str
    cursor: str | None = None
    limit: Annotated[int, Meta(ge=1)] = COMMANDS_PER_PAGE


class CommandPage(Page[Relayed | Left], frozen=True):
    pass


@operation("GET", "/api/matches/{match}/commands")
async def commands(call: Call, request: GetCommands) -> CommandPage:
    games = [game.name for game in call.hall.games if issubclass(game.rules.game, Lockstep)]
    match = await call.site.database.read(open_match, request.match, games)
    if match is None:
        raise Refusal("not_found", "No lockstep match has that id.")
    if match.outcome:
        await rebuilt_last_ply(call, match.id)
    after, limit = read_cursor(request.cursor) or 0, min(request.limit, COMMANDS_PER_PAGE)
    page: list[Any] = []
    # An entry adds at most one command, so none that is wanted comes before this one.
    number, size = after, 0
    while some := await call.site.database.read(runs.log_after, match.id, number):
        number = some[-1].number
        for logged in some:
            for count, event in _commands_in(logged):
                if count <= after:
                    number = max(number, logged.number + after - count)
                elif len(page) == limit or size >= _PAGE_BYTES:
                    return CommandPage(page, str(count - 1))
                else:
                    page.append(Raw(event))
                    size += len(event)
            await call.give_way()
    return CommandPage(page)


def _commands_in(logged: Logged) -> Iterator[tuple[int, bytes]]:
    if logged.seen is None:
        raise Refusal("unavailable", "This match is being upgraded. Try again.")
    for _, event in read_seen(logged.seen).events:
        if (told := _read_event(event)).type in ("command", "left"):
            yield told.number, event
