"""Give what a guest has at a table to the account that they have logged in to."""

from msgspec.structs import replace

from turnhall.hall.table.room import Chair, Room
from turnhall.protocol.user import User
from turnhall.protocol.vocabulary import ChatLine


def inherited(room: Room, guest: str, heir: User) -> Room:
    """If both sit at a match, the heir gets both seats, so that neither is forfeited."""
    is_staying = bool(room.held_by(guest) or room.held_by(heir.id))
    is_spare = room.match is None and bool(room.held_by(heir.id))

    def seat(chair: Chair | None) -> Chair | None:
        if chair is None or chair.user is None or chair.user.id not in (guest, heir.id):
            return chair
        if is_spare and chair.user.id == guest:
            return None
        # One user's seats are all held, or all left.
        return replace(chair, user=heir, left=not is_staying)

    def signed(lines: tuple[ChatLine, ...]) -> tuple[ChatLine, ...]:
        return tuple(replace(line, user=heir) if line.user.id == guest else line for line in lines)

    def renamed(user: str) -> str:
        return heir.id if user == guest else user

    chairs = tuple(map(seat, room.chairs))
    return replace(
        room,
        chairs=chairs,
        creator=room.creator and renamed(room.creator),
        status=room.status if all(chairs) or room.match else "waiting",
        players_chat=signed(room.players_chat),
        spectators_chat=signed(room.spectators_chat),
        mutes={renamed(muter): tuple(map(renamed, muted)) for muter, muted in room.mutes.items()},
    )
