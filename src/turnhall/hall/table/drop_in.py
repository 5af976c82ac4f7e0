"""Seat people in a `DropIn` match, and give up the chairs of those who stay away.

A chair is empty in the room exactly when it is empty for the rules. `Draft.reach` frees it.
"""

import math
from collections.abc import Iterator

from turnhall.hall.table.draft import Draft
from turnhall.hall.table.presence import Presence
from turnhall.hall.table.room import Room
from turnhall.rules.entry import Entry
from turnhall.rules.outcome import Seat

AWAY_SECONDS = 300


def deal_in_everyone(draft: Draft) -> None:
    """Tell a new match's rules of all who are seated, ready or not."""
    for seat, chair in enumerate(draft.room.chairs):
        if chair and draft.room.in_match:
            deal_in(draft, seat)
    for user in draft.room.members():
        draft.presence.excuse(user, draft.now)


def deal_in(draft: Draft, seat: Seat) -> None:
    """Tell the rules of whoever has this chair. They may turn them away again."""
    draft.change_chair(seat, joined=draft.running().ply + 1)
    draft.save_stay(seat)
    draft.enter(Entry("join", seat))


def away_times(room: Room, presence: Presence) -> Iterator[tuple[float, Seat]]:
    """When each seat's player will have been away for too long to keep it."""
    if room.is_drop_in and not room.settings.is_correspondence:
        for user, seats in room.held.items():
            if (seen := presence.last_seen(user)) < math.inf:
                yield seen + AWAY_SECONDS, seats[0]
