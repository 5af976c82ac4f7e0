"""The gateway for Connect 4 over raw TCP."""

import asyncio
import socket
from typing import Any

from turnhall.gateways.client import Client
from turnhall.gateways.connect4.player import Connect4Client
from turnhall.gateways.gateway import Gateway
from turnhall.protocol.limits import ANONYMOUS
from turnhall.protocol.refusal import Refusal
from turnhall.server.http.identity import address_of
from turnhall.server.uvicorn import http_timeouts
from turnhall.server.uvicorn.listening import BACKLOG
from turnhall.server.wire import BEHIND_BYTES, Close

_KEEPALIVE = {"TCP_KEEPIDLE": 20, "TCP_KEEPINTVL": 5, "TCP_KEEPCNT": 4}


async def start(gateway: Gateway) -> str:
    listener, loop = gateway.listen(), asyncio.get_running_loop()
    server = await loop.create_server(lambda: Stream(gateway), sock=listener, backlog=BACKLOG)
    gateway.stack.callback(server.close)
    return gateway.address("tcp", listener)


class Stream(asyncio.Protocol):
    """Cuts what arrives into messages, wherever TCP has split or joined them."""

    def __init__(self, gateway: Gateway) -> None:
        self._gateway = gateway
        self._client: Client | None = None
        self._half = b""
        self._half_timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: Any) -> None:
        self._transport: asyncio.Transport = transport
        address = address_of({"client": transport.get_extra_info("peername")})
        try:
            self._gateway.site.limits.spend(ANONYMOUS, address)
            self._gateway.site.limits.check_connections(None, address)
            _keep_alive(transport.get_extra_info("socket"))
        except (Refusal, OSError):
            transport.abort()
        else:
            self._client = Connect4Client(self._gateway, self, address)

    def data_received(self, data: bytes) -> None:
        data = self._half + data
        whole = len(data) - len(data) % 2
        self._half = data[whole:]
        self._time_half()
        for at in range(0, whole, 2):
            if self._client is None or self._client.is_gone:
                break
            self._client.receive(data[at : at + 2])

    def connection_lost(self, exc: Exception | None) -> None:
        self._half = b""
        self._time_half()
        if self._client:
            self._client.closed()

    def send(self, message: bytes) -> None:
        if not self._transport.is_closing():
            self._transport.write(message)
            if self._transport.get_write_buffer_size() > BEHIND_BYTES:
                self._transport.abort()

    def close(self, code: Close, reason: str) -> None:
        # Closing would wait for ever for a client that does not read.
        if self._transport.get_write_buffer_size():
            self._transport.abort()
        else:
            self._transport.close()

    def _time_half(self) -> None:
        if self._half_timer:
            self._half_timer.cancel()
        if self._half:
            loop, seconds = asyncio.get_running_loop(), http_timeouts.PATIENCE_SECONDS
            self._half_timer = loop.call_later(seconds, self._transport.abort)


def _keep_alive(connection: socket.socket) -> None:
    """Turn on TCP's keep-alive, to find a peer that has vanished. The protocol has no heartbeat."""
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for option, value in _KEEPALIVE.items():
        if hasattr(socket, option):
            connection.setsockopt(socket.IPPROTO_TCP, getattr(socket, option), value)
