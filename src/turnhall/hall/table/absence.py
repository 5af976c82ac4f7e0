"""Who is holding a match up, and what their absence allows the others to do."""

import math

from turnhall.hall.table import abandoning
from turnhall.hall.table.draft import Draft
from turnhall.hall.table.presence import Presence
from turnhall.hall.table.room import Room
from turnhall.hall.table.table import Table
from turnhall.protocol import commands
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.settings import Settings
from turnhall.protocol.user import User
from turnhall.rules.entry import Entry
from turnhall.rules.outcome import Seat

# How long bots play on for someone who was put out of the match, and has stopped watching.
_ONLOOKER_SECONDS = 30


def claim(draft: Draft, user: User, command: commands.Claim) -> None:
    """Make the seats that have held the match up from afar forfeit."""
    mine = draft.seats_in_play(user.id)
    gone = [s for s in claimable(draft.before, draft.presence, draft.now) if s not in mine]
    if not gone:
        raise Refusal("forbidden", "Nobody who is to move has been away for long enough.")
    for seat in gone:
        if draft.room.in_match and draft.running().in_play(seat):
            draft.enter(Entry("abandon", seat))
            abandoning.note(draft, seat)


def claimable(table: Table, presence: Presence, now: float) -> list[Seat]:
    return [seat for seat, moment in claim_times(table, presence).items() if now >= moment]


def claim_times(table: Table, presence: Presence) -> dict[Seat, float]:
    """When each seat that is to move can be claimed against, if its player stays away."""
    room = table.room
    patience = claim_after(room.settings)
    return {
        seat: max(presence.last_seen(room.user_at(seat) or ""), turn_began(table, seat)) + patience
        for seat in (room.waits_for(table.position) if table.position else ())
    }


def claim_after(settings: Settings) -> float:
    """How long a player must be both away and to move before the others can claim the match."""
    if settings.clock is None:
        return 120
    if settings.is_correspondence:
        return math.inf
    return min(max(40, settings.clock.expected_seconds / 15), 240)


def deserted_at(table: Table, presence: Presence) -> float:
    """When no person will be left in a running match, so that only bots would be playing."""
    assert table.position is not None
    room, position = table.room, table.position
    if room.tournament and room.is_drop_in and len(room.held) < _fewest_to_go_on(room):
        return -math.inf
    if room.held and (not position.gone or room.people_in_play(position)):
        return math.inf
    onlookers = room.members() - {room.user_at(seat) for seat in position.departed}
    return max(map(presence.last_seen, onlookers), default=-math.inf) + _ONLOOKER_SECONDS


def _fewest_to_go_on(room: Room) -> int:
    """At a tournament's table, nobody else can come to fill a chair."""
    return max(2, room.settings.fewest_players or 0)


def turn_began(table: Table, seat: Seat) -> float:
    """When this seat came to be the one to move. Infinity if its clock has yet to start."""
    if table.game.tick_seconds:
        return -math.inf
    if table.clocks is None:
        return table.changed_at
    since = table.clocks[seat].since
    return math.inf if since is None else since
