"""Give what a guest has at a table to the account that they have logged in to."""

from msgspec.structs import replace

from turnhall.hall.table.chat_log import ChatLog
from turnhall.hall.table.draft import Draft
from turnhall.hall.table.room import Chair, Room
from turnhall.protocol.user import User


def inherit(guest: str, heir: User, draft: Draft) -> None:
    room, chat = inherited(draft.room, draft.table.chat, guest, heir)
    draft.set(chat=chat)
    if room != draft.room:
        draft.set(room=room)
        draft.shown = True
        # Or the account would count as away since the table was opened.
        draft.presence.linger(heir.id, draft.now)


def inherited(room: Room, chat: ChatLog, guest: str, heir: User) -> tuple[Room, ChatLog]:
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

    def renamed(user: str) -> str:
        return heir.id if user == guest else user

    invited = {
        renamed(each.user.id): replace(
            each, user=heir if each.user.id == guest else each.user, inviter=renamed(each.inviter)
        )
        for each in room.invited
    }
    chairs = tuple(map(seat, room.chairs))
    after = replace(
        room,
        chairs=chairs,
        invited=tuple(invited.values()),
        barred=tuple(map(renamed, room.barred)),
        keeper=room.keeper and renamed(room.keeper),
        creator=room.creator and renamed(room.creator),
        status=room.status if all(chairs) or room.match else "waiting",
        mutes={renamed(muter): tuple(map(renamed, muted)) for muter, muted in room.mutes.items()},
    )
    return after, chat.inherited(guest, heir, room.named, after.named)
