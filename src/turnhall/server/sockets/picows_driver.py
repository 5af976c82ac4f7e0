"""The driver that `turnhall serve` uses: picows, with no task and no queue per socket."""

import asyncio
import time
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from picows import WSCloseCode, WSFrame, WSListener, WSMsgType, WSTransport

from turnhall.server.guards.buffers import FREE_BYTES, buffers
from turnhall.server.guards.decoding import MAX_BYTES
from turnhall.server.sockets.connection import Connection
from turnhall.server.wire import BEHIND_BYTES, BatchWire, Close, is_hopeless

PING_SECONDS = 20
_GOODBYE_SECONDS = 2
# Past this, picows lends the transport a frame's head from a buffer that the next frame overwrites.
_COPIED_BYTES = 8192
_TEXT, _BINARY, _MORE = WSMsgType.TEXT, WSMsgType.BINARY, WSMsgType.CONTINUATION


class FastWire(WSListener):
    def __init__(self, connect: Callable[[BatchWire], Connection], registry: set[Any]) -> None:
        self._connect = connect
        # uvicorn's open connections, on which it calls `retire` and `shutdown`.
        self._registry = registry
        self._is_open = False
        self._has_unsent = False
        self._behind_since: float | None = None
        # The size of picows' buffer for what arrives, which grows and never shrinks.
        self.read_bytes = 0
        self._pinged_at: float | None = None
        self._was_heard = True
        self._fragments: bytearray | None = None
        self._is_text = True
        self._was_half_sent = False

    # From the connection.

    def send(self, *messages: bytes) -> None:
        if self._is_open:
            if len(messages) == 1 and len(messages[0]) <= _COPIED_BYTES:
                self._socket.send(_TEXT, messages[0])
            else:
                parts: list[bytes] = []
                for message in messages:
                    parts += _text_head(len(message)), message
                self._socket.underlying_transport.writelines(parts)
            if self._has_unsent:
                self._mind_unsent()

    def close(self, code: int, reason: str) -> None:
        """Say goodbye, and wait a little for the answer: hanging up at once could lose it."""
        if self._is_open:
            self._is_open = False
            self._socket.send(WSMsgType.CLOSE, code.to_bytes(2, "big") + reason.encode())
            self._set_timer(_GOODBYE_SECONDS, self.drop)

    # From the cap on buffers.

    def held(self) -> int:
        unsent: int = self._socket.underlying_transport.get_write_buffer_size()
        return unsent + self.read_bytes + len(self._fragments or b"")

    def drop(self) -> None:
        self._is_open = False
        self._socket.disconnect(graceful=False)

    # From uvicorn.

    def retire(self, within: float) -> None:
        """A socket is served until the server stops."""

    def shutdown(self) -> None:
        self.close(Close.RESTARTING, "The server is stopping.")
        self._socket.disconnect()

    # From picows.

    def on_ws_connected(self, transport: WSTransport) -> None:
        self._socket, self._is_open = transport, True
        # picows would keep the handshake, which is a tenth of an idle socket's memory.
        transport.request.headers.clear()
        transport.response.headers.clear()
        transport.underlying_transport.set_write_buffer_limits(FREE_BYTES, 0)
        self._connection = self._connect(self)
        self._registry.add(self)
        # The first ping is soon, since it measures the round trip.
        self._timer = asyncio.get_running_loop().call_later(1, self._ping)

    def on_ws_frame(self, transport: WSTransport, frame: WSFrame) -> None:
        kind = frame.msg_type
        self._was_heard = True
        if kind == WSMsgType.CLOSE:
            self.close(WSCloseCode.OK.value, "")
            transport.disconnect()
        elif not self._is_open:
            return
        elif frame.rsv1 or frame.rsv2 or frame.rsv3:
            self.close(Close.PROTOCOL_ERROR, "No extension was agreed.")
        elif kind == _TEXT and frame.fin and self._fragments is None:
            self._connection.receive(frame.get_payload_as_bytes())
        else:
            self._connection.receive_frame()
            self._take_other(frame)

    def on_ws_disconnected(self, transport: WSTransport) -> None:
        if self in self._registry:
            self._is_open = False
            self._registry.remove(self)
            self._timer.cancel()
            buffers.forget(self)
            self._connection.closed()
            # Both refer back to us, and the collector seldom looks at anything old.
            del self._connection, self._socket

    def pause_writing(self) -> None:
        self._has_unsent = True

    def resume_writing(self) -> None:
        self._has_unsent, self._behind_since = False, None

    def grow(self, read_bytes: int) -> None:
        self.read_bytes = read_bytes
        # uvloop crashes if a socket is dropped while it is being asked for its buffer.
        asyncio.get_running_loop().call_soon(self._note_if_open)

    def _note_if_open(self) -> None:
        if self._is_open:
            buffers.note(self)

    def _mind_unsent(self) -> None:
        now, unsent = time.monotonic(), self._socket.underlying_transport.get_write_buffer_size()
        self._behind_since = (self._behind_since or now) if unsent > BEHIND_BYTES else None
        if is_hopeless(unsent, now - (self._behind_since or now)):
            self.drop()
        else:
            buffers.note(self)

    def _take_other(self, frame: WSFrame) -> None:
        if frame.msg_type in (_TEXT, _BINARY, _MORE):
            self._gather(frame)
        elif frame.msg_type == WSMsgType.PING:
            # By hand, since picows would answer a client that never reads without limit.
            if self._behind_since is None:
                self._socket.send_pong(frame.get_payload_as_bytes())
                buffers.note(self)
        elif self._pinged_at is not None:
            self._connection.lag, self._pinged_at = time.monotonic() - self._pinged_at, None

    def _gather(self, frame: WSFrame) -> None:
        if (frame.msg_type == _MORE) == (self._fragments is None):
            self.close(Close.PROTOCOL_ERROR, "A fragment is out of place.")
            return
        if self._fragments is None:
            self._fragments, self._is_text = bytearray(), frame.msg_type == _TEXT
            self._was_half_sent = False
        self._fragments += frame.get_payload_as_memoryview()
        if len(self._fragments) > MAX_BYTES:
            self.close(Close.TOO_BIG, "The message is too big.")
        elif frame.fin:
            message, self._fragments = bytes(self._fragments), None
            if self._is_text:
                self._connection.receive(message)
            else:
                self._connection.receive_binary()
        else:
            buffers.note(self)

    def _ping(self) -> None:
        """Also keeps a proxy from closing an idle socket."""
        if not self._was_heard:
            self.drop()
            return
        if self._was_half_sent and self._fragments is not None:
            self.close(Close.POLICY, "The message took too long to arrive.")
            return
        self._was_half_sent = self._fragments is not None
        self._was_heard, self._pinged_at = False, time.monotonic()
        self._socket.send_ping()
        self._set_timer(PING_SECONDS, self._ping)

    def _set_timer(self, seconds: float, callback: Callable[[], None]) -> None:
        self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(seconds, callback)


@lru_cache(maxsize=1024)
def _text_head(size: int) -> bytes:
    if size < 126:
        return bytes((0x81, size))
    return b"\x81\x7e" + size.to_bytes(2) if size < 1 << 16 else b"\x81\x7f" + size.to_bytes(8)
