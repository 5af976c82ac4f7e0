"""TurnyJS's rooms, over Socket.IO. This is the transport: Engine.IO's WebSocket and long polls."""

import asyncio
import logging
import time
from collections.abc import MutableMapping
from contextlib import suppress
from typing import Any, cast
from urllib.parse import parse_qs

from engineio import AsyncServer  # type: ignore[import-untyped]
from engineio.packet import MESSAGE, Packet  # type: ignore[import-untyped]
from engineio.payload import Payload  # type: ignore[import-untyped]

from turnhall.gateways.client import Client
from turnhall.gateways.gateway import Gateway
from turnhall.gateways.ports import bill_of
from turnhall.gateways.turny.rooms import TurnyClient
from turnhall.protocol.limits import ANONYMOUS
from turnhall.protocol.refusal import Refusal
from turnhall.server.guards.billing import Bill
from turnhall.server.guards.buffers import buffers
from turnhall.server.guards.decoding import MAX_BYTES
from turnhall.server.http.identity import address_of
from turnhall.server.sockets.upgrade import Receive, Scope, Send, refuse
from turnhall.server.wire import BEHIND_BYTES, Close, is_hopeless

PATH = "/socket.io"
_PING_SECONDS = 10
_PONG_SECONDS = 20

# A polling client posts a burst of moves as one body, and the library allows only 16 in it.
Payload.max_decode_packets = 2000
# It reports a client's bad packets as errors.
_quiet = logging.Logger("engineio", logging.CRITICAL)


async def start(gateway: Gateway) -> str:
    listener, engine = gateway.listen(), Engine(gateway)
    gateway.stack.push_async_callback(engine.server.shutdown)
    await gateway.serve(engine, listener)
    return gateway.address("http", listener)


class _Server(AsyncServer):  # type: ignore[misc]
    async def disconnect(self, sid: str) -> None:
        """Disconnect at once.

        After a bad request the library would wait for a poll, maybe for ever.
        """
        if socket := self.sockets.pop(sid, None):
            await socket.close(wait=False)


class Engine:
    def __init__(self, gateway: Gateway) -> None:
        self._gateway = gateway
        self._clients: dict[str, Client] = {}
        # Any origin may connect, since a token comes in the handshake and never in a cookie.
        self.server = _Server(
            async_mode="asgi",
            async_handlers=False,
            cors_allowed_origins="*",
            http_compression=False,
            max_http_buffer_size=MAX_BYTES,
            ping_interval=_PING_SECONDS,
            ping_timeout=_PONG_SECONDS,
            logger=_quiet,
        )
        self.server.on("connect", self._connect)
        self.server.on("message", self._receive)
        self.server.on("disconnect", self._disconnect)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        sid = parse_qs(scope["query_string"].decode("latin-1")).get("sid", [""])[0]
        limits, address = self._gateway.site.limits, address_of(scope)
        bill, is_known = bill_of(scope), sid in self._clients
        try:
            limits.spend(ANONYMOUS, sid if is_known else address)
            limits.check_connections(None, address)
            if is_known:
                await bill.move_to(self._clients[sid].link.budget)
            if scope["path"].rstrip("/") != PATH:
                raise Refusal("not_found", f"Socket.IO is at {PATH}/.")
        except Refusal as refusal:
            await refuse(scope, send, refusal)
            return
        # A client counts as one connection, and could hold any number of polls open.
        polls = int(is_known and scope["type"] == "http")
        limits.count_connection(None, address, +polls)
        try:
            checked = _only_packets(_in_turn(receive, bill))
            await self.server.handle_request(_with_a_length(scope), checked, send)
        finally:
            limits.count_connection(None, address, -polls)

    def _connect(self, sid: str, environ: dict[str, Any]) -> None:
        wire = EngineWire(self.server.sockets[sid])
        self._clients[sid] = TurnyClient(self._gateway, wire, address_of(environ["asgi.scope"]))

    def _receive(self, sid: str, data: object) -> None:
        if client := self._clients.get(sid):
            if isinstance(data, str):
                client.receive(data.encode())
            else:
                client.receive_binary()

    def _disconnect(self, sid: str, reason: str) -> None:
        client = self._clients.pop(sid)
        buffers.forget(cast("EngineWire", client.wire))
        client.closed()


class EngineWire:
    def __init__(self, socket: Any) -> None:
        self._socket = socket
        self._unsent = 0
        self._kept_up_at = 0.0
        self._closing: asyncio.Task[None] | None = None

    def send(self, message: bytes) -> None:
        if self._closing or self._socket.closing:
            return
        queue, now = self._socket.queue, time.monotonic()
        # Both transports take the whole queue whenever they can send.
        if queue.empty():
            self._unsent = 0
        if self._unsent <= BEHIND_BYTES:
            self._kept_up_at = now
        self._unsent += len(message)
        queue.put_nowait(Packet(MESSAGE, message.decode()))
        if is_hopeless(self._unsent, now - self._kept_up_at):
            self.drop()
        else:
            buffers.note(self)

    def held(self) -> int:
        return 0 if self._socket.closing or self._socket.queue.empty() else self._unsent

    def drop(self) -> None:
        while not self._socket.queue.empty():
            self._socket.queue.get_nowait()
        self.close(Close.POLICY, "")

    def close(self, code: Close, reason: str) -> None:
        self._closing = self._closing or asyncio.create_task(self._socket.close(wait=False))


def _with_a_length(scope: Scope) -> Scope:
    """Give a request a content length. The library would ignore a chunked body."""
    if any(name == b"content-length" for name, _ in scope["headers"]):
        return scope
    return {**scope, "headers": [*scope["headers"], (b"content-length", b"%d" % MAX_BYTES)]}


def _in_turn(receive: Receive, bill: Bill) -> Receive:
    """Delay packets while the budget is in debt, even those that the library answers itself."""

    async def held() -> MutableMapping[str, Any]:
        event = await receive()
        # If too many wait, that has taken a second, and the library cannot be told of it.
        with suppress(Refusal):
            await bill.take_turn()
        bill.rest()
        return event

    return held


def _only_packets(receive: Receive) -> Receive:
    """End a WebSocket at a frame that is no packet, where the library would raise."""

    async def checked() -> MutableMapping[str, Any]:
        event = await receive()
        try:
            if event["type"] == "websocket.receive":
                Packet(encoded_packet=event.get("text") or event.get("bytes") or "")
        except (ValueError, IndexError, RecursionError):
            return {"type": "websocket.disconnect"}
        return event

    return checked
