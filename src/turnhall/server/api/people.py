"""Find other players, follow them and block them."""

import asyncio
import math
from collections.abc import Sequence
from functools import partial
from typing import Annotated

from msgspec import Meta

from turnhall.hall.table.blocking import keep_apart
from turnhall.language import tr
from turnhall.protocol.commands import Request
from turnhall.protocol.limits import BLOCKS_PER_USER, FOLLOWS_PER_USER, NEW_TIES
from turnhall.protocol.people import Person, Stats
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.text import fold
from turnhall.protocol.user import User
from turnhall.server.api.history import find_account
from turnhall.server.api.online import look_for
from turnhall.server.api.operation import Call, Done, internal, operation
from turnhall.store.play import directory, ratings, totals
from turnhall.store.users import names, ties

_MOST_FOUND = 20


class FindUsers(Request, kw_only=True):
    """The users whose names start with `name`."""

    name: Annotated[str, Meta(max_length=256)] = ""


class AboutUser(Request, kw_only=True):
    user: str


class GetStats(AboutUser, tag="stats"):
    """A user's totals and ranks, and your score against them."""


class Follow(AboutUser):
    """Follow a user, to see when they are online. They are not told."""


class Unfollow(AboutUser):
    """Stop following a user."""


class Block(AboutUser):
    """Never be paired with a user, nor be invited, joined, followed or spoken to by them."""


class Unblock(AboutUser):
    """Lift your block of a user."""


class ListFollows(Request, tag="follows"):
    """The users you follow, with those who are online first."""


class ListBlocks(Request, tag="blocks"):
    """The users you have blocked."""


class ReadRestrictions(Request, kw_only=True):
    users: list[str]


class KeepApart(Request, kw_only=True):
    table: str


@operation("GET", "/api/users")
async def find_users(call: Call, request: FindUsers) -> list[Person]:
    if not fold(request.name):
        return []
    found = await call.site.database.read(names.starting_with, request.name, _MOST_FOUND)
    return await describe(call, found)


@operation("GET", "/api/users/{user}/stats")
async def stats(call: Call, request: GetStats) -> Stats:
    user = (await find_account(call, request.user)).user
    read, viewer = call.site.database.read, call.user_id
    return Stats(
        person=(await describe(call, [user]))[0],
        totals=await read(totals.by_game, user.id, viewer),
        ranks=await read(ratings.ranks_of, user.id),
        score=await read(totals.score, viewer, user.id) if viewer and viewer != user.id else None,
    )


@operation("GET", "/api/me/follows")
async def follows(call: Call, request: ListFollows) -> list[Person]:
    people = await describe(call, await call.site.database.read(ties.followed_by, call.user.id))
    return sorted(people, key=lambda person: not person.online)


@operation("POST", "/api/me/follows")
async def follow(call: Call, request: Follow) -> Person:
    other = await _other(call, request)
    call.site.limits.spend(NEW_TIES, call.address)
    most = FOLLOWS_PER_USER if call.site.limits.enabled else math.inf
    await call.site.database.write_at_once(ties.follow, call.user.id, other.id, most)
    return (await describe(call, [other]))[0]


@operation("DELETE", "/api/me/follows/{user}")
async def unfollow(call: Call, request: Unfollow) -> Person:
    other = await _other(call, request)
    await call.site.database.write_at_once(ties.unfollow, call.user.id, other.id)
    return (await describe(call, [other]))[0]


@operation("GET", "/api/me/blocks")
async def blocks(call: Call, request: ListBlocks) -> list[Person]:
    blocked = await call.site.database.read(ties.blocked_by, call.user.id)
    return [Person(user, blocked=True) for user in blocked]


@operation("POST", "/api/me/blocks")
async def block(call: Call, request: Block) -> Person:
    user, other, site = call.user.id, await _other(call, request), call.site
    site.limits.spend(NEW_TIES, call.address)
    most = BLOCKS_PER_USER if site.limits.enabled else math.inf
    await site.database.write_at_once(ties.block, user, other.id, most)
    await site.router.run_everywhere(call, ReadRestrictions(users=[user]))
    shared = await site.database.read(directory.tables_shared_by, user, other.id)
    # A table that is out of reach parts the two when a match is next asked for.
    await asyncio.gather(*(call.try_to_run(KeepApart(table=table)) for table in shared))
    return Person(other, blocked=True)


@operation("DELETE", "/api/me/blocks/{user}")
async def unblock(call: Call, request: Unblock) -> Person:
    other = await _other(call, request)
    await call.site.database.write_at_once(ties.unblock, call.user.id, other.id)
    await call.site.router.run_everywhere(call, ReadRestrictions(users=[call.user.id]))
    return (await describe(call, [other]))[0]


async def describe(call: Call, users: Sequence[User]) -> list[Person]:
    """Say where these users are, and what they are to the caller."""
    ids, viewer = [user.id for user in users], call.user_id
    followed = await call.site.database.read(ties.followed_among, viewer, ids) if viewer else set()
    sighted, blocked = await look_for(call, ids), call.hall.tables.blocks.blocked_by(viewer)
    return [
        Person(
            user,
            online=user.id in sighted.online,
            playing=sighted.playing.get(user.id),
            followed=user.id in followed,
            blocked=user.id in blocked,
        )
        for user in users
    ]


@internal()
async def read_restrictions(call: Call, request: ReadRestrictions) -> Done:
    """Learn of blocks and silences now. A node that this misses finds them within a second."""
    await call.site.connections.read_restrictions(request.users)
    return Done()


@internal()
async def keep_apart_at_table(call: Call, request: KeepApart) -> Done:
    tables = call.hall.tables
    await call.change(tables.find(request.table), partial(keep_apart, tables.blocks))
    return Done()


async def _other(call: Call, request: AboutUser) -> User:
    user = call.user.id
    other = (await find_account(call, request.user.strip())).user
    if other.id == user:
        raise Refusal("bad_request", tr("That player is you."))
    return other
