"""Hand an upgraded connection from uvicorn to picows.

This leans on what neither makes public: that uvicorn feeds the request's head to its `ws=` class,
and the constructor of picows' protocol.
"""

import asyncio
import logging
import sys
from collections.abc import AsyncIterator, Callable, MutableMapping
from contextlib import asynccontextmanager, suppress
from http import HTTPStatus
from typing import Any
from urllib.parse import unquote

import picows
import uvicorn

from turnhall.server.guards.decoding import MAX_BYTES
from turnhall.server.sockets.connection import Connection
from turnhall.server.sockets.inbox import Inbox
from turnhall.server.sockets.picows_driver import FastWire
from turnhall.server.sockets.pinger import Pinger
from turnhall.server.sockets.upgrade import TAKE_OVER
from turnhall.server.wire import BatchWire

_READ_BUFFER = 2048
_GOODBYE_SECONDS = 5
# One serves every socket: picows writes the key into it and sends it, with no pause between.
_ACCEPTED = picows.WSUpgradeResponse.create_101_response()
_HANDSHAKE = b"host:", b"upgrade:", b"sec-websocket-key:", b"sec-websocket-version:"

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
        self.arriving: set[asyncio.Task[None]] = set()
        self.are_closing = False

    def take_over(self, config: uvicorn.Config, **_: Any) -> "Handover":
        """Give this to uvicorn as its `ws=` class."""
        return Handover(config.app, self)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Ping the sockets, and at the end wait a little for their goodbyes to be sent."""
        pinging = asyncio.create_task(self.pinger.keep_pinging())
        try:
            yield
            with suppress(TimeoutError):
                async with asyncio.timeout(_GOODBYE_SECONDS):
                    while self.pinger or self.arriving:  # noqa: ASYNC110
                        await asyncio.sleep(0.02)
        finally:
            for task in (pinging, *self.arriving):
                task.cancel()

    def close(self) -> None:
        self.are_closing = True
        for wire in self.pinger:
            wire.shutdown()


class Handover(asyncio.Protocol):
    """Puts the upgrade to the app as any ASGI server would, so one check serves both drivers."""

    # uvloop keeps hold of this object for as long as the socket is open.
    __slots__ = ("_app", "_request", "_sockets", "_transport")

    def __init__(self, app: Any, sockets: Sockets) -> None:
        self._app = app
        self._sockets = sockets
        self._request = b""

    def connection_made(self, transport: Any) -> None:
        self._transport: asyncio.Transport = transport

    def data_received(self, data: bytes) -> None:
        is_first, self._request = not self._request, self._request + data
        self._transport.pause_reading()
        if is_first:
            task = asyncio.get_running_loop().create_task(self._ask_app())
            self._sockets.arriving.add(task)
            task.add_done_callback(self._sockets.arriving.discard)

    async def _ask_app(self) -> None:
        first, *lines = self._request.partition(b"\r\n\r\n")[0].split(b"\r\n")
        scope = {
            "type": "websocket",
            "scheme": "ws",
            "path": unquote(first.split(b" ")[1].partition(b"?")[0].decode("latin-1")),
            "headers": [line.partition(b": ")[::2] for line in lines],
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
        transport, unread, self._request = self._transport, _plain_upgrade(self._request), b""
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


def _plain_upgrade(request: bytes) -> bytes:
    """picows refuses a head over 16 KB, and Firefox's `Connection: keep-alive, Upgrade`."""
    head, gap, frames = request.partition(b"\r\n\r\n")
    first, *lines = head.split(b"\r\n")
    needed = [line for line in lines if line.startswith(_HANDSHAKE)]
    return b"\r\n".join([first, b"connection: upgrade", *needed]) + gap + frames
