"""One WebSocket, used until it goes down."""

import asyncio
import itertools
import socket
import ssl
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import msgspec
from websockets import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.asyncio.client import ClientConnection, connect

from turnhall.client.address import is_this_machine, socket_address
from turnhall.client.messages import Message
from turnhall.client.refusal import Refusal
from turnhall.rules.native import to_json

PING_SECONDS = 2.5
SILENCE_SECONDS = 9.0
# The server takes 256 KB, and closes the socket on more, which a resend would only repeat.
MAX_REQUEST_BYTES = 256 << 10
_MAX_MESSAGE_BYTES = 64 << 20


class Link:
    def __init__(self, websocket: ClientConnection) -> None:
        self.is_up = True
        self._websocket = websocket
        self._ids = itertools.count(1)
        self._asked: dict[int, asyncio.Future[Any]] = {}
        self._outbox: asyncio.Queue[bytes] = asyncio.Queue()

    @classmethod
    async def open(cls, site: str, token: str | None) -> "Link":
        try:
            websocket = await connect(
                socket_address(site),
                additional_headers={"Authorization": f"Bearer {token}"} if token else None,
                proxy=None if is_this_machine(site) else True,
                open_timeout=SILENCE_SECONDS,
                ping_interval=None,
                close_timeout=1,
                max_size=_MAX_MESSAGE_BYTES,
            )
        except (OSError, EOFError, ValueError, WebSocketException) as error:
            raise _explain(error, site) from None
        return cls(websocket)

    def tell(self, request: Message) -> None:
        text = to_json(request)
        if len(text) > MAX_REQUEST_BYTES:
            raise Refusal("bad_request", f"A request can be at most {MAX_REQUEST_BYTES >> 10} KB.")
        self._outbox.put_nowait(text)

    async def ask(self, request: Message) -> Any:
        number = next(self._ids)
        self.tell(request | {"id": number})
        self._asked[number] = asyncio.get_running_loop().create_future()
        try:
            return await self._asked[number]
        finally:
            del self._asked[number]

    async def run(self, receive: Callable[[Message], None]) -> None:
        """Pass on each message that answers no request, until the socket closes or falls silent."""
        chores = asyncio.create_task(self._write()), asyncio.create_task(self._ping())
        try:
            with suppress(ConnectionClosed, TimeoutError):
                while True:
                    async with asyncio.timeout(SILENCE_SECONDS):
                        text = await self._websocket.recv()
                    self._hear(text, receive)
        finally:
            self.is_up = False
            for chore in chores:
                chore.cancel()
            for answer in self._asked.values():
                if not answer.done():
                    lost = "The connection was lost, so that may or may not have been done."
                    answer.set_exception(Refusal("offline", lost))
            await self._websocket.close()

    def drop(self) -> None:
        self.is_up = False
        self._websocket.transport.abort()

    async def _write(self) -> None:
        with suppress(ConnectionClosed):
            while True:
                await self._websocket.send(await self._outbox.get(), text=True)

    async def _ping(self) -> None:
        while True:
            self.tell({"type": "ping"})
            await asyncio.sleep(PING_SECONDS)

    def _hear(self, text: str | bytes, receive: Callable[[Message], None]) -> None:
        try:
            message = msgspec.json.decode(text)
        except (msgspec.DecodeError, RecursionError):
            return
        match message:
            case {"type": "pong", "probe": probe}:
                self.tell({"type": "echo", "probe": probe})
            case {"type": "ok" | "error" as kind, "id": int(number)}:
                answer = self._asked.get(number)
                if answer and not answer.done():
                    if kind == "ok":
                        answer.set_result(message.get("result"))
                    else:
                        answer.set_exception(refusal_in(message))
            case {"type": str()}:
                receive(message)


def refusal_in(error: Message) -> Refusal:
    return Refusal(str(error.get("code")), str(error.get("message") or "The server refused."))


def _explain(error: Exception, site: str) -> Refusal:
    match error:
        case InvalidStatus(response=response):
            with suppress(msgspec.DecodeError):
                reply = msgspec.json.decode(response.body)
                if isinstance(reply, dict) and reply.get("code") not in (None, "not_found"):
                    return refusal_in(reply)
            status = response.status_code
            why = "is not ready" if status >= 500 else "is not a Turnhall server"
            words = f"{site} answers, but {why} (HTTP {status})."
        case socket.gaierror():
            words = f"Nothing answers at {site}: there is no such name."
        case ssl.SSLError():
            words = f"There is no secure connection to {site}: {error.reason}."
        case TimeoutError():
            words = f"Nothing answers at {site} within {SILENCE_SECONDS:g} seconds."
        case OSError():
            words = f"Nothing answers at {site}. Is the server running, and on that port?"
        case _:
            words = f"{site} answers, but is not a Turnhall server."
    return Refusal("offline", words)
