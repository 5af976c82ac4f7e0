"""Who is online, and who is playing. Each node knows its own part, so all are asked."""

from collections.abc import Sequence
from functools import partial
from heapq import nsmallest

from msgspec import Struct

from turnhall.protocol.commands import Request
from turnhall.protocol.people import Online
from turnhall.protocol.user import User
from turnhall.server.api.operation import Call, internal, operation

_MOST_NAMED = 24
# All who ask this node within so long share one count.
_COUNT_SECONDS = 2.0


class GetOnline(Request, tag="online"):
    """How many users are online, and some of them. It may be two seconds old."""


class CountHere(Request):
    pass


class LookHere(Request, kw_only=True):
    users: Sequence[str]


class Counted(Struct):
    ids: list[str]
    named: list[User]


class Sighted(Struct):
    """Which of some users are online, and by user a public table at which they are playing."""

    online: set[str] = set()
    playing: dict[str, str] = {}


@operation("GET", "/api/online")
async def online(call: Call, request: GetOnline) -> Online:
    count = partial(_count, Call(call.site, None, ""))
    found = await call.site.memo.get("online", _COUNT_SECONDS, count)
    blocks, viewer = call.hall.tables.blocks, call.user_id or ""
    return Online(found.count, [u for u in found.users if not blocks.between(viewer, u.id)])


async def look_for(call: Call, users: Sequence[str]) -> Sighted:
    """Find where these users are, leaving out any who has blocked the caller."""
    blocks, sighted = call.hall.tables.blocks, Sighted()
    if shown := [user for user in users if call.user_id not in blocks.blocked_by(user)]:
        for part in await call.site.router.run_everywhere(call, LookHere(users=shown)):
            sighted.online |= part.online
            sighted.playing |= part.playing
    return sighted


@internal()
async def count_here(call: Call, request: CountHere) -> Counted:
    users = {user.id: user for user in call.site.whereabouts.lately_seen()}
    users |= {c.caller.user.id: c.caller.user for c in call.site.connections.open if c.caller}
    return Counted(list(users), _first(list(users.values())))


@internal()
async def look_here(call: Call, request: LookHere) -> Sighted:
    site, now, sighted = call.site, call.hall.time.now(), Sighted()
    for user in request.users:
        if site.limits.is_connected(user) or site.whereabouts.has_seen(user):
            sighted.online.add(user)
        for live in call.hall.tables.tables_of(user):
            room = live.committed.room
            if room.in_match and room.shelf and live.presence.has_come(user, now):
                sighted.playing[user] = room.id
                sighted.online.add(user)
    return sighted


async def _count(call: Call) -> Online:
    parts: list[Counted] = await call.site.router.run_everywhere(call, CountHere())
    named = {user.id: user for part in parts for user in part.named}
    return Online(len(set().union(*(part.ids for part in parts))), _first(list(named.values())))


def _first(users: list[User]) -> list[User]:
    """The users to name: people before programs, and those who are registered before guests."""
    return nsmallest(_MOST_NAMED, users, key=lambda user: (user.bot, user.guest))
