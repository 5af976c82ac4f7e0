"""uvicorn's WebSocket, for the ASGI driver and the gateways, with limits on a slow peer."""

import asyncio
import gc
import time
from typing import Any

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import Frame

from turnhall.server.guards.buffers import buffers
from turnhall.server.guards.decoding import MAX_BYTES

SILENCE_SECONDS = 45.0
_CLOSINGS_PER_COLLECTION = 2000


def socket_settings(silence: float | None = None) -> dict[str, Any]:
    """For `uvicorn.Config`. A peer is pinged, and dropped after `silence` seconds of it."""
    silence = silence or SILENCE_SECONDS
    return {
        "ws": type("Socket", (GuardedSocket,), {"silence": silence}),
        "ws_max_size": MAX_BYTES,
        "ws_per_message_deflate": False,
        "ws_ping_interval": silence / 3,
        # It heeds only pongs, though any message shows that a client is alive.
        "ws_ping_timeout": None,
    }


class GuardedSocket(WebSocketsSansIOProtocol):
    """Part of a message, however slowly it grows, counts as silence."""

    silence: float
    _closings = _half_received = 0

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self._heard_at = time.monotonic()
        self._check_silence()

    def data_received(self, data: bytes) -> None:
        self._half_received += len(data)
        super().data_received(data)
        # Pongs pile up here too, for a client that pings and never reads.
        buffers.note(self)

    def pause_writing(self) -> None:
        super().pause_writing()
        buffers.note(self)

    def held(self) -> int:
        return self._half_received + self.transport.get_write_buffer_size()

    def drop(self) -> None:
        self.transport.abort()

    def handle_ping(self) -> None:
        self._hear()
        super().handle_ping()

    def handle_pong(self, event: Frame) -> None:
        self._hear()
        super().handle_pong(event)

    def handle_cont(self, event: Frame) -> None:
        # Empty fragments would pile up, under any limit on size.
        if event.data or event.fin:
            super().handle_cont(event)

    def send_receive_event_to_app(self) -> None:
        if self.curr_msg_data_type == "text" and not _is_text(b"".join(self.frames)):
            # uvicorn would put a traceback in the log.
            self.frames = []
            self.conn.fail(1007, "A message must be JSON in UTF-8.")
            self.handle_parser_exception()
        else:
            super().send_receive_event_to_app()
            self._hear()

    def connection_lost(self, exc: Exception | None) -> None:
        self._silence_timer.cancel()
        buffers.forget(self)
        super().connection_lost(exc)
        # Each leaves cycles behind, which a collector that has been calmed would never reach.
        GuardedSocket._closings += 1
        if GuardedSocket._closings > _CLOSINGS_PER_COLLECTION + len(self.connections):
            GuardedSocket._closings = 0
            gc.collect()

    def _hear(self) -> None:
        if not self.frames:
            self._heard_at, self._half_received = time.monotonic(), 0

    def _check_silence(self) -> None:
        left = self._heard_at + self.silence - time.monotonic()
        if left > 0:
            self._silence_timer = asyncio.get_running_loop().call_later(left, self._check_silence)
        else:
            self.transport.abort()


def _is_text(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True
