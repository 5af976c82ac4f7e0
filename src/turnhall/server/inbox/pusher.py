"""Push each notice that stays unread to its user's browsers, once in a cluster."""

import asyncio
import hmac
import logging
from collections.abc import Callable
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple
from urllib.parse import urlsplit

from turnhall.protocol.messages import encode
from turnhall.protocol.notice_kinds import KINDS
from turnhall.protocol.notices import Notice
from turnhall.protocol.refusal import Refusal
from turnhall.server.config import Config
from turnhall.server.failures import surviving
from turnhall.server.inbox import sealing
from turnhall.server.inbox.feed import worded
from turnhall.server.inbox.posting import Poster
from turnhall.server.inbox.services import origin_of, service_of
from turnhall.store import push
from turnhall.store.database import Database
from turnhall.store.push import Subscription

_LOOK_SECONDS = 1.0
_STORED_AT_ONCE = 500
# A service need not take more than 4,096 bytes, and JSON may spend six on a character.
_LONGEST_TEXT = 400

log = logging.getLogger(__name__)


def push_message(notice: Notice, language: str, config: Config) -> dict[str, object]:
    """What the service worker shows. A newer one with the same `tag` takes its place."""
    return {
        "id": notice.id,
        "title": config.brand.name,
        "body": worded(notice, language, config).text[:_LONGEST_TEXT],
        "language": config.languages.choose(language),
        "icon": config.brand.picture("icon-192.png"),
        "path": notice.path or "/inbox",
        "tag": notice.table or str(notice.id),
    }


def topic_header(to: Subscription, tag: str) -> dict[str, str]:
    """Let a message replace an older one with this tag that is still waiting at the service."""
    # Apple has been known to refuse topics that RFC 8030 allows, and none is needed.
    if origin_of(to.endpoint).endswith(".push.apple.com"):
        return {}
    # The service sees the topic, and a private table's id is its invitation.
    return {"topic": sealing.base64url(hmac.digest(to.secret, tag.encode(), "sha256")[:24])}


class _Sealed(NamedTuple):
    poster: Poster
    to: Subscription
    headers: dict[str, str]
    body: bytes


class Pusher:
    def __init__(self, config: Config, database: Database) -> None:
        self._config = config
        self._database = database
        self._posters: dict[str, Poster] = {}
        self.sending: set[asyncio.Task[None]] = set()
        # The notices that this node has taken, and those of them that it has yet to store as sent.
        self._taken: set[int] = set()
        self._sent: list[int] = []

    async def public_key(self) -> str:
        return await asyncio.to_thread(sealing.public_key, await self._key())

    async def keep_pushing(self, is_leader: Callable[[], bool], wall: Callable[[], float]) -> None:
        while True:
            await asyncio.sleep(_LOOK_SECONDS)
            with surviving(log, "Notices could not be pushed"):
                await self.store_sent()
                if is_leader():
                    await self.push_due(wall())

    async def push_due(self, now: float) -> None:
        """Start to send every push that is due."""
        while await self._database.read(push.any_is_due, now):
            if due := await self._database.write_at_once(push.take_due, now):
                pem = await self._key()
                for notice, pairs in groupby(due, lambda pair: pair[0]):
                    # A slow service can keep a push for longer than its lease.
                    if notice.id not in self._taken:
                        await self._start(notice, [to for _, to in pairs], pem, now)

    async def store_sent(self) -> None:
        while sent := self._sent[:_STORED_AT_ONCE]:
            await self._database.write_at_once(push.finish, sent)
            self._taken.difference_update(sent)
            self._sent = [number for number in self._sent if number in self._taken]

    async def close(self) -> None:
        """Stop. What has not been sent is left for the next start, or for another node."""
        for task in self.sending:
            task.cancel()
        await asyncio.gather(*self.sending, return_exceptions=True)
        for poster in self._posters.values():
            await poster.close()
        with suppress(Refusal, TimeoutError):
            await asyncio.wait_for(self.store_sent(), 1)

    async def _key(self) -> str:
        """The site's private key. The first node that needs one makes it."""
        if pem := await self._database.read(push.key):
            return pem
        made = await asyncio.to_thread(sealing.new_key)
        return await self._database.write_at_once(push.offer_key, made)

    async def _start(
        self, notice: Notice, browsers: list[Subscription], pem: str, now: float
    ) -> None:
        try:
            sealed = [each for to in browsers if (each := await self._seal(notice, to, pem, now))]
        except Exception:
            # Or it would come back with each lease, and hold up those behind it.
            log.exception("A notice could not be pushed")
            sealed = []
        self._taken.add(notice.id)
        task = asyncio.create_task(self._send_all(notice.id, sealed))
        self.sending.add(task)
        task.add_done_callback(self.sending.discard)

    async def _seal(self, notice: Notice, to: Subscription, pem: str, now: float) -> _Sealed | None:
        """Make the post for one browser, unless it is too late or its service is not allowed."""
        kind = KINDS[notice.kind]
        seconds = round(kind.push_seconds - max(0, now - notice.at))
        # The operator may have changed the list since the browser subscribed.
        service = service_of(to.endpoint, self._config.push_services)
        if service is None or seconds <= 0:
            return None
        message = push_message(notice, to.language, self._config)
        # Apple refuses `localhost` as a contact, so the operator's word for the site comes first.
        host = urlsplit(self._config.site_url).hostname or to.host

        def seal() -> tuple[str, bytes]:
            signed = sealing.authorization(pem, origin_of(to.endpoint), host, now)
            return signed, sealing.encrypt(encode(message), to.public_key, to.secret)

        authorization, body = await asyncio.to_thread(seal)
        headers = {
            "authorization": authorization,
            "content-encoding": "aes128gcm",
            "content-type": "application/octet-stream",
            "ttl": str(seconds),
            "urgency": "high" if kind.prompts else "normal",
        } | topic_header(to, str(message["tag"]))
        if service not in self._posters:
            self._posters[service] = await asyncio.to_thread(Poster, service)
        return _Sealed(self._posters[service], to, headers, body)

    async def _send_all(self, notice: int, sealed: list[_Sealed]) -> None:
        ends = await asyncio.gather(*map(self._send, sealed), return_exceptions=True)
        self._sent.append(notice)
        for error in filter(None, ends):
            log.error("A notice could not be pushed", exc_info=error)

    async def _send(self, sealed: _Sealed) -> None:
        poster, to, headers, body = sealed
        if await poster.post(to.endpoint, headers, body) in (404, 410):
            with suppress(Refusal):
                await self._database.write_at_once(push.unsubscribe, to.user_id, to.endpoint)
