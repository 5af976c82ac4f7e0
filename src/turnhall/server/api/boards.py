"""The requests behind small boards: a look at a running match, without coming to its table."""

import asyncio
from collections.abc import Hashable
from functools import partial
from typing import Annotated

from msgspec import Meta, Struct

from turnhall.hall.table import views
from turnhall.protocol.commands import Request
from turnhall.protocol.messages import Listing, Page, State
from turnhall.protocol.tournaments import Tournament
from turnhall.server.api.lobby import ListTables, listing_of
from turnhall.server.api.operation import Call, operation
from turnhall.server.api.tables import GetTable
from turnhall.server.api.tournaments import GetTournament, Id

MOST_BOARDS = 12
# How far down a tournament's standings its best boards are looked for.
_LEADERS = 50
# Every visitor to this node gets the same list, and the same state of a match, for so long.
_LIST_SECONDS = 2.0
_STATE_SECONDS = 1.0


class Glimpse(Request, kw_only=True):
    """The match as you may see it, with no moves or events. You do not count as having come."""

    table: str


class ListBoards(Request, tag="boards", kw_only=True):
    """Running public matches, newest first, as a spectator saw them a moment ago."""

    game: str | None = None
    # Gives this tournament's matches instead, public or not, with its leaders' first.
    tournament: Id | None = None
    cursor: str | None = None
    limit: Annotated[int, Meta(ge=1)] = MOST_BOARDS
    # The tags of the states that you have already, with commas between.
    known: Annotated[str, Meta(max_length=1000)] = ""


class LiveBoard(Struct):
    """A running match. `state` is null if its `tag` is among those that were `known`."""

    table: Listing
    tag: str
    state: State | None


class BoardPage(Page[LiveBoard], frozen=True):
    pass


@operation("GET", "/api/tables/{table}/glimpse")
async def glimpse(call: Call, request: Glimpse) -> State:
    table = call.hall.tables.find(request.table).committed
    return views.glimpse(table, call.user_id, call.hall.time.now(), call.hall.commits.is_down)


@operation("GET", "/api/boards")
async def boards(call: Call, request: ListBoards) -> BoardPage:
    game = call.hall.games.find(request.game).name if request.game else None
    size, nobody = min(request.limit, MOST_BOARDS), Call(call.site, None, "")
    query = ListTables(status="playing", game=game, cursor=request.cursor or None, limit=size)
    page: Page[Listing]
    key: Hashable
    if request.tournament:
        tables = partial(_tournament_tables, nobody, request.tournament, size)
        key = "tournament", request.tournament.strip().lower(), size
        page = Page(await call.site.memo.get(key, _LIST_SECONDS, tables), None)
    elif query.cursor:
        # There is no end to the cursors that can be made up, so each caller pays for their own.
        page = await call.run(query)
    else:
        key = "playing", game, size
        page = await call.site.memo.get(key, _LIST_SECONDS, partial(nobody.run, query))
    states = await asyncio.gather(*(_shared_state(nobody, table.id) for table in page.items))
    known, items = request.known.split(","), []
    for table, state in zip(page.items, states, strict=True):
        # The list is the older of the two, and a rematch changes who sits where.
        if state and state.match == table.match:
            tag = f"{table.id}.{state.version}"
            items.append(LiveBoard(table, tag, None if tag in known else state))
    return BoardPage(items, page.next)


async def _tournament_tables(nobody: Call, tournament: str, size: int) -> list[Listing]:
    shown: Tournament = await nobody.run(
        GetTournament(tournament=tournament, limit=_LEADERS, show="playing", pairings=size)
    )
    ids = [each.table for each in shown.standings] + [each.table for each in shown.pairings]
    wanted = [table for table in dict.fromkeys(ids) if table][:size]
    found = await asyncio.gather(*(nobody.try_to_run(GetTable(table=table)) for table in wanted))
    return [listing_of(table) for table in found if table and table.status == "playing"]


async def _shared_state(nobody: Call, table: str) -> State | None:
    """What a spectator sees. None if the table has closed or cannot be reached."""
    look = partial(nobody.try_to_run, Glimpse(table=table))
    state: State | None = await nobody.site.memo.get(("glimpse", table), _STATE_SECONDS, look)
    return state
