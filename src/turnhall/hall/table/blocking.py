"""Keep two users from starting a match together, if one has blocked the other.

A match that has begun is left alone, so a block is no way out of a loss.
"""

from turnhall.hall.table import seating
from turnhall.hall.table.blocks import Blocks
from turnhall.hall.table.draft import Draft
from turnhall.hall.table.room import Room
from turnhall.language import tr
from turnhall.protocol import commands
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.user import User


def check(blocks: Blocks, user: User, command: commands.Command, draft: Draft) -> None:
    """Run before a command that may seat someone or start a match."""
    room = draft.room
    is_idle_join = isinstance(command, commands.Join) and user.id in room.held
    if is_idle_join or (room.seats_of(user.id) and _is_settled(room)):
        return
    if isinstance(command, commands.Join | commands.Ready | commands.Start):
        company = [*room.held, *room.pending, room.keeper or ""]
        if not blocks.blocked_by(user.id).isdisjoint(company):
            raise Refusal("forbidden", tr("You have blocked someone at this table."))
        if blocks.keep_from(user.id, company):
            raise Refusal("forbidden", tr("You cannot play at this table."))
    keep_apart(blocks, draft)


def keep_apart(blocks: Blocks, draft: Draft) -> None:
    """End the invitations that a block forbids, and between matches part each such pair.

    The one who blocked leaves, unless the table is theirs.
    """
    room, pending = draft.room, draft.room.pending
    invited = (
        each
        for each in room.invited
        if not blocks.keep_from(each.user.id, (each.inviter, *room.held))
        if blocks.blocked_by(each.user.id).isdisjoint(pending)
    )
    draft.change(invited=tuple(invited))
    for blocker in () if _is_settled(room) else room.held:
        for blocked in sorted(room.held.keys() & blocks.blocked_by(blocker)):
            if blocker in draft.room.held and blocked in draft.room.held:
                leaver = draft.chair(room.held[blocked if blocker == room.creator else blocker][0])
                assert leaver.user is not None
                seating.leave(draft, leaver.user, commands.Leave(table=room.id))


def _is_settled(room: Room) -> bool:
    """Whether its players are in a match, or have been paired for one."""
    return room.in_match or (room.paired and room.match is None)
