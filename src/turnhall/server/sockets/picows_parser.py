"""Read a socket's frames with picows, which also answers a client that breaks the protocol.

picows does not make its protocol's constructor public, so it is held to one minor version.
"""

import asyncio
import logging
import sys
from http import HTTPStatus

import picows

from turnhall.server.guards.decoding import MAX_BYTES

_READ_BUFFER = 2048
# picows reads no frame until it has seen a handshake. The real one has been answered already.
_HANDSHAKE = (
    b"GET / HTTP/1.1\r\nconnection: upgrade\r\nupgrade: websocket\r\nsec-websocket-version: 13\r\n"
    b"sec-websocket-key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)

log = logging.getLogger(__name__)


class _NoResponse(picows.WSUpgradeResponse):
    def __init__(self) -> None:
        self.status = HTTPStatus.SWITCHING_PROTOCOLS
        self.headers = self.create_101_response().headers

    def to_bytes(self) -> bytearray:
        return bytearray()


class _OurFaults(logging.LoggerAdapter[logging.Logger]):
    """picows catches what our callbacks raise, and logs it as it does a client's bad frame."""

    def error(self, *_: object, **__: object) -> None:
        fault = sys.exception()
        if fault and not isinstance(fault, picows.WSProtocolError):
            log.error("A socket failed", exc_info=fault)

    exception = error


_no_response = _NoResponse()
# Given a plain logger, picows would make another for every socket.
_our_faults = _OurFaults(logging.Logger("picows", logging.CRITICAL))


class Parser:
    """Gives each whole frame to a listener's `on_ws_frame`."""

    __slots__ = ("_protocol", "buffer_bytes")

    def __init__(self, transport: asyncio.Transport, listener: picows.WSListener) -> None:
        # Its buffer grows to fit a large frame, finished or not, and never shrinks.
        self.buffer_bytes = 0
        accepted = picows.WSUpgradeResponseWithListener(_no_response, listener)
        self._protocol = picows.picows.WSProtocol(  # type: ignore[attr-defined]
            host_port=None,
            ws_path=None,
            is_client_side=False,
            ws_listener_factory=lambda _: accepted,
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
        self._protocol.connection_made(transport)
        self.feed(_HANDSHAKE)

    @property
    def has_failed(self) -> bool:
        """Whether picows has sent a close frame, and is about to hang up."""
        return bool(self._protocol.transport.is_close_frame_sent)

    def feed(self, data: bytes) -> None:
        unread, space = memoryview(data), self._protocol.get_buffer(-1)
        while unread and not self.has_failed:
            size = min(len(space), len(unread))
            space[:size], unread = unread[:size], unread[size:]
            self._protocol.buffer_updated(size)
            space = self._protocol.get_buffer(-1)
            self.buffer_bytes = max(self.buffer_bytes, len(space))
