"""Keep a connection to the server: reconnect when it drops, and send requests again."""

import asyncio
import logging
import time
from collections.abc import Callable
from typing import Any, Protocol

from turnhall.backoff import pause
from turnhall.client.changes import Changes
from turnhall.client.link import Link
from turnhall.client.messages import Message
from turnhall.client.refusal import Refusal

FIRST_RETRY_SECONDS = 0.1

log = logging.getLogger("turnhall.client")


class Follower(Protocol):
    """A subscription, such as to a table. The server forgets it when the socket closes.

    The methods are for this package alone. Their underscores keep them out of the public names.
    """

    async def _resume(self) -> None:
        """Subscribe again, on a new link."""

    def _receive(self, message: Message) -> None:
        """Take a message, and ignore it unless it is for this follower. A `Refusal` ends it."""

    def _end(self, reason: Refusal) -> None: ...


class Connection:
    def __init__(self, site: str, token: str | None, patience: float) -> None:
        self.site = site
        self.token = token
        self.followers: set[Follower] = set()
        self._patience = patience
        self._link: Link | None = None
        self._changes = Changes()
        self._opening = asyncio.Lock()
        self._keeper: asyncio.Task[None] | None = None

    @property
    def is_online(self) -> bool:
        return bool(self._link and self._link.is_up)

    async def open(self) -> None:
        """Connect for the first time. It tries only once, so that a wrong address fails at once."""
        async with self._opening:
            if not (self._keeper or self._changes.ending):
                self._link = await Link.open(self.site, self.token)
                self._keeper = asyncio.create_task(self._keep(self._link))
                # A task that is cancelled before it starts would leave the socket open.
                await asyncio.sleep(0)

    async def close(self) -> None:
        self._end(Refusal("offline", "The client is closed."))
        if self._keeper:
            self._keeper.cancel()
            await asyncio.wait([self._keeper])

    def use_token(self, token: str | None) -> None:
        self.token = token
        if self._link:
            self._link.drop()

    def tell(self, request: Message) -> None:
        """Send a request without waiting for an answer. It is dropped if the link is down."""
        if self._link:
            self._link.tell(request)

    async def ask(
        self,
        request: Message,
        *,
        resend: bool,
        is_done: Callable[[], bool] = lambda: False,
        is_parked: Callable[[], bool] = lambda: False,
    ) -> Any:
        """Send a request when online, and return its answer.

        With `resend`, it is sent again after each temporary failure. A copy may be refused because
        the first was carried out, and `is_done` tells whether it was. A parked table may be
        `unavailable` for days, so that is not waited for.
        """
        await self.open()
        failures, give_up_at = 0, time.monotonic() + self._patience
        while True:
            await self._changes.until(lambda: self.is_online and not self._changes.ending)
            assert self._link
            try:
                return await self._link.ask(request)
            except Refusal as refusal:
                if failures and not refusal.is_passing and is_done():
                    return None
                if refusal.code == "unavailable" and is_parked():
                    raise
                if not (resend and refusal.is_passing) or time.monotonic() > give_up_at:
                    raise
            await _back_off(failures)
            failures += 1

    async def _keep(self, link: Link) -> None:
        try:
            while True:
                resuming = [asyncio.create_task(self._resume(f)) for f in self.followers]
                self._changes.announce()
                try:
                    await link.run(self._receive)
                finally:
                    for task in resuming:
                        task.cancel()
                link = self._link = await self._reopen()
        except Refusal as refusal:
            self._end(refusal)
        except Exception as error:
            log.exception("The client failed")
            self._end(Refusal("offline", f"The client failed: {error!r}"))

    async def _reopen(self) -> Link:
        failures, give_up_at = 0, time.monotonic() + self._patience
        while True:
            await _back_off(failures)
            token = self.token
            try:
                link = await Link.open(self.site, token)
            except Refusal as refusal:
                if refusal.code == "unauthorized" and token == self.token is not None:
                    self.token = None
                    self._end_followers(refusal)
                elif time.monotonic() > give_up_at:
                    raise
                elif not failures:
                    log.warning("%s Trying again.", refusal)
                failures += 1
            else:
                if token == self.token:
                    return link
                link.drop()

    async def _resume(self, follower: Follower) -> None:
        try:
            await follower._resume()
        except Refusal as refusal:
            follower._end(refusal)

    def _receive(self, message: Message) -> None:
        for follower in list(self.followers):
            try:
                follower._receive(message)
            except Refusal as refusal:
                follower._end(refusal)

    def _end(self, reason: Refusal) -> None:
        self._changes.end(reason)
        self._end_followers(reason)

    def _end_followers(self, reason: Refusal) -> None:
        while self.followers:
            self.followers.pop()._end(reason)


async def _back_off(failures: int) -> None:
    await asyncio.sleep(pause(failures, FIRST_RETRY_SECONDS))
