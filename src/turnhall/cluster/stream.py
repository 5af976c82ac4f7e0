"""A stream between two nodes: messages arrive whole and in order, or the stream breaks.

Nothing is sent again. After a break, do as a client does when its socket drops: watch again, and
send a move again with the same `turn`.
"""

import asyncio
import logging
from collections.abc import Callable
from typing import Any

import msgspec
from msgspec import Struct

from turnhall.cluster.bus import Bus
from turnhall.cluster.messages import Message, ToRequester, ToResponder

BEAT_SECONDS = 0.5
# Counted in beats and not in time, so that a node that stalls does not blame the others.
SILENT_BEATS = 6
_CLOSE = -1
_HEADER_BYTES = 200

_pack = msgspec.msgpack.Encoder().encode
_read_body = msgspec.msgpack.Decoder(list[ToResponder | ToRequester]).decode

log = logging.getLogger(__name__)


class Packet(Struct, array_like=True, gc=False):
    sender: str
    is_from_requester: bool
    # Chosen by the requester, and higher for each new stream.
    stream: int
    number: int
    # All that was said in one turn of the event loop, or a piece of it.
    body: bytes
    has_more: bool = False


read_packet = msgspec.msgpack.Decoder(Packet).decode


class Stream:
    def __init__(
        self,
        bus: Bus,
        peer: str,
        number: int,
        receive: Callable[[Any], None],
        broken: Callable[[], None],
        *,
        is_requester: bool,
    ) -> None:
        self.number = number
        self.is_broken = False
        self.outbox: list[Message] = []
        self._bus = bus
        self._peer = peer
        self._receive = receive
        self._broken = broken
        self._is_requester = is_requester
        self._sent = self._received = self._silent_beats = 0
        self._pieces = b""

    def send(self, message: Message) -> None:
        if not self.is_broken:
            if not self.outbox:
                asyncio.get_running_loop().call_soon(self._flush)
            self.outbox.append(message)

    def arrived(self, packet: Packet) -> None:
        if packet.number != self._received:
            self.close()
            return
        self._received += 1
        self._silent_beats = 0
        self._pieces += packet.body
        if self._pieces and not packet.has_more:
            body, self._pieces = self._pieces, b""
            try:
                for message in _read_body(body):
                    self._receive(message)
            except Exception:
                log.exception("A message from node %s failed", self._peer)
                self.close()

    def beat(self) -> None:
        """Send a heartbeat, or close the stream if the peer has been silent for too long.

        A heartbeat is numbered too, so it also reveals that the packet before it was lost.
        """
        self._silent_beats += 1
        if self._silent_beats > SILENT_BEATS:
            self.close()
        else:
            self._send(b"")

    def close(self) -> None:
        if not self.is_broken:
            self.is_broken = True
            self.outbox.clear()
            send_close(self._bus, self._peer, self.number, is_requester=self._is_requester)
            self._broken()

    def _flush(self) -> None:
        if self.outbox:
            body, size = _pack(self.outbox), self._bus.most_bytes - _HEADER_BYTES
            self.outbox.clear()
            for at in range(0, len(body), size):
                self._send(body[at : at + size], has_more=at + size < len(body))

    def _send(self, body: bytes, *, has_more: bool = False) -> None:
        packet = Packet(self._bus.name, self._is_requester, self.number, self._sent, body, has_more)
        self._sent += 1
        self._bus.send(self._peer, _pack(packet))


def send_close(bus: Bus, peer: str, stream: int, *, is_requester: bool) -> None:
    bus.send(peer, _pack(Packet(bus.name, is_requester, stream, _CLOSE, b"")))
