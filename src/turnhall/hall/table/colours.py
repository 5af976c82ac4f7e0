"""Players choose their colours before a match. Those who do not are given one."""

from msgspec import UNSET
from msgspec.structs import replace

from turnhall.hall.table.draft import Draft
from turnhall.hall.table.room import Chair
from turnhall.protocol import commands
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.user import User
from turnhall.protocol.vocabulary import COLOURS


def colour(draft: Draft, user: User, command: commands.Colour) -> None:
    seats = draft.seats_held(user.id)
    seat = seats[0] if command.seat is None else command.seat
    if seat not in seats:
        raise Refusal("forbidden", "That seat is not yours.")
    if command.colour is UNSET and command.cursor is UNSET:
        raise Refusal("bad_request", "Give `cursor` or `colour`.")
    draft.require("colours")
    if draft.room.in_match:
        raise Refusal("forbidden", "Colours are fixed while a match is played.")
    if command.colour is not UNSET:
        others = [c for at, c in enumerate(draft.room.chairs) if c and at != seat]
        if command.colour is not None and any(c.colour == command.colour for c in others):
            raise Refusal("colour_taken", "Another player has that colour.")
        draft.change_chair(seat, colour=command.colour)
    if command.cursor is not UNSET:
        draft.presence.cursors[user.id] = command.cursor


def coloured(chairs: list[Chair | None], cursors: dict[str, int]) -> list[Chair | None]:
    """Give those who confirmed no colour their cursor's if it is free, then the first free."""
    colours = [chair.colour if chair else None for chair in chairs]
    for seat, chair in enumerate(chairs):
        cursor = cursors.get(chair.user.id) if chair and chair.user else None
        if colours[seat] is None and cursor not in colours:
            colours[seat] = cursor
    for seat, chair in enumerate(chairs):
        if chair and colours[seat] is None:
            colours[seat] = min(range(COLOURS), key=colours.count)
    return [chair and replace(chair, colour=c) for chair, c in zip(chairs, colours, strict=True)]
