"""Send a new connection straight to the handover if it opens with an ordinary upgrade.

Setting up uvicorn's HTTP, only to discard it, is a fifth of what a returning player costs.
"""

import asyncio
import re
import time
from typing import Any

from turnhall.server.guards import descriptors
from turnhall.server.uvicorn.handover import Sockets
from turnhall.server.uvicorn.http_timeouts import HEAD_BYTES, Http

# One whole request, well formed and with no body. Whatever else comes is left to uvicorn.
_ORDINARY_UPGRADE = re.compile(
    rb"GET /[!-~]* HTTP/1\.1"
    rb"(?=.*?\r\n(?i:upgrade: websocket)\r\n)"
    rb"(?=.*?\r\n(?i:connection: (?:keep-alive, )?upgrade)\r\n)"
    rb"(?>\r\n(?!(?i:content-length|transfer-encoding))[\w-]++: [ -~]*+)++\r\n\r\n",
    re.DOTALL,
)


class Sorter(asyncio.Protocol):
    """Takes the place of uvicorn's `http=` class, until the first bytes show which is needed."""

    __slots__ = ("_for_uvicorn", "_sockets", "_transport")

    def __init__(self, sockets: Sockets, **for_uvicorn: Any) -> None:
        self._sockets = sockets
        self._for_uvicorn = for_uvicorn

    def connection_made(self, transport: Any) -> None:
        self._transport: asyncio.Transport = transport
        self._sockets.silent[transport] = time.monotonic()
        if descriptors.are_short:
            self._pass_to_http()

    def data_received(self, data: bytes) -> None:
        if len(data) < HEAD_BYTES and _ORDINARY_UPGRADE.fullmatch(data):
            protocol = self._pass_to(self._sockets.take_over(**self._for_uvicorn))
        else:
            protocol = self._pass_to_http()
        protocol.data_received(data)

    def connection_lost(self, exc: Exception | None) -> None:
        self._sockets.silent.pop(self._transport, None)

    def _pass_to_http(self) -> asyncio.Protocol:
        http, since = Http(**self._for_uvicorn), self._sockets.silent[self._transport]
        self._pass_to(http)
        http.awaited_since = since
        return http

    def _pass_to(self, protocol: asyncio.Protocol) -> asyncio.Protocol:
        del self._sockets.silent[self._transport]
        self._transport.set_protocol(protocol)
        protocol.connection_made(self._transport)
        return protocol
