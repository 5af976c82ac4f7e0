"""Note who walks out on a live match with strangers. Too many such make a player wait to seek."""

from turnhall.hall.table.draft import Draft
from turnhall.hall.table.writes import Abandoned
from turnhall.rules.outcome import Seat


def note(draft: Draft, seat: Seat) -> None:
    """Count the match against this seat's player, if they have left someone waiting.

    Call it after the entry that they caused.
    """
    room, presence = draft.before.room, draft.presence
    user, settings = room.user_at(seat), room.settings
    if user is None or room.match is None or user in presence.interrupted:
        return
    is_exempt = room.parked or room.tournament or room.is_drop_in or settings.is_correspondence
    if is_exempt or not (room.paired or settings.public):
        return
    if any(other != user and presence.is_here(other, draft.now) for other in room.held):
        draft.writes.append(Abandoned(user, room.match, draft.wall))
