"""The notices that a change to a table gives rise to, and those that it makes stale."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

from turnhall.hall.table.presence import Presence
from turnhall.hall.table.room import Room
from turnhall.hall.table.table import Table
from turnhall.hall.table.writes import Notify, Result, Withdraw, Write
from turnhall.rules.outcome import Seat

# By user and kind of notice, who is asking.
_Asked: TypeAlias = dict[tuple[str, str], str | None]


def writes_for_change(
    before: Table, after: Table, writes: Sequence[Write], presence: Presence, now: float, at: float
) -> Iterator[Notify | Withdraw]:
    """`writes` is what the change stores otherwise, and `at` is the time of day."""
    room = after.room
    old, new = _asked(before) if before.version else {}, _asked(after)
    mover = _mover(before, after)
    for user, kind in old:
        # A player who moves twice in a row has been called once, and has come.
        if (user, kind) not in new or (user, kind) == (mover, "turn"):
            yield Withdraw(room.id, kind, user)
    for (user, kind), sender in new.items():
        # A slow game's page may be open and forgotten. If it is seen, it marks the notice as read.
        is_slow = room.settings.is_correspondence and room.in_match
        if (user, kind) not in old and (is_slow or not presence.is_here(user, now)):
            yield Notify(user, kind, at, room.id, room.match, None, room.settings.game, sender)
    for result in writes:
        if isinstance(result, Result):
            yield from _results(room, result, mover, presence)


def _asked(table: Table) -> _Asked:
    """What the table is waiting for each of its players to do, if it is worth a notice."""
    room, position = table.room, table.position
    if room.parked or table.closed or not (len(room.held) > 1 or room.has_bots):
        return {}
    if position is None or not room.in_match:
        return _asked_to_get_ready(room)
    asked: _Asked = {}
    if room.settings.is_correspondence:
        # It names no mover, since who moved last may be a secret.
        asked |= {(u, "turn"): _rival(room, u) for u in _users(room, room.waits_for(position))}
    for proposal in ("draw", "takeback"):
        if agreed := room.agreed_to(proposal):
            others = [seat for seat in room.people_in_play(position) if seat not in agreed]
            asker = room.user_at(agreed[0])
            asked |= {(user, f"{proposal}_offered"): asker for user in _users(room, others)}
    return asked


def _asked_to_get_ready(room: Room) -> _Asked:
    people = {chair.user.id: chair.ready for chair in room.chairs if chair and chair.user}
    unready = [user for user in room.held if not people[user]]
    if room.status == "choosing" and len(room.held) > 1 and not room.paired:
        return {(user, "awaited"): _rival(room, user) for user in unready}
    asker = next((user for user in room.held if people[user]), None)
    if room.status == "over" and asker:
        return {(user, "rematch_offered"): asker for user in unready}
    return {}


def _results(
    room: Room, result: Result, mover: str | None, presence: Presence
) -> Iterator[Notify | Withdraw]:
    """Tell every player how the match ended. It is already read for those who saw that."""
    places, is_live = result.outcome.places, not room.settings.is_correspondence
    if room.paired:
        yield Withdraw(room.id, "paired")
    for user, seats in room.named.items():
        has_seen = user == mover or user not in room.held
        has_seen |= is_live and user in presence.connections
        is_trifle = not places and len(room.named) == 1
        yield Notify(
            user,
            "finished",
            result.at,
            room.id,
            result.match,
            game=room.settings.game,
            sender=_rival(room, user),
            details={"result": _result_for(seats, places)},
            read=has_seen or is_trifle,
        )


def _result_for(seats: Sequence[Seat], places: Sequence[int]) -> str:
    if not places:
        return "aborted"
    if len(seats) > 1 or len(places) == 1:
        return "over"
    if places[seats[0]] > 1:
        return "lost"
    return "won" if max(places) > 1 else "drawn"


def _mover(before: Table, after: Table) -> str | None:
    """The user who has just moved or resigned."""
    entry = (
        after.position.entry if after.position and after.position is not before.position else None
    )
    if entry is None or entry.seat is None or entry.kind not in ("move", "resign"):
        return None
    return after.room.user_at(entry.seat)


def _rival(room: Room, user: str) -> str | None:
    """The other player at a table for two."""
    others = [other for other in room.named if other != user] if len(room.chairs) == 2 else []
    return others[0] if others else None


def _users(room: Room, seats: Sequence[Seat]) -> list[str]:
    return [user for user in map(room.user_at, seats) if user and user in room.held]
