"""Tell a user's tables and seek of a new name, a ban, a deletion or a guest's login."""

import asyncio
from functools import partial

from turnhall.hall.table import chat, seating
from turnhall.hall.table.draft import Draft
from turnhall.hall.table.inheriting import inherit, inherited
from turnhall.protocol import commands
from turnhall.protocol.commands import Request
from turnhall.protocol.refusal import Refusal, unavailable
from turnhall.protocol.user import User
from turnhall.server.api.operation import REACH_SECONDS, Call, Done, internal
from turnhall.server.api.people import ReadRestrictions
from turnhall.server.api.tournaments import TellTournaments
from turnhall.store.play import directory, renaming
from turnhall.store.users.changes import AccountChange


class RenameAtTable(Request, kw_only=True):
    table: str
    user: User
    expel: bool
    erase_chat: bool


class HandOverAtTable(Request, kw_only=True):
    table: str
    guest: str
    heir: User


class RenameSeeker(Request, kw_only=True):
    user: User
    expel: bool


async def follow_up(call: Call, change: AccountChange) -> None:
    """Apply a change to a user's tables and seek.

    The stored rooms are changed first, since a table may be parked or out of reach.

    Raises `unavailable` if a table has yet to be told.
    """
    await call.run(TellTournaments(user=change.user.id))
    if change.heir:
        await _hand_over(call, change.user, change.heir)
        return
    user, expel, database = change.user, change.must_leave, call.site.database
    erase_chat = change.deleted or change.banned
    edit = partial(chat.renamed, user=user, erase_chat=erase_chat)
    rooms = await database.read(renaming.chats_naming, user.id)
    if any(edit(*stored) != stored for stored in rooms):
        await database.write_at_once(renaming.edit_rooms, user.id, edit)
    tables = await database.read(renaming.awake_tables_naming, user.id) if rooms else set()
    tables |= {room.id for room, _ in rooms if expel and (room.held_by(user.id) or room.invited)}
    await call.run(RenameSeeker(user=user, expel=expel))
    requests = (
        RenameAtTable(table=table, user=user, expel=expel, erase_chat=erase_chat)
        for table in tables
    )
    if not all(await asyncio.gather(*(_tell(call, request) for request in requests))):
        raise unavailable()


async def _hand_over(call: Call, guest: User, heir: User) -> None:
    """Give a guest's seats to the account that they logged in to.

    Each table makes the change itself, since it is a new version. Parked ones are edited.
    """
    tables = call.hall.tables
    if tables.blocks.involve(guest.id) or tables.restrictions.has_silence(guest.id):
        await call.site.router.run_everywhere(call, ReadRestrictions(users=[guest.id, heir.id]))
    await call.run(RenameSeeker(user=guest, expel=True))
    if rooms := await call.site.database.read(directory.tables_naming, guest.id):
        requests = (HandOverAtTable(table=room.id, guest=guest.id, heir=heir) for room in rooms)
        if not all(await asyncio.gather(*(_tell(call, request) for request in requests))):
            raise unavailable()
        edit = partial(inherited, guest=guest.id, heir=heir)
        await call.site.database.write_at_once(renaming.edit_rooms, guest.id, edit)


async def _tell(call: Call, request: RenameAtTable | HandOverAtTable) -> bool:
    """Tell a table of the change, and return whether that is done.

    A parked table gives up the seat when it wakes.
    """
    try:
        await asyncio.wait_for(call.run(request), REACH_SECONDS)
    except TimeoutError:
        return False
    except Refusal as refusal:
        return refusal.code != "unavailable" or request.table in call.hall.loader.damaged
    return True


@internal()
async def rename_at_table(call: Call, request: RenameAtTable) -> Done:
    def change(draft: Draft) -> None:
        chat.rename(draft, request.user, erase_chat=request.erase_chat)
        if request.expel:
            others = (each for each in draft.room.invited if each.user.id != request.user.id)
            draft.change(invited=tuple(others))
        if request.expel and draft.room.held_by(request.user.id):
            seating.leave(draft, request.user, commands.Leave(table=request.table))

    await call.change(call.hall.tables.find(request.table), change)
    return Done()


@internal()
async def hand_over_at_table(call: Call, request: HandOverAtTable) -> Done:
    change = partial(inherit, request.guest, request.heir)
    await call.change(call.hall.tables.find(request.table), change)
    return Done()


@internal(at_leader=True)
async def rename_seeker(call: Call, request: RenameSeeker) -> Done:
    call.hall.seeks.rename(request.user)
    if request.expel:
        call.hall.seeks.unseek(request.user.id)
    return Done()
