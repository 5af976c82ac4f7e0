"""Chat. It is stored, but is no new version: that would tell players when spectators speak."""

from msgspec.structs import replace

from turnhall.hall.table.draft import Draft
from turnhall.hall.table.room import EVERYONE, Room
from turnhall.protocol import commands
from turnhall.protocol.limits import CHAT_LINES
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.text import MAX_CHAT, read_line
from turnhall.protocol.user import User
from turnhall.protocol.vocabulary import ChatLine

_MUTES_PER_USER = 20
_MUTERS_PER_TABLE = 200


def chat(draft: Draft, user: User, command: commands.Chat) -> None:
    text = read_line(command.text, "A message", MAX_CHAT)
    if draft.room.seats_of(user.id):
        draft.require("chat")
    side = "players_chat" if draft.room.seats_of(user.id) else "spectators_chat"
    lines: tuple[ChatLine, ...] = getattr(draft.room, side)
    line = ChatLine(lines[-1].number + 1 if lines else 1, user, text)
    draft.set(room=replace(draft.room, **{side: (*lines, line)[-CHAT_LINES:]}))


def mute(draft: Draft, user: User, command: commands.Mute) -> None:
    room, target = draft.room, command.user or EVERYONE
    muted = tuple(other for other in room.mutes.get(user.id, ()) if other != target)
    if command.muted:
        if len(muted) >= _MUTES_PER_USER and target != EVERYONE:
            raise Refusal("bad_request", "You have muted as many as you can. Mute everyone.")
        muted += (target,)
    mutes = {muter: theirs for muter, theirs in room.mutes.items() if muter != user.id}
    if len(mutes) >= _MUTERS_PER_TABLE:
        del mutes[next(muter for muter in mutes if not room.seats_of(muter))]
    draft.set(room=replace(room, mutes=mutes | ({user.id: muted} if muted else {})))


def heard_by(room: Room, *, is_player: bool, muted: tuple[str, ...]) -> list[ChatLine]:
    if EVERYONE in muted:
        return []
    lines = room.players_chat if is_player else room.spectators_chat
    return [line for line in lines if line.user.id not in muted]


def rename(draft: Draft, user: User, *, erase_chat: bool) -> None:
    """Bring the table up to date with a user's new name."""
    room = renamed(draft.room, user, erase_chat=erase_chat)
    draft.change(chairs=room.chairs)
    if room != draft.room:
        draft.set(room=room)


def renamed(room: Room, user: User, *, erase_chat: bool) -> Room:
    def updated(lines: tuple[ChatLine, ...]) -> tuple[ChatLine, ...]:
        kept = (line for line in lines if not (erase_chat and line.user.id == user.id))
        return tuple(replace(line, user=user) if line.user.id == user.id else line for line in kept)

    theirs = room.seats_of(user.id)
    chairs = (
        replace(c, user=user) if c and at in theirs else c for at, c in enumerate(room.chairs)
    )
    return replace(
        room,
        chairs=tuple(chairs),
        players_chat=updated(room.players_chat),
        spectators_chat=updated(room.spectators_chat),
    )
