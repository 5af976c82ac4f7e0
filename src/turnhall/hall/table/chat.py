"""Chat: who may say what to whom. A line is no new version, which would tell everyone of it."""

from collections.abc import Collection

from msgspec.structs import replace

from turnhall.hall.table.chat_log import ANY_PLAYER, SPECTATORS, ChatLog, Heard
from turnhall.hall.table.draft import Draft
from turnhall.hall.table.room import EVERYONE, Room
from turnhall.hall.table.table import Table
from turnhall.protocol import commands
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.text import MAX_CHAT, read_line
from turnhall.protocol.user import User
from turnhall.protocol.vocabulary import ChatLine
from turnhall.rules.arrangements import TABLE

_SPECTATORS_CHANNEL = "spectators"
_MUTES_PER_USER = 20
_MUTERS_PER_TABLE = 200


def chat(draft: Draft, user: User, command: commands.Chat) -> None:
    text, table = read_line(command.text, "A message", MAX_CHAT), draft.table
    if table.room.seats_of(user.id):
        draft.require("chat")
        channel = TABLE if command.channel is None else command.channel
        hearers = _hearers(table, user.id, channel)
    elif command.channel in (None, _SPECTATORS_CHANNEL):
        channel, hearers = _SPECTATORS_CHANNEL, [SPECTATORS]
    else:
        raise _may_not_speak()
    draft.set(chat=table.chat.with_line(user, text, channel, hearers))


def _hearers(table: Table, speaker: str, name: str) -> Collection[str]:
    """Who hears a player in this channel just now. Refuses one who may not speak there."""
    room, position = table.room, table.position
    channel = position.arranged.channel(name) if position else None
    if channel and any(seat in channel.speak for seat in room.seats_of(speaker)):
        return [user for seat in channel.hear if (user := room.user_at(seat))]
    if channel or name != TABLE:
        raise _may_not_speak()
    # What is said while a table fills up is also meant for those who have yet to come.
    return room.named if position or room.is_drop_in else [ANY_PLAYER, *room.named]


def _may_not_speak() -> Refusal:
    """It is the same whether or not the channel exists."""
    return Refusal("forbidden", "You cannot speak in that channel now.")


def may_be_secret(table: Table, command: commands.Command) -> bool:
    """Whether this could be a line that some of the players must not learn of."""
    position = table.position
    return type(command) is commands.Chat and bool(position and position.arranged.channels)


def heard_by(table: Table, user: str | None) -> Heard:
    """A player's own lines, and for anyone else the spectators'."""
    return table.chat.heard_by(user if user and user in table.room.named else SPECTATORS)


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


def unmuted(heard: Heard, muted: tuple[str, ...]) -> list[ChatLine]:
    if EVERYONE in muted:
        return []
    return [line for line in heard.lines if line.user.id not in muted] if muted else heard.lines


def said_by(room: Room, chat: ChatLog, user: str) -> list[str]:
    """A user's own lines, for their export.

    In a match, only those that they can still read: when the others go tells of lines unheard.
    """
    readable = chat.heard_by(user if user in room.named else SPECTATORS).ids
    lines = [chat.lines[line_id] for line_id in readable] if room.in_match else chat.lines.values()
    return [line.text for line in lines if line.user and line.user.id == user]


def rename(draft: Draft, user: User, *, erase_chat: bool) -> None:
    """Bring the table up to date with a user's new name."""
    room, chat = renamed(draft.room, draft.table.chat, user, erase_chat=erase_chat)
    draft.change(chairs=room.chairs, invited=room.invited)
    draft.set(chat=chat)


def renamed(room: Room, chat: ChatLog, user: User, *, erase_chat: bool) -> tuple[Room, ChatLog]:
    theirs = room.seats_of(user.id)
    chairs = (
        replace(c, user=user) if c and at in theirs else c for at, c in enumerate(room.chairs)
    )
    chat = chat.renamed(user.id, None if erase_chat else user, room.named)
    invited = (replace(i, user=user) if i.user.id == user.id else i for i in room.invited)
    return replace(room, chairs=tuple(chairs), invited=tuple(invited)), chat
