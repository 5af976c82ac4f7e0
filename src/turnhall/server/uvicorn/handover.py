"""Take an upgraded connection from uvicorn, let the app check it, and give it to our driver.

This leans on the way that uvicorn builds its `ws=` class, and feeds it the request's head.
"""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Callable, MutableMapping
from contextlib import asynccontextmanager, suppress
from functools import partial
from http import HTTPStatus
from typing import Any, TypeAlias
from urllib.parse import unquote

import uvicorn
from websockets.utils import accept_key

from turnhall.server.sockets.connection import Connection
from turnhall.server.sockets.inbox import Inbox
from turnhall.server.sockets.picows_driver import FastWire
from turnhall.server.sockets.pinger import Pinger
from turnhall.server.sockets.upgrade import TAKE_OVER
from turnhall.server.uvicorn import http_timeouts
from turnhall.server.wire import BatchWire

_Headers: TypeAlias = list[tuple[bytes, bytes]]

_GOODBYE_SECONDS = 5
_VERSIONS = b"13", b"8", b"7"
# 16 bytes, in Base64.
_KEY = re.compile(rb"[A-Za-z0-9+/]{22}==")
_ACCEPTED = (
    b"HTTP/1.1 101 Switching Protocols\r\nConnection: upgrade\r\nUpgrade: websocket\r\n"
    b"Sec-WebSocket-Accept: %s\r\n\r\n"
)
_MALFORMED = b"HTTP/1.1 400 Bad Request\r\nconnection: close\r\ncontent-length: 0\r\n\r\n"


class Sockets:
    """Our driver's sockets. uvicorn knows nothing of them once it has handed them on."""

    def __init__(self) -> None:
        self.inbox = Inbox()
        self.pinger = Pinger[FastWire]()
        # The connections that have yet to say anything, and since when.
        self.silent: dict[asyncio.Transport, float] = {}
        # The upgrades that the app is checking.
        self.arriving: set[asyncio.Task[None]] = set()
        self.are_closing = False

    def take_over(self, config: uvicorn.Config, **_: Any) -> "Handover":
        """Give this to uvicorn as its `ws=` class."""
        return Handover(config.app, self)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Ping the sockets, and at the end wait a little for their goodbyes to be sent."""
        chores = [*map(asyncio.create_task, (self.pinger.keep_pinging(), self._drop_silent()))]
        try:
            yield
            with suppress(TimeoutError):
                async with asyncio.timeout(_GOODBYE_SECONDS):
                    while self.pinger or self.arriving:  # noqa: ASYNC110
                        await asyncio.sleep(0.02)
        finally:
            for task in (*chores, *self.arriving):
                task.cancel()

    def close(self) -> None:
        self.are_closing = True
        for transport in list(self.silent):
            transport.close()
        for wire in self.pinger:
            wire.shutdown()

    async def _drop_silent(self) -> None:
        while True:
            await asyncio.sleep(http_timeouts.PATIENCE_SECONDS / 4)
            too_old = time.monotonic() - http_timeouts.PATIENCE_SECONDS
            for transport in [each for each, since in self.silent.items() if since < too_old]:
                transport.close()


class Handover(asyncio.Protocol):
    """Puts the upgrade to the app as any ASGI server would, so one check serves both drivers."""

    def __init__(self, app: Any, sockets: Sockets) -> None:
        self._app = app
        self._sockets = sockets
        self._is_asking = False
        # The frames that came before the handshake was answered.
        self._early = b""

    def connection_made(self, transport: Any) -> None:
        self._transport: asyncio.Transport = transport

    def data_received(self, data: bytes) -> None:
        self._transport.pause_reading()
        if self._is_asking:
            self._early += data
            return
        self._is_asking = True
        head, _, self._early = data.partition(b"\r\n\r\n")
        first, *lines = head.split(b"\r\n")
        pairs = [line.split(b": ", 1) for line in lines]
        headers = [(name.lower(), value.strip()) for name, value in pairs]
        task = asyncio.get_running_loop().create_task(self._ask_app(first, headers))
        self._sockets.arriving.add(task)
        task.add_done_callback(self._sockets.arriving.discard)

    async def _ask_app(self, first: bytes, headers: _Headers) -> None:
        accept = partial(self._accept, _key_of(first, headers))
        path, _, query = first.split(b" ")[1].partition(b"?")
        scope = {
            "type": "websocket",
            "scheme": "ws",
            "path": unquote(path.decode("latin-1")),
            "query_string": query,
            "headers": headers,
            "client": self._transport.get_extra_info("peername"),
            "extensions": {"websocket.http.response": {}, TAKE_OVER: {"accept": accept}},
        }
        try:
            await self._app(scope, self._receive, self._refuse)
        finally:
            if self._transport.get_protocol() is self:
                self._transport.close()

    async def _receive(self) -> dict[str, Any]:
        return {"type": "websocket.connect"}

    async def _refuse(self, event: MutableMapping[str, Any]) -> None:
        if self._transport.is_closing():
            return
        if "status" in event:
            status = HTTPStatus(event["status"])
            head = [b"HTTP/1.1 %d %s" % (status, status.phrase.encode()), b"connection: close"]
            head += [b": ".join(header) for header in event["headers"]]
            self._transport.write(b"\r\n".join(head) + b"\r\n\r\n")
        else:
            self._transport.write(event["body"])

    def _accept(self, key: str | None, connect: Callable[[BatchWire], Connection]) -> None:
        transport, sockets = self._transport, self._sockets
        if transport.is_closing() or sockets.are_closing:
            return
        if key is None:
            transport.write(_MALFORMED)
            return
        transport.write(_ACCEPTED % accept_key(key).encode())
        wire: Any = FastWire(transport, connect, sockets.inbox, sockets.pinger)
        transport.set_protocol(wire)
        transport.resume_reading()
        wire.data_received(self._early)


def _key_of(first_line: bytes, headers: _Headers) -> str | None:
    """Find the client's key. None if this is not a WebSocket's handshake."""
    given = dict(headers)
    key, version = given.get(b"sec-websocket-key", b""), given.get(b"sec-websocket-version")
    is_sound = first_line.startswith(b"GET ") and version in _VERSIONS and _KEY.fullmatch(key)
    return key.decode() if is_sound else None
