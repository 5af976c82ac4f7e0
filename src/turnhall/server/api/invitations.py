"""Invite users to a table, and list the invitations that a user has."""

from collections.abc import AsyncIterator, Sequence
from contextlib import ExitStack, asynccontextmanager
from functools import partial

from msgspec.structs import asdict

from turnhall.hall.table import invitations
from turnhall.language import tr
from turnhall.protocol.commands import Invitees, Request
from turnhall.protocol.limits import INVITATIONS, INVITATIONS_TO_ONE, INVITATIONS_TO_ONE_BY_ADDRESS
from turnhall.protocol.messages import TableMessage
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.replies import MyInvitation
from turnhall.protocol.user import User
from turnhall.server.api.history import find_account
from turnhall.server.api.lobby import glance_at, listing_of
from turnhall.server.api.operation import Call, operation
from turnhall.store.play import directory
from turnhall.store.rows import users_by_id

_MOST_LISTED = 50


class Invite(Request, kw_only=True):
    """Keep a seat for each of these users, and tell them. For the table's creator."""

    table: str
    users: Invitees


@operation("POST", "/api/tables/{table}/invite")
async def invite(call: Call, request: Invite) -> TableMessage:
    hall = call.hall
    async with inviting(call, request.users) as users:
        live = hall.tables.find(request.table)
        hall.attendance.touch(live, call.user.id)
        action = partial(invitations.invite, call.user, users, hall.tables.blocks)
        await call.change(live, action)
    return live.table_message(call.user_id, hall.time.now())


@asynccontextmanager
async def inviting(call: Call, names: Sequence[str]) -> AsyncIterator[list[User]]:
    """Find these users, and hold the caller to the limits. What is refused does not count."""
    inviter, limits, users = call.user.id, call.site.limits, dict[str, User]()
    for name in dict.fromkeys(names):
        account = await find_account(call, name.strip())
        if account.banned:
            raise Refusal("forbidden", tr("{name} cannot be invited here.", name=account.user.name))
        users[account.user.id] = account.user
        await call.give_way()
    with ExitStack() as refunds:
        for user in users:
            for rate, who in (
                (INVITATIONS, inviter),
                (INVITATIONS_TO_ONE, (inviter, user)),
                (INVITATIONS_TO_ONE_BY_ADDRESS, (call.address, user)),
            ):
                limits.spend(rate, who)
                refunds.callback(limits.refund, rate, who)
        yield list(users.values())
        refunds.pop_all()


async def invitations_of(call: Call) -> list[MyInvitation]:
    """The caller's newest invitations that await an answer."""
    user, read = call.user.id, call.site.database.read
    rooms = (await read(directory.tables_inviting, user))[:_MOST_LISTED]
    if not rooms:
        return []
    pending = {room.id: room.pending[user] for room in rooms}
    inviters = await read(users_by_id, {each.inviter for each in pending.values()})
    return [
        MyInvitation(
            **asdict(listing_of(table)),
            inviter=inviters[pending[table.id].inviter],
            seconds_left=round(max(0.0, pending[table.id].until - call.hall.time.now()), 3),
        )
        for table in await glance_at(call, pending)
        if any(each.user.id == user and not each.declined for each in table.invited)
    ]
