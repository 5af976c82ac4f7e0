"""The request that seats a user with whoever has waited longest for a casual match."""

from collections.abc import Iterable
from typing import cast

from turnhall.hall.table.room import Room
from turnhall.protocol import commands
from turnhall.protocol.commands import Request, Without
from turnhall.protocol.messages import TableMessage
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.settings import read_settings, with_every_option
from turnhall.server.api.lobby import glance_at
from turnhall.server.api.opening import create, pass_on
from turnhall.server.api.operation import Call, operation
from turnhall.server.api.waiting import check_wait
from turnhall.store.play import directory


class QuickJoin(Request, kw_only=True):
    """Join the oldest public table that is unrated, untimed and has the default options."""

    game: str
    seats: int | None = None
    ready: bool = False
    without: Without = ()
    # Whether to open such a table if there is none.
    or_create: bool = True


@operation("POST", "/api/quick_join", at_leader=True)
async def quick_join(call: Call, request: QuickJoin) -> TableMessage:
    rules = call.hall.games.find(request.game).rules
    wanted = read_settings(rules, None, request.seats, None, rated=False)
    call.hall.tables.restrictions.check_player(call.user)
    await check_wait(call)
    ready, without = request.ready, request.without
    async with call.site.quick_joining:
        rooms = await call.site.database.read(directory.waiting, wanted.game)
        suitable = (
            room for room in rooms if with_every_option(rules, room.settings).terms == wanted.terms
        )
        if table := await join_first(call, suitable, ready=ready, without=without):
            return table
        if not request.or_create:
            raise Refusal("not_found", "Nobody is waiting for that game.")
        opening = commands.Create(
            game=wanted.game, seats=wanted.seats, public=True, ready=ready, without=without
        )
        return pass_on(call, await create(call, opening))


async def join_first(
    call: Call, rooms: Iterable[Room], *, ready: bool, without: Without
) -> TableMessage | None:
    """Seat the caller at the first of these tables that still has a free seat, and company."""
    user = call.user.id
    for room in rooms:
        if room.seats_of(user) or user in room.barred or not await _has_company(call, room):
            continue
        try:
            join = commands.Join(table=room.id, ready=ready, without=without)
            table = cast("TableMessage", await call.run(join))
        except Refusal as refusal:
            is_parked = room.id in call.hall.loader.damaged
            if refusal.code not in ("table_full", "not_found", "forbidden") and not is_parked:
                raise
        else:
            # The rules of a running match may turn a newcomer away.
            if table.yours:
                return table
    return None


async def _has_company(call: Call, room: Room) -> bool:
    """Whether those who sit at a table are there to play. In a running match, one will do."""
    found = await glance_at(call, [room.id])
    if not found or found[0].parked:
        return False
    present = [player.present for player in found[0].players if player and player.user]
    return room.settings.is_correspondence or (any(present) if room.in_match else all(present))
