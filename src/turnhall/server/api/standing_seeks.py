"""The request for a seek by days that outlasts its maker's visit.

It is a public table with nobody in charge, so it is stored, listed and given up as any table is.
"""

from typing import cast

from turnhall.hall.live import LiveTable
from turnhall.language import tr
from turnhall.protocol import commands
from turnhall.protocol.messages import TableMessage
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.settings import read_settings
from turnhall.server.api.opening import check_room, pass_on
from turnhall.server.api.operation import Call, operation
from turnhall.server.api.quick_join import join_first
from turnhall.server.api.seeks import suited_rooms
from turnhall.server.api.tables import GetTable
from turnhall.server.api.waiting import check_wait
from turnhall.server.router import Answer


class StandingSeek(commands.Terms, kw_only=True):
    """Look for opponents for a match by days, and go on looking while you are away."""

    any_options: bool = False


@operation("POST", "/api/seeks/standing", at_leader=True)
async def standing_seek(call: Call, request: StandingSeek) -> TableMessage:
    rules = call.hall.games.find(request.game).rules
    wanted = read_settings(
        rules, request.options, request.seats, request.clock, rated=request.rated
    )
    if not wanted.is_correspondence:
        raise Refusal("bad_request", tr("A standing seek needs a clock of `days`."))
    await check_wait(call)
    async with call.site.quick_joining:
        rooms = await suited_rooms(call, request, any_options=request.any_options)
        standing = [room for room in rooms if room.is_standing_seek]
        if own := next((room for room in standing if room.held_by(call.user.id)), None):
            return cast("TableMessage", await call.run(GetTable(table=own.id)))
        await check_room(call)
        others = [*standing, *(room for room in rooms if room.in_match)]
        if table := await join_first(call, others, ready=True, without=request.without):
            return table
        opened = Answer[LiveTable]()
        call.hall.seeks.stand(call.user, wanted, request.without, call.me.gateway, opened.set)
        live = await opened.get()
        return pass_on(call, live.table_message(call.user_id, call.hall.time.now()))
