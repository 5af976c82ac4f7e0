"""Which function carries out each command, what it may lead to, and which a table takes."""

from collections.abc import Callable
from typing import Any

from turnhall.hall.table import (
    absence,
    chat,
    colours,
    controls,
    hurry,
    invitations,
    moves,
    offers,
    seating,
)
from turnhall.hall.table.draft import Draft
from turnhall.hall.table.room import Room
from turnhall.protocol import commands
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.user import User

# Every command but a move, which needs no draft.
HANDLERS: dict[type[commands.Command], Callable[[Draft, User, Any], None]] = {
    commands.Join: seating.join,
    commands.Leave: seating.leave,
    commands.Decline: invitations.decline,
    commands.Uninvite: invitations.uninvite,
    commands.AddBot: seating.add_bot,
    commands.Ready: seating.ready,
    commands.Unready: seating.unready,
    commands.Colour: colours.colour,
    commands.Start: controls.start,
    commands.Remove: controls.remove,
    commands.MoveSeat: controls.move_seat,
    commands.Configure: controls.configure,
    commands.Resign: moves.resign,
    commands.Abort: moves.abort,
    commands.Claim: absence.claim,
    commands.Draw: offers.draw,
    commands.Takeback: offers.takeback,
    commands.Hurry: hurry.hurry,
    commands.Chat: chat.chat,
    commands.Mute: chat.mute,
}
COMMANDS: tuple[type[commands.Command], ...] = (commands.Move, *HANDLERS)
# Each of these may start a match.
STARTERS = frozenset((commands.Ready, commands.Join, commands.AddBot, commands.Start))
# Each of these leads from a finished match to another.
REOPENERS = frozenset(
    (commands.Ready, commands.Start, commands.Remove, commands.MoveSeat, commands.Configure)
)
# All that a parked table takes.
_WITHOUT_RULES = (
    commands.Abort,
    commands.Resign,
    commands.Leave,
    commands.Chat,
    commands.Mute,
    commands.Decline,
    commands.Uninvite,
)


def check_match(room: Room, command: commands.Command) -> None:
    """Refuse a command that is for an earlier match, or needs the rules of a parked one."""
    if command.match is not None and command.match != room.match:
        raise Refusal("stale_turn", "That match is no longer at this table.")
    if room.parked and type(command) not in _WITHOUT_RULES:
        raise Refusal("unavailable", f"{room.parked} It is kept safe meanwhile.")


def carry_out(draft: Draft, user: User, command: commands.Command, gateway: str | None) -> None:
    """Run a command's handler. A seat remembers the `gateway` through which it was taken."""
    if isinstance(command, commands.Join):
        seating.join(draft, user, command, gateway)
    else:
        HANDLERS[type(command)](draft, user, command)
