"""uvicorn's HTTP, with what it lacks: limits on a request's head, and on a client that dawdles."""

import asyncio
import time
from http import HTTPStatus
from typing import Any

from uvicorn.protocols.http.httptools_impl import RequestResponseCycle

from turnhall.protocol.messages import Error, encode
from turnhall.protocol.refusal import Code
from turnhall.server.guards import descriptors
from turnhall.server.guards.buffers import FREE_BYTES, buffers
from turnhall.server.uvicorn.h2c import DeclinesUpgrades

HEAD_BYTES = 64 * 1024
# How long a request may take to arrive, with more for a large body, or a reply may go unread.
PATIENCE_SECONDS = 20.0
_BYTES_PER_SECOND = 8192
_LONGEST_SECONDS = 600
_LOOKS = 4
# What uvicorn keeps for each request that was sent without waiting for the one before.
_QUEUED_REQUEST_BYTES = 4096
_UNWELCOME_SECONDS = 0.25


class Http(DeclinesUpgrades):
    """One timer looks in on each connection, so a prompt request costs nothing."""

    _running: RequestResponseCycle | None = None
    _is_unwelcome = False
    _unanswered_bytes = 0

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        transport.set_write_buffer_limits(FREE_BYTES)
        self.awaited_since: float | None = time.monotonic()
        self._body_bytes = 0
        # What the parser has taken in since it last gave up any body.
        self._head_bytes = 0
        self._unsent = 0
        self._read_at = time.monotonic()
        self._look_later()
        if descriptors.are_short:
            # It is using one of the few that are left, so it has only a moment to ask.
            self._is_unwelcome = True
            asyncio.get_running_loop().call_later(_UNWELCOME_SECONDS, self._turn_away)

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        buffers.forget(self)
        # uvicorn tells only the newest request, which may be queued behind this one.
        if self._running and not self._running.response_complete:
            self._running.disconnected = True
            self._running.message_event.set()
        super().connection_lost(exc)

    def _start_asgi_task(self, cycle: RequestResponseCycle, app: Any) -> None:
        self._running = cycle
        super()._start_asgi_task(cycle, app)

    def handle_websocket_upgrade(self) -> None:
        self._timer.cancel()
        buffers.forget(self)
        if not self.transport.is_closing():
            super().handle_websocket_upgrade()
        # The parser refers back to us, and uvicorn leaves the pair to the collector.
        self.parser = None  # type: ignore[assignment]

    def data_received(self, data: bytes) -> None:
        self._head_bytes += len(data)
        self._unanswered_bytes += len(data)
        super().data_received(data)
        if self.transport.get_protocol() is self:
            buffers.note(self)
        if self._head_bytes > HEAD_BYTES:
            self._refuse_head()

    def on_response_complete(self) -> None:
        if not self.pipeline:
            self._unanswered_bytes = 0
        super().on_response_complete()

    def pause_writing(self) -> None:
        super().pause_writing()
        buffers.note(self)

    def held(self) -> int:
        queued = len(self.pipeline) * _QUEUED_REQUEST_BYTES
        return self._unanswered_bytes + queued + self.transport.get_write_buffer_size()

    def drop(self) -> None:
        self.transport.abort()

    def on_headers_complete(self) -> None:
        self._head_bytes = self._body_bytes = 0
        if len(self.url) + sum(len(name) + len(value) for name, value in self.headers) > HEAD_BYTES:
            self._refuse_head()
        elif self._is_unwelcome:
            self._turn_away()
        elif not self.transport.is_closing():
            super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._head_bytes = 0
        self._body_bytes += len(body)
        if not self.transport.is_closing():
            super().on_body(body)

    def on_message_complete(self) -> None:
        self.awaited_since, self._body_bytes = None, 0
        if not self.transport.is_closing():
            super().on_message_complete()

    def _look_later(self) -> None:
        self._timer = asyncio.get_running_loop().call_later(PATIENCE_SECONDS / _LOOKS, self._look)

    def _look(self) -> None:
        self._look_later()
        now, unsent = time.monotonic(), self.transport.get_write_buffer_size()
        if not unsent or unsent != self._unsent:
            self._unsent, self._read_at = unsent, now
        if now - self._read_at > PATIENCE_SECONDS:
            self.transport.abort()
        elif not self._is_clients_turn():
            self.awaited_since = None
        elif self.awaited_since is None:
            self.awaited_since = now
        else:
            earned = min(self._body_bytes / _BYTES_PER_SECOND, _LONGEST_SECONDS)
            if now - self.awaited_since > PATIENCE_SECONDS + earned:
                self._refuse(HTTPStatus.REQUEST_TIMEOUT, "The request took too long to arrive.")

    def _is_clients_turn(self) -> bool:
        """uvicorn times a connection that is idle between requests, until its next byte."""
        cycle = self.cycle
        is_working = cycle and not (cycle.response_complete or cycle.more_body)
        return not (is_working or self.pipeline or self.timeout_keep_alive_task)

    def _refuse_head(self) -> None:
        why = f"A request's address and headers can have up to {HEAD_BYTES // 1024} KB."
        self._refuse(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, why)

    def _turn_away(self) -> None:
        why = "The server has too many connections just now. Try again."
        self._refuse(HTTPStatus.SERVICE_UNAVAILABLE, why, "unavailable")

    def _refuse(self, status: HTTPStatus, why: str, code: Code = "bad_request") -> None:
        if self.transport.is_closing():
            return
        cycle, body = self.cycle, encode(Error(code, why))
        if cycle and not cycle.response_complete:
            cycle.disconnected = True
        # With no request begun, a browser would take this for the reply to its next.
        if self.scope and not (cycle and cycle.response_started and cycle.scope is self.scope):
            self.transport.write(
                b"HTTP/1.1 %d %s\r\nconnection: close\r\ncontent-type: application/json\r\n"
                b"content-length: %d\r\n\r\n%s" % (status, status.phrase.encode(), len(body), body)
            )
        self.transport.close()
