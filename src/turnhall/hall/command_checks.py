"""Hold a command to what its table does not know of: silences, blocks and the site's limits."""

from turnhall.hall.directory import Directory
from turnhall.hall.opener import Opener
from turnhall.hall.table import blocking
from turnhall.hall.table.commands import REOPENERS, STARTERS
from turnhall.hall.table.draft import Draft
from turnhall.hall.table.room import Room
from turnhall.limits.limiter import Limits
from turnhall.protocol import commands
from turnhall.protocol.limits import ARRIVALS, CHAT, INVITATIONS_TO_ONE
from turnhall.protocol.messages import encode
from turnhall.protocol.user import User


class CommandChecks:
    """Each check raises a `Refusal`, which throws the draft away."""

    def __init__(self, tables: Directory, opener: Opener, limits: Limits) -> None:
        self._tables = tables
        self._opener = opener
        self._limits = limits

    def before(self, draft: Draft, user: User, command: commands.Command) -> None:
        """Check what a command asks for."""
        kind = type(command)
        if kind is commands.Chat:
            self._tables.restrictions.check_speaker(user, draft.wall)
        if kind is commands.Chat or kind is commands.Mute:
            self._limits.spend(CHAT, user.id)
        elif kind in STARTERS or kind in REOPENERS:
            self._check_limits(draft.room, user, command)
            if self._tables.blocks:
                blocking.check(self._tables.blocks, user, command, draft)

    def after(self, draft: Draft, user: User, command: commands.Command) -> None:
        """Count what a command has done: accepted an invitation, or added to a running match."""
        kind, old = type(command), draft.before
        if kind is commands.Join and (invitation := old.room.pending.get(user.id)):
            self._limits.refund(INVITATIONS_TO_ONE, (invitation.inviter, user.id))
        if kind in STARTERS and old.room.in_match and draft.table.position is not old.position:
            self._limits.spend(ARRIVALS, user.id)

    def _check_limits(self, room: Room, user: User, command: commands.Command) -> None:
        """Refuse a seat, a match or a place in the lobby that is one too many."""
        kind = type(command)
        if kind is commands.Join and not room.held_by(user.id):
            self._opener.check_room_for(user)
        elif kind in REOPENERS and room.status == "over":
            self._opener.check_room_for(user)
            if budget := self._limits.budget_of(user.id, None):
                # Each match stores the options again.
                budget.store(len(encode(room.settings)))
        elif kind in STARTERS and not room.in_match:
            self._limits.check_capacity()
        if isinstance(command, commands.Configure) and command.public:
            self._opener.check_listed(user)
