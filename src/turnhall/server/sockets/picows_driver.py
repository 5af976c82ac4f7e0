"""The driver that `turnhall serve` uses: picows, with no task and no queue per socket."""

import asyncio
import time
from collections.abc import Callable
from functools import lru_cache

from picows import WSCloseCode, WSFrame, WSListener, WSMsgType, WSTransport

from turnhall.server.guards.buffers import FREE_BYTES, buffers
from turnhall.server.guards.decoding import MAX_BYTES
from turnhall.server.sockets.connection import Connection
from turnhall.server.sockets.inbox import Inbox
from turnhall.server.sockets.pinger import Pinger
from turnhall.server.wire import BEHIND_BYTES, BatchWire, Close, is_hopeless

_GOODBYE_SECONDS = 2
# Past this, picows lends the transport a frame's head from a buffer that the next frame overwrites.
_COPIED_BYTES = 8192
_TEXT, _BINARY, _MORE = WSMsgType.TEXT, WSMsgType.BINARY, WSMsgType.CONTINUATION


class FastWire(WSListener):
    __slots__ = (
        "_behind_since",
        "_connect",
        "_connection",
        "_fragments",
        "_goodbye_timer",
        "_group",
        "_has_unsent",
        "_inbox",
        "_is_open",
        "_is_text",
        "_pinged_at",
        "_pinger",
        "_socket",
        "_was_half_sent",
        "_was_heard",
        "read_bytes",
    )

    def __init__(
        self, connect: Callable[[BatchWire], Connection], inbox: Inbox, pinger: Pinger["FastWire"]
    ) -> None:
        self._connect = connect
        self._inbox = inbox
        self._pinger = pinger
        # The sockets that are pinged with it.
        self._group: set[FastWire] | None = None
        self._goodbye_timer: asyncio.TimerHandle | None = None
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
            self._goodbye_timer = asyncio.get_running_loop().call_later(_GOODBYE_SECONDS, self.drop)

    # From the cap on buffers.

    def held(self) -> int:
        unsent: int = self._socket.underlying_transport.get_write_buffer_size()
        return unsent + self.read_bytes + len(self._fragments or b"")

    def drop(self) -> None:
        self._is_open = False
        self._socket.disconnect(graceful=False)

    # From the server.

    def ping(self) -> None:
        """Check that the client is there. This also keeps a proxy from closing an idle socket."""
        if not self._is_open:
            return
        if not self._was_heard:
            self.drop()
        elif self._was_half_sent and self._fragments is not None:
            self.close(Close.POLICY, "The message took too long to arrive.")
        else:
            self._was_half_sent = self._fragments is not None
            self._was_heard, self._pinged_at = False, time.monotonic()
            self._socket.send_ping()

    def shutdown(self) -> None:
        self.close(Close.RESTARTING, "The server is stopping.")
        self._socket.disconnect()

    # From picows.

    def on_ws_connected(self, transport: WSTransport) -> None:
        self._socket, self._is_open = transport, True
        # picows would keep the handshake for as long as the socket.
        del transport.request.headers, transport.request.method, transport.request.path
        del transport.request.version
        transport.underlying_transport.set_write_buffer_limits(FREE_BYTES, 0)
        self._connection = self._connect(self)
        self._group = self._pinger.add(self)
        del self._connect

    def on_ws_frame(self, transport: WSTransport, frame: WSFrame) -> None:
        kind = frame.msg_type
        self._was_heard = True
        is_extended = frame.rsv1 or frame.rsv2 or frame.rsv3
        if kind == _TEXT and frame.fin and self._fragments is None and not is_extended:
            if self._is_open:
                self._inbox.add(self._connection, frame.get_payload_as_bytes())
            return
        self._inbox.flush()
        if kind == WSMsgType.CLOSE:
            self.close(WSCloseCode.OK.value, "")
            transport.disconnect()
        elif not self._is_open:
            return
        elif is_extended:
            self.close(Close.PROTOCOL_ERROR, "No extension was agreed.")
        else:
            self._connection.receive_frame()
            self._take_other(frame)

    def on_ws_disconnected(self, transport: WSTransport) -> None:
        self._inbox.flush()
        self._is_open = False
        if self._goodbye_timer:
            self._goodbye_timer.cancel()
        if self._group:
            self._group.remove(self)
            buffers.forget(self)
            self._connection.closed()
            # Both refer back to us, and the collector seldom looks at anything old.
            del self._connection, self._socket
            self._group = None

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


@lru_cache(maxsize=1024)
def _text_head(size: int) -> bytes:
    if size < 126:
        return bytes((0x81, size))
    return b"\x81\x7e" + size.to_bytes(2) if size < 1 << 16 else b"\x81\x7f" + size.to_bytes(8)
