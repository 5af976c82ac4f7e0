"""Hand an upgraded connection from uvicorn to picows.

This leans on what neither makes public: that uvicorn feeds the request's head to its `ws=` class,
and the constructor of picows' protocol.
"""

import asyncio
import logging
import sys
import time
from collections.abc import AsyncIterator, Callable, MutableMapping
from contextlib import asynccontextmanager, suppress
from http import HTTPStatus
from typing import Any, TypeAlias
from urllib.parse import unquote

import picows
import uvicorn

from turnhall.server.guards.decoding import MAX_BYTES
from turnhall.server.sockets.connection import Connection
from turnhall.server.sockets.inbox import Inbox
from turnhall.server.sockets.picows_driver import FastWire
from turnhall.server.sockets.pinger import Pinger
from turnhall.server.sockets.upgrade import TAKE_OVER
from turnhall.server.uvicorn import http_timeouts
from turnhall.server.wire import BatchWire

_Headers: TypeAlias = list[tuple[bytes, bytes]]

_READ_BUFFER = 2048
_GOODBYE_SECONDS = 5
# One serves every socket: picows writes the key into it and sends it, with no pause between.
_ACCEPTED = picows.WSUpgradeResponse.create_101_response()
_HANDSHAKE = frozenset((b"upgrade", b"sec-websocket-key", b"sec-websocket-version"))

log = logging.getLogger(__name__)


class _OurFaults(logging.LoggerAdapter[logging.Logger]):
    """picows catches what our callbacks raise, and logs it as it does a client's bad frame."""

    def error(self, *_: object, **__: object) -> None:
        fault = sys.exception()
        if fault and not isinstance(fault, picows.WSProtocolError):
            log.error("A socket failed", exc_info=fault)

    exception = error


# Given a plain logger, picows would make another for every socket.
_our_faults = _OurFaults(logging.Logger("picows", logging.CRITICAL))


class _Protocol(picows.picows.WSProtocol):  # type: ignore[name-defined, misc]
    """Tells its wire when a large frame, finished or not, has made the read buffer grow."""

    __slots__ = ()

    def get_buffer(self, size_hint: int) -> memoryview:
        space: memoryview = super().get_buffer(size_hint)
        if len(space) > _READ_BUFFER and (wire := self.listener) and len(space) > wire.read_bytes:
            wire.grow(len(space))
        return space


def _protocol_for(wire: FastWire) -> Any:
    return _Protocol(
        host_port=None,
        ws_path=None,
        is_client_side=False,
        ws_listener_factory=lambda _: picows.WSUpgradeResponseWithListener(_ACCEPTED, wire),
        logger=_our_faults,
        disconnect_on_exception=True,
        websocket_handshake_timeout=None,
        enable_auto_ping=False,
        auto_ping_idle_timeout=0,
        auto_ping_reply_timeout=0,
        auto_ping_strategy=picows.WSAutoPingStrategy.PING_WHEN_IDLE,
        enable_auto_pong=False,
        max_frame_size=MAX_BYTES,
        extra_headers=None,
        read_buffer_init_size=_READ_BUFFER,
    )


class Sockets:
    """The sockets that picows carries. uvicorn knows nothing of them once it has handed them on."""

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

    # uvloop keeps hold of this object for as long as the socket is open.
    __slots__ = ("_app", "_request", "_sockets", "_transport")

    def __init__(self, app: Any, sockets: Sockets) -> None:
        self._app = app
        self._sockets = sockets
        # The handshake as picows needs it, and the frames that came before it was answered.
        self._request = b""

    def connection_made(self, transport: Any) -> None:
        self._transport: asyncio.Transport = transport

    def data_received(self, data: bytes) -> None:
        self._transport.pause_reading()
        if self._request:
            self._request += data
            return
        head, _, frames = data.partition(b"\r\n\r\n")
        first, *lines = head.split(b"\r\n")
        pairs = [line.split(b": ", 1) for line in lines]
        headers = [(name.lower(), value.strip()) for name, value in pairs]
        self._request = _plain_upgrade(first, headers) + frames
        task = asyncio.get_running_loop().create_task(self._ask_app(first.split(b" ")[1], headers))
        self._sockets.arriving.add(task)
        task.add_done_callback(self._sockets.arriving.discard)

    async def _ask_app(self, url: bytes, headers: _Headers) -> None:
        scope = {
            "type": "websocket",
            "scheme": "ws",
            "path": unquote(url.partition(b"?")[0].decode("latin-1")),
            "headers": headers,
            "client": self._transport.get_extra_info("peername"),
            "extensions": {"websocket.http.response": {}, TAKE_OVER: {"accept": self._accept}},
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

    def _accept(self, connect: Callable[[BatchWire], Connection]) -> None:
        transport, unread, self._request = self._transport, self._request, b""
        if transport.is_closing() or self._sockets.are_closing:
            return
        protocol = _protocol_for(FastWire(connect, self._sockets.inbox, self._sockets.pinger))
        transport.set_protocol(protocol)
        protocol.connection_made(transport)
        while unread and not transport.is_closing():
            buffer = protocol.get_buffer(len(unread))
            size = min(len(buffer), len(unread))
            buffer[:size], unread = unread[:size], unread[size:]
            protocol.buffer_updated(size)
        if not transport.is_closing():
            transport.resume_reading()


def _plain_upgrade(first_line: bytes, headers: _Headers) -> bytes:
    """Trim a head for picows, which refuses 16 KB, or Firefox's `keep-alive, Upgrade`."""
    needed = [b": ".join(header) for header in headers if header[0] in _HANDSHAKE]
    return b"\r\n".join([first_line, b"connection: upgrade", *needed, b"", b""])
