"""Push each notice that stays unread to its user's browsers, once in a cluster."""

import asyncio
import hmac
import logging
from collections.abc import Callable
from contextlib import suppress

from turnhall.protocol.messages import encode
from turnhall.protocol.notice_kinds import KINDS
from turnhall.protocol.notices import Notice
from turnhall.protocol.refusal import Refusal
from turnhall.server.config import Config
from turnhall.server.inbox import sealing
from turnhall.server.inbox.feed import worded
from turnhall.server.inbox.posting import Poster
from turnhall.server.inbox.services import origin_of, service_of
from turnhall.store import push
from turnhall.store.database import Database
from turnhall.store.push import Subscription

_LOOK_SECONDS = 1.0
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


class Pusher:
    def __init__(self, config: Config, database: Database) -> None:
        self._config = config
        self._database = database
        self._posters: dict[str, Poster] = {}
        self.sending: set[asyncio.Task[None]] = set()

    async def public_key(self) -> str:
        return await asyncio.to_thread(sealing.public_key, await self._key())

    async def keep_pushing(self, is_leader: Callable[[], bool], wall: Callable[[], float]) -> None:
        while True:
            await asyncio.sleep(_LOOK_SECONDS)
            try:
                if is_leader():
                    await self.push_due(wall())
            except Refusal:
                pass  # The database has logged why.
            except Exception:
                log.exception("Notices could not be pushed")

    async def push_due(self, now: float) -> None:
        """Start to send every push that is due."""
        while await self._database.read(push.any_is_due, now):
            if due := await self._database.write_at_once(push.take_due, now):
                pem = await self._key()
                for notice, subscription in due:
                    await self._start(notice, subscription, pem, now)

    async def close(self) -> None:
        for task in self.sending:
            task.cancel()
        await asyncio.gather(*self.sending, return_exceptions=True)
        for poster in self._posters.values():
            await poster.close()

    async def _key(self) -> str:
        """The site's private key. The first node that needs one makes it."""
        if pem := await self._database.read(push.key):
            return pem
        made = await asyncio.to_thread(sealing.new_key)
        return await self._database.write_at_once(push.offer_key, made)

    async def _start(self, notice: Notice, to: Subscription, pem: str, now: float) -> None:
        kind = KINDS[notice.kind]
        seconds = round(kind.push_seconds - max(0, now - notice.at))
        # The operator may have changed the list since the browser subscribed.
        service = service_of(to.endpoint, self._config.push_services)
        if service is None or seconds <= 0:
            return
        message = push_message(notice, to.language, self._config)
        # The service sees the topic, and a private table's id is its invitation.
        topic = hmac.digest(to.secret, str(message["tag"]).encode(), "sha256")[:24]

        def seal() -> tuple[str, bytes]:
            signed = sealing.authorization(pem, origin_of(to.endpoint), to.host, now)
            return signed, sealing.encrypt(encode(message), to.public_key, to.secret)

        authorization, body = await asyncio.to_thread(seal)
        headers = {
            "authorization": authorization,
            "content-encoding": "aes128gcm",
            "content-type": "application/octet-stream",
            "topic": sealing.base64url(topic),
            "ttl": str(seconds),
            "urgency": "high" if kind.prompts else "normal",
        }
        if service not in self._posters:
            self._posters[service] = await asyncio.to_thread(Poster, service)
        task = asyncio.create_task(self._send(self._posters[service], to, headers, body))
        self.sending.add(task)
        task.add_done_callback(self.sending.discard)

    async def _send(
        self, poster: Poster, to: Subscription, headers: dict[str, str], body: bytes
    ) -> None:
        if await poster.post(to.endpoint, headers, body) in (404, 410):
            with suppress(Refusal):
                await self._database.write_at_once(push.unsubscribe, to.user_id, to.endpoint)
