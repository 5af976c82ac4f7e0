"""Who has the creator's controls. A creator who is away lends them, until they come back."""

import math

from turnhall.hall.table.presence import Presence
from turnhall.hall.table.room import Room

# Long enough to leave the page and send its link to a friend.
AWAY_SECONDS = 60


def acting_creator(room: Room, presence: Presence, now: float) -> str | None:
    """The creator, or else the player who has been there longest. None if there is no creator."""
    if not room.held_by(room.creator):
        return None
    if now < lent_at(room, presence):
        return room.creator
    return presence.first_here(room.held, now) or room.creator


def lent_at(room: Room, presence: Presence) -> float:
    """When the creator will have been away for too long. By days, being away is usual."""
    if room.creator is None or room.in_match or room.settings.is_correspondence:
        return math.inf
    return presence.last_seen(room.creator) + AWAY_SECONDS
