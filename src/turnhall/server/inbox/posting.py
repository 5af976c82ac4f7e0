"""Post to one push service (RFC 8030). Each has its own queue, so a slow one delays no other."""

import asyncio
import logging
import time
from collections.abc import Mapping

import httpx

SECONDS = 10.0
AT_ONCE = 10
MOST_WAITING = 5000
_TRIES = 3
_RETRY_SECONDS, _LONGEST_RETRY = 5, 120
_LONGEST_REPLY = 16_384
_QUIET_SECONDS = 600

log = logging.getLogger(__name__)


class Poster:
    def __init__(self, service: str) -> None:
        self._service = service
        # Unlike a client, it follows no redirect, keeps no cookie and logs no endpoint.
        self._transport = httpx.AsyncHTTPTransport()
        self._turns = asyncio.Semaphore(AT_ONCE)
        self._waiting = 0
        self._quiet_until = 0.0

    async def post(self, endpoint: str, headers: Mapping[str, str], body: bytes) -> int | None:
        """Post a message. Returns the service's status, or None if it gave none."""
        if self._waiting >= MOST_WAITING:
            self._warn("too many are waiting for it")
            return None
        self._waiting += 1
        try:
            return await self._insist(
                httpx.Request("POST", endpoint, headers=headers, content=body)
            )
        finally:
            self._waiting -= 1

    async def close(self) -> None:
        await self._transport.aclose()

    async def _insist(self, request: httpx.Request) -> int | None:
        """Try again only when the service has said that it did not take the message."""
        for tries_left in reversed(range(_TRIES)):
            try:
                async with self._turns, asyncio.timeout(SECONDS):
                    reply = await self._send(request)
            except (httpx.HTTPError, TimeoutError) as error:
                self._warn(type(error).__name__)
                return None
            if not tries_left or reply.status_code not in (429, 503):
                break
            asked = reply.headers.get("retry-after", "")[:9]
            await asyncio.sleep(
                min(int(asked), _LONGEST_RETRY) if asked.isdecimal() else _RETRY_SECONDS
            )
        if not (reply.is_success or reply.status_code in (404, 410)):
            self._warn(f"status {reply.status_code}")
        return reply.status_code

    async def _send(self, request: httpx.Request) -> httpx.Response:
        reply, size = await self._transport.handle_async_request(request), 0
        try:
            # The connection is kept only if the body is read.
            async for part in reply.aiter_raw():
                if (size := size + len(part)) > _LONGEST_REPLY:
                    break
        finally:
            await reply.aclose()
        return reply

    def _warn(self, cause: str) -> None:
        if time.monotonic() >= self._quiet_until:
            self._quiet_until = time.monotonic() + _QUIET_SECONDS
            log.warning("A push to %s failed: %s.", self._service, cause)
