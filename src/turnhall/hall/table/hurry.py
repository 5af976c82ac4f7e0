"""Lets the people in a match cut short the pauses that bots make for their sake."""

from turnhall.hall.table.draft import Draft
from turnhall.hall.table.presence import Presence
from turnhall.hall.table.table import Table
from turnhall.language import tr
from turnhall.protocol import commands
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.user import User

# Not nothing, so that one table cannot fill the bots' workers or flood its watchers.
HURRIED_PACE = 0.04


def hurry(draft: Draft, user: User, command: commands.Hurry) -> None:
    draft.seats_held(user.id)
    if not (draft.room.in_match and draft.room.match):
        raise Refusal("forbidden", tr("There is no match to hurry."))
    if command.on:
        draft.presence.hurrying[user.id] = draft.room.match
    else:
        draft.presence.hurrying.pop(user.id, None)


def is_hurried(table: Table, presence: Presence, now: float) -> bool:
    """Whether only bots are to move, and everyone who is waiting for them has asked."""
    room, position = table.room, table.position
    if not (presence.hurrying and position):
        return False
    seats = {seat: user for user, held in room.held.items() for seat in held}
    # In a race a bot's pace is its strength, and in a game of secrets it is its disguise.
    if any(seat in seats and seat not in position.departed for seat in position.active):
        return False
    here = {seat: user for seat, user in seats.items() if presence.is_here(user, now)}
    gone = {*position.out, *position.departed}
    waiting = [user for seat, user in here.items() if seat not in gone] or list(here.values())
    return bool(waiting) and all(presence.hurrying.get(user) == room.match for user in waiting)
