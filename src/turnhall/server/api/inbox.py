"""A user's notices, and the browsers to which they are pushed."""

import asyncio
from base64 import b64decode
from functools import partial
from typing import Annotated, TypeAlias

from msgspec import Meta, Struct
from msgspec.structs import replace

from turnhall.protocol.commands import Request
from turnhall.protocol.limits import KEPT_NOTICES, SUBSCRIBING
from turnhall.protocol.notices import Inbox, Notice
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.settings import DAY
from turnhall.server.api.operation import (
    Call,
    Done,
    Paged,
    Wait,
    internal,
    operation,
    read_cursor,
)
from turnhall.server.inbox import sealing
from turnhall.server.inbox.services import HOST, origin_of, service_of
from turnhall.store import push
from turnhall.store.users import inboxes

NoticeId: TypeAlias = Annotated[int, Meta(ge=0, le=2**53)]
Endpoint: TypeAlias = Annotated[str, Meta(max_length=2000)]


class GetInbox(Paged, tag="inbox", kw_only=True):
    """Your notices, newest first."""

    after: str | None = None
    wait: Wait = 0


class ReadInbox(Request, kw_only=True):
    """Mark notices as read: those named, those up to an id, or else all."""

    ids: Annotated[list[NoticeId], Meta(max_length=2 * KEPT_NOTICES)] | None = None
    up_to: NoticeId | None = None


class GetPushKey(Request, tag="push_key"):
    """The key with which a browser subscribes to Web Push."""


class PushKeys(Struct):
    p256dh: Annotated[str, Meta(max_length=100)]
    auth: Annotated[str, Meta(max_length=100)]


class Subscribe(Request, kw_only=True):
    """Have your notices pushed to a browser, for as long as this session lasts."""

    endpoint: Endpoint
    keys: PushKeys
    language: Annotated[str, Meta(pattern=r"^[A-Za-z0-9-]+$", max_length=35)] = "en"
    host: Annotated[str, Meta(pattern=f"^{HOST}$", max_length=253)] = "localhost"


class Unsubscribe(Request, kw_only=True):
    """Stop pushing to a browser."""

    endpoint: Endpoint


class InboxesChanged(Request, kw_only=True):
    users: list[str]


class PushKey(Struct):
    # None if the site sends no Web Push.
    key: str | None


class Subscribed(Struct):
    """A subscription, without the secrets by which it could be used."""

    service: str
    session: str
    language: str
    renewed: float


@operation("GET", "/api/me/inbox")
async def inbox(call: Call, request: GetInbox) -> Inbox:
    feed, user = call.site.inboxes, call.user.id
    page = partial(feed.page, user, call.language(), request.size, read_cursor(request.cursor))
    with feed.signal_of(user) as signal:
        return await call.poll(signal, page, request.after, request.wait)


@operation("POST", "/api/me/inbox/read")
async def read_inbox(call: Call, request: ReadInbox) -> Done:
    database, user = call.site.database, call.user.id
    if await database.read(inboxes.count_unread, user):
        await database.write_at_once(inboxes.mark_read, user, request.ids, request.up_to)
    return Done()


@internal()
async def inboxes_changed(call: Call, request: InboxesChanged) -> Done:
    call.site.inboxes.changed(request.users)
    return Done()


@operation("GET", "/api/push")
async def push_key(call: Call, request: GetPushKey) -> PushKey:
    return PushKey(await call.site.pusher.public_key() if call.site.config.push_services else None)


@operation("POST", "/api/me/push")
async def subscribe(call: Call, request: Subscribe) -> Done:
    site, me, now = call.site, call.me, call.hall.wall()
    if not service_of(request.endpoint, site.config.push_services):
        raise Refusal("forbidden", "This site cannot send notifications to this browser.")
    key, secret = _decoded(request.keys.p256dh), _decoded(request.keys.auth)
    if len(secret) != 16 or not await asyncio.to_thread(sealing.is_public_key, key):
        raise Refusal(
            "bad_request", "`p256dh` is a point of P-256 and `auth` is 16 bytes, in base64url."
        )
    whose = request.endpoint, me.user.id, me.token.id
    new = push.Subscription(*whose, key, secret, request.language, request.host.strip(), now)
    # Every page sends its browser's subscription, which seldom needs a write.
    known = await site.database.read(push.subscriptions_of, [me.user.id], now)
    if not any(replace(old, renewed=now) == new and now - old.renewed < DAY for old in known):
        site.limits.spend(SUBSCRIBING, me.user.id)
        await site.database.write_at_once(push.subscribe, new)
    return Done()


@operation("POST", "/api/me/push/end")
async def unsubscribe(call: Call, request: Unsubscribe) -> Done:
    call.site.limits.spend(SUBSCRIBING, call.user.id)
    await call.site.database.write_at_once(push.unsubscribe, call.user.id, request.endpoint)
    return Done()


async def notices_to_export(call: Call) -> list[Notice]:
    return (await call.site.inboxes.page(call.user.id, call.language(), 2 * KEPT_NOTICES)).items


async def subscriptions_to_export(call: Call) -> list[Subscribed]:
    held = await call.site.database.read(push.subscriptions_of, [call.user.id], call.hall.wall())
    return [Subscribed(origin_of(s.endpoint), s.token_id, s.language, s.renewed) for s in held]


def _decoded(text: str) -> bytes:
    """The bytes that this base64 stands for, or none if it is malformed."""
    bare = text.strip().rstrip("=")
    try:
        return b64decode(bare + "=" * (-len(bare) % 4), b"-_", validate=True)
    except ValueError:
        return b""
