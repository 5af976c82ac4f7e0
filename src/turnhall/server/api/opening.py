"""Open a table."""

from typing import cast

from turnhall.hall.directory import code_taken, could_be_new_code, new_code
from turnhall.hall.live import LiveTable
from turnhall.protocol import commands
from turnhall.protocol.commands import Request
from turnhall.protocol.limits import TABLES_PER_USER
from turnhall.protocol.messages import TableMessage
from turnhall.protocol.text import read_code, table_key
from turnhall.server.api.codes import WRONG_CODES
from turnhall.server.api.invitations import inviting
from turnhall.server.api.operation import Call, internal, operation
from turnhall.server.router import Answer
from turnhall.store.play import directory


class CreateWithCode(Request, kw_only=True):
    create: commands.Create
    code: str


@operation("POST", "/api/tables")
async def create(call: Call, request: commands.Create) -> TableMessage:
    await check_room(call)
    if request.code is not None:
        chosen = CreateWithCode(create=request, code=read_code(request.code))
        if could_be_new_code(table_key(chosen.code)):
            # `code_taken` tells that a table has it, so this is a guess.
            call.site.limits.spend(WRONG_CODES, call.address)
        return cast("TableMessage", await call.run(chosen))
    while await call.site.database.read(directory.is_taken, code := new_code()):
        pass
    return await _open(call, request, code)


@internal(at_leader=True)
async def create_with_code(call: Call, request: CreateWithCode) -> TableMessage:
    async with call.site.taking_code:
        if await call.site.database.read(directory.is_taken, table_key(request.code)):
            raise code_taken()
        return pass_on(call, await _open(call, request.create, request.code))


async def check_room(call: Call) -> None:
    """Refuse a user who has too many tables. The hall counts only those that are in memory."""
    user, limits = call.user, call.site.limits
    call.hall.opener.check_room_for(user)
    if limits.enabled:
        unfinished = await call.site.database.read(directory.count_unfinished, user.id)
        limits.cap(unfinished, TABLES_PER_USER, "tables")


async def _open(call: Call, request: commands.Create, code: str) -> TableMessage:
    opened = Answer[LiveTable]()
    async with inviting(call, request.invite) as invitees:
        call.hall.opener.create(call.user, request, code, opened.set, call.me.gateway, invitees)
        live = await opened.get()
    return live.table_message(call.user_id, call.hall.time.now())


def pass_on(call: Call, table: TableMessage) -> TableMessage:
    """Pass a new table on to another node, so that the leader does not keep them all."""
    if live := call.hall.tables.peek(table.id):
        call.hall.loader.pass_on(live)
    return table
