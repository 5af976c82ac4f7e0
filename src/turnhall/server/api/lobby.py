"""The requests that list tables. The store says which tables, and each table gives its details."""

import asyncio
from collections.abc import Iterable

from msgspec import UNSET
from msgspec.structs import asdict

from turnhall.hall.matchmaking.demand import Wanted
from turnhall.hall.table.room import Shelf
from turnhall.protocol.commands import Request
from turnhall.protocol.messages import Listing, LobbyPage
from turnhall.protocol.replies import MyTable
from turnhall.server.api.operation import (
    Call,
    Paged,
    Wait,
    age_cursor,
    internal,
    operation,
    read_age,
)
from turnhall.server.lobby import lobby_page
from turnhall.store.play import directory

_GLANCES_AT_ONCE = 20


class ListTables(Paged, tag="tables", kw_only=True):
    """Public tables, newest first, and what others are seeking."""

    status: Shelf = "waiting"
    game: str | None = None
    after: str | None = None
    wait: Wait = 0


class ListWanted(Request):
    pass


class Glance(Request, kw_only=True):
    table: str


@operation("GET", "/api/tables")
async def lobby(call: Call, request: ListTables) -> LobbyPage:
    game = call.hall.games.find(request.game).name if request.game else None
    before, size = read_age(request.cursor), request.size

    async def page() -> LobbyPage:
        ages = await call.site.database.read(
            directory.lobby, request.status, game, before, size + 1
        )
        tables = await glance_at(call, (table for _, table in ages[:size]))
        is_waiting = request.status == "waiting"
        listed = (t for t in tables if (t.has_room if is_waiting else t.status != "waiting"))
        items = list(map(listing_of, listed))
        more = age_cursor(*ages[size - 1]) if len(ages) > size else None
        wanted = await call.site.lobby.wanted(game) if is_waiting and not before else []
        # A block is no bar to watching.
        viewer = call.user_id if is_waiting else None
        return lobby_page(items, more, wanted, viewer, call.hall.tables.blocks)

    return await call.poll(call.site.lobby.changed, page, request.after, request.wait)


@internal(at_leader=True)
async def list_wanted(call: Call, request: ListWanted) -> list[Wanted]:
    return call.hall.seeks.demand.listed


@internal()
async def glance(call: Call, request: Glance) -> MyTable:
    live, now = call.hall.tables.find(request.table), call.hall.time.now()
    table, seats = live.committed, live.committed.room.seats_of(call.user_id)
    your_turn, seconds_left, counting = False, None, False
    if seats and table.position:
        stopped = call.hall.commits.is_down
        state = live.state(call.user_id, table.version, now, stopped=stopped, draws=False)
        assert state.seat is not None
        your_turn = state.seat in state.active and table.position.in_play(state.seat)
        your_turn &= state.seat not in table.position.arranged.excused
        seconds_left = state.clocks[state.seat] if state.clocks else None
        counting = state.seat in state.running
        if your_turn and not counting and state.first_move_in is not UNSET:
            seconds_left, counting = state.first_move_in, True
    listing = asdict(live.listing(now))
    return MyTable(**listing, your_turn=your_turn, seconds_left=seconds_left, counting=counting)


async def glance_at(call: Call, tables: Iterable[str]) -> list[MyTable]:
    """Ask each of these tables for its listing. Skip any that has closed or cannot be reached."""
    glances: list[asyncio.Task[MyTable | None]] = []
    for table in tables:
        glances.append(
            asyncio.create_task(call.bill.measured(call.try_to_run(Glance(table=table))))
        )
        if len(glances) % _GLANCES_AT_ONCE == 0:
            await call.bill.give_way()
    return [table for table in await asyncio.gather(*glances) if table]


def listing_of(table: Listing) -> Listing:
    return Listing(**{field: getattr(table, field) for field in Listing.__struct_fields__})
