"""The driver that `turnhall serve` uses, with no task, queue or timer for each socket.

Nearly every frame is a message or a pong that arrives whole, and is simply unmasked. A socket
gets picows' parser, which takes 5 KB, when it first sends anything else.
"""

import asyncio
import time
from collections.abc import Callable
from functools import lru_cache

from picows import WSCloseCode, WSFrame, WSListener, WSMsgType, WSTransport
from websockets.frames import apply_mask  # type: ignore[attr-defined]

from turnhall.server.guards.buffers import FREE_BYTES, buffers
from turnhall.server.guards.decoding import MAX_BYTES
from turnhall.server.sockets.connection import Connection
from turnhall.server.sockets.inbox import Inbox
from turnhall.server.sockets.picows_parser import Parser
from turnhall.server.sockets.pinger import Pinger
from turnhall.server.wire import BEHIND_BYTES, GOODBYE_SECONDS, BatchWire, Close, is_hopeless

# A frame's first byte, if it is the whole of its message.
_WHOLE_TEXT, _CLOSE, _PING, _PONG = 0x81, 0x88, 0x89, 0x8A
_TEXT, _BINARY, _MORE = WSMsgType.TEXT, WSMsgType.BINARY, WSMsgType.CONTINUATION


class FastWire(WSListener):
    """The asyncio protocol of a socket whose handshake has been answered."""

    __slots__ = (
        "_behind_since",
        "_connection",
        "_fragments",
        "_goodbye_timer",
        "_group",
        "_has_unsent",
        "_inbox",
        "_is_open",
        "_is_text",
        "_parser",
        "_pinged_at",
        "_transport",
        "_was_half_sent",
        "_was_heard",
    )

    def __init__(
        self,
        transport: asyncio.Transport,
        connect: Callable[[BatchWire], Connection],
        inbox: Inbox,
        pinger: Pinger["FastWire"],
    ) -> None:
        transport.set_write_buffer_limits(FREE_BYTES, 0)
        self._transport = transport
        self._inbox = inbox
        self._parser: Parser | None = None
        self._goodbye_timer: asyncio.TimerHandle | None = None
        self._is_open = True
        self._has_unsent = False
        self._behind_since: float | None = None
        self._pinged_at: float | None = None
        self._was_heard = True
        self._fragments: bytearray | None = None
        self._is_text = True
        self._was_half_sent = False
        self._connection = connect(self)
        # The sockets that are pinged with it.
        self._group = pinger.add(self)

    # From the connection.

    def send_all(self, messages: list[bytes]) -> None:
        if self._is_open and not self._transport.is_closing():
            if len(messages) == 1 and len(message := messages[0]) <= FREE_BYTES:
                self._transport.write(_text_head(len(message)) + message)
            else:
                parts: list[bytes] = []
                for message in messages:
                    parts += _text_head(len(message)), message
                self._transport.writelines(parts)
            if self._has_unsent:
                self._mind_unsent()

    def close(self, code: int, reason: str) -> None:
        """Say goodbye, and wait a little for the answer: hanging up at once could lose it."""
        if self._is_open:
            self._send_control(_CLOSE, code.to_bytes(2, "big") + reason.encode())
            self._await_goodbye()

    # From the cap on buffers.

    def held(self) -> int:
        half_read = len(self._fragments or b"") + (self._parser.buffer_bytes if self._parser else 0)
        return self._transport.get_write_buffer_size() + half_read

    def drop(self) -> None:
        self._is_open = False
        self._transport.abort()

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
            self._send_control(_PING, b"")

    def shutdown(self) -> None:
        self.close(Close.RESTARTING, "The server is stopping.")
        self._transport.close()

    # From the transport.

    def data_received(self, data: bytes) -> None:
        at, end = 0, len(data)
        while self._parser is None and self._is_open and at + 6 <= end:
            # The second byte is 128 plus the size, or 254 and then the size. A mask of 4 follows.
            kind, size, start = data[at], data[at + 1] - 128, at + 6
            if size == 126 and kind == _WHOLE_TEXT:
                size, start = int.from_bytes(data[at + 2 : at + 4]), at + 8
                is_plain = size >= 126
            else:
                is_plain = 0 <= size < 126 and kind in (_WHOLE_TEXT, _PONG)
            if not is_plain or start + size > end:
                break
            at, self._was_heard = start + size, True
            if kind == _WHOLE_TEXT:
                message = apply_mask(data[start:at], data[start - 4 : start])
                self._inbox.add(self._connection, message)
            else:
                self._inbox.flush()
                self._connection.receive_frame()
                self._take_pong()
        if at < end and not self._transport.is_closing():
            self._parse(data[at:])

    def eof_received(self) -> None:
        """The transport closes itself."""

    def connection_lost(self, exc: Exception | None) -> None:
        self._inbox.flush()
        self._is_open = False
        if self._goodbye_timer:
            self._goodbye_timer.cancel()
        self._group.remove(self)
        buffers.forget(self)
        self._connection.closed()
        # Both refer back to us, and the collector seldom looks at anything old.
        del self._connection
        self._parser = None

    def pause_writing(self) -> None:
        self._has_unsent = True

    def resume_writing(self) -> None:
        self._has_unsent, self._behind_since = False, None

    # From picows.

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
            self._transport.close()
        elif not self._is_open:
            return
        elif is_extended:
            self.close(Close.PROTOCOL_ERROR, "No extension was agreed.")
        else:
            self._connection.receive_frame()
            self._take_other(frame)

    def _parse(self, data: bytes) -> None:
        parser = self._parser = self._parser or Parser(self._transport, self)
        parser.feed(data)
        if parser.has_failed and self._is_open:
            self._await_goodbye()
        buffers.note(self)

    def _await_goodbye(self) -> None:
        self._is_open = False
        self._goodbye_timer = asyncio.get_running_loop().call_later(GOODBYE_SECONDS, self.drop)

    def _send_control(self, kind: int, payload: bytes) -> None:
        if not self._transport.is_closing():
            self._transport.write(bytes((kind, len(payload))) + payload)

    def _mind_unsent(self) -> None:
        now, unsent = time.monotonic(), self._transport.get_write_buffer_size()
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
                self._send_control(_PONG, frame.get_payload_as_bytes())
                buffers.note(self)
        else:
            self._take_pong()

    def _take_pong(self) -> None:
        if self._pinged_at is not None:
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
