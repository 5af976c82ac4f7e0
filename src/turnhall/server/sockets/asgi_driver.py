"""The driver that works on any ASGI server, and in a mounted app."""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable, MutableMapping
from contextlib import suppress
from typing import Any

from turnhall.server.guards.buffers import buffers
from turnhall.server.guards.decoding import MAX_BYTES
from turnhall.server.sockets.connection import Connection
from turnhall.server.wire import BEHIND_BYTES, GOODBYE_SECONDS, Close, is_hopeless


class AsgiWire:
    """Queues what is sent, so that a slow reader holds up nobody else."""

    def __init__(self, send: Callable[[MutableMapping[str, Any]], Awaitable[None]]) -> None:
        self._send = send
        self._queue: deque[bytes] = deque()
        self._unsent = 0
        self._kept_up_at = 0.0
        self._has_work = asyncio.Event()
        self._goodbye: tuple[Close, str] | None = None
        self._done: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    def send(self, message: bytes) -> None:
        self.send_all([message])

    def send_all(self, messages: list[bytes]) -> None:
        if self._goodbye or self._done.done():
            return
        now = time.monotonic()
        if self._unsent <= BEHIND_BYTES:
            self._kept_up_at = now
        self._unsent += sum(map(len, messages))
        self._queue += messages
        self._has_work.set()
        if is_hopeless(self._unsent, now - self._kept_up_at):
            self.drop()
        else:
            buffers.note(self)

    def held(self) -> int:
        return self._unsent

    def drop(self) -> None:
        self._queue.clear()
        self._finish()

    def close(self, code: Close, reason: str) -> None:
        if self._goodbye is None:
            self._goodbye = code, reason
            self._has_work.set()
            asyncio.get_running_loop().call_later(GOODBYE_SECONDS, self._finish)

    async def carry(
        self, connection: Connection, receive: Callable[[], Awaitable[MutableMapping[str, Any]]]
    ) -> None:
        async def read() -> None:
            while (event := await receive())["type"] == "websocket.receive":
                text = event.get("text")
                data = (event.get("bytes") or b"") if text is None else text.encode()
                if len(data) > MAX_BYTES:
                    self.close(Close.TOO_BIG, "The message is too big.")
                elif text is None:
                    connection.receive_binary()
                else:
                    connection.receive(data)

        tasks = asyncio.create_task(read()), asyncio.create_task(self._write())
        for task in tasks:
            task.add_done_callback(self._finish)
        try:
            await self._done
        finally:
            buffers.forget(self)
            connection.closed()
            for task in tasks:
                task.cancel()

    async def _write(self) -> None:
        # Servers differ in what they raise when the client has gone.
        with suppress(Exception):
            while self._queue or not self._goodbye:
                if self._queue:
                    message = self._queue.popleft()
                    await self._send({"type": "websocket.send", "text": message.decode()})
                    self._unsent -= len(message)
                else:
                    self._has_work.clear()
                    await self._has_work.wait()
            code, reason = self._goodbye
            await self._send({"type": "websocket.close", "code": int(code), "reason": reason})

    def _finish(self, _: object = None) -> None:
        if not self._done.done():
            self._done.set_result(None)
