"""Post to one push service (RFC 8030). Each has its own queue, so a slow one delays no other."""

import asyncio
import logging
import re
import time
from collections.abc import Mapping
from typing import NamedTuple

import httpx

from turnhall.server.trust import trusting_context

SECONDS = 10.0
AT_ONCE = 10
MOST_WAITING = 5000
# The waits between tries, unless the service asks for another.
RETRY_SECONDS = 5, 60
_LONGEST_RETRY = 120
# Microsoft says 406 where the others say 429.
_PASSING = 406, 429, 500, 502, 503, 504
# Apple names its objection in a word. The rest of a reply may repeat the endpoint.
_REASON = re.compile(rb'"reason": ?"([A-Za-z]{1,40})"')
_LONGEST_REPLY = 16_384
_QUIET_SECONDS = 600

log = logging.getLogger(__name__)


class _Answer(NamedTuple):
    # None if the service gave none.
    status: int | None
    # For the log.
    cause: str
    retry_seconds: int | None = None


class Poster:
    def __init__(self, service: str) -> None:
        self._service = service
        # Unlike a client, it follows no redirect, keeps no cookie and logs no endpoint.
        self._transport = httpx.AsyncHTTPTransport(verify=trusting_context())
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
        """Try again while the fault may pass. A second copy takes the first one's place."""
        answer = await self._try(request)
        for seconds in RETRY_SECONDS:
            if answer.status not in (None, *_PASSING):
                break
            await asyncio.sleep(seconds if answer.retry_seconds is None else answer.retry_seconds)
            answer = await self._try(request)
        if answer.status not in (200, 201, 202, 204, 404, 410):
            self._warn(answer.cause)
        return answer.status

    async def _try(self, request: httpx.Request) -> _Answer:
        try:
            async with self._turns, asyncio.timeout(SECONDS):
                reply, body = await self._send(request)
        except (httpx.HTTPError, TimeoutError) as error:
            return _Answer(None, type(error).__name__)
        reason, asked = _REASON.search(body), reply.headers.get("retry-after", "")[:9]
        return _Answer(
            reply.status_code,
            f"status {reply.status_code}" + (f", {reason[1].decode()}" if reason else ""),
            min(int(asked), _LONGEST_RETRY) if asked.isdecimal() else None,
        )

    async def _send(self, request: httpx.Request) -> tuple[httpx.Response, bytes]:
        reply, body = await self._transport.handle_async_request(request), b""
        try:
            # The connection is kept only if the body is read.
            async for part in reply.aiter_raw():
                if len(body := body + part) > _LONGEST_REPLY:
                    break
        finally:
            await reply.aclose()
        return reply, body

    def _warn(self, cause: str) -> None:
        if time.monotonic() >= self._quiet_until:
            self._quiet_until = time.monotonic() + _QUIET_SECONDS
            log.warning("A push to %s failed: %s.", self._service, cause)
