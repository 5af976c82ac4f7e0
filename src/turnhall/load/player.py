"""One socket that plays random legal moves, asks for rematches, reconnects and resends.

At a `DropIn` table it sits down again whenever the rules free its chair.

It is not built on `turnhall.client`, because it must cost less than the server that it loads.
"""

import asyncio
import itertools
import random
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, Protocol

import msgspec
import picows
from msgspec import Raw, Struct

from turnhall.backoff import pause
from turnhall.load.tally import Tally

_RETRY_SECONDS = 0.25
_ANSWER_SECONDS = 60
_TEXT = picows.WSMsgType.TEXT


class LoadError(Exception):
    """The load cannot be set up. The message says why."""


class Seen(Struct, gc=False):
    """Any message, with only what a random player needs decoded."""

    type: str
    id: Any = None
    code: str = ""
    message: str = ""
    result: Raw = Raw(b"null")
    match: str | None = None
    version: int = -1
    status: str = ""
    seat: int | None = None
    turn: int | None = None
    ply: int = 0
    view: Raw = Raw(b"null")
    moves: list[Raw] = []
    empty: list[int] = []


_read = msgspec.json.Decoder(Seen).decode
_encode = msgspec.json.Encoder().encode


class _Crowd(Protocol):
    """What all the players share."""

    urls: Sequence[str]
    witness: Callable[["Player", Seen], None]
    tally: Tally
    is_playing: bool
    has_left: bool


class _Table(Protocol):
    """What a player needs of its table, which sets the pace and counts the moves."""

    id: str
    move_text: bytes

    def wait(self) -> float: ...
    def moved(self, mover: "Player", sent_at: float) -> None: ...


class Player(picows.WSListener):
    def __init__(self, crowd: _Crowd, number: int) -> None:
        self.token = ""
        self.table: _Table | None = None
        self.state = Seen("state")
        self.seen_at = 0.0
        # A version that an opponent's move led to, and when that move was sent.
        self.awaited: tuple[int, float] | None = None
        self._crowd = crowd
        self._urls = itertools.count(number)
        self._socket: picows.WSTransport | None = None
        self._answers: dict[int, asyncio.Future[Seen]] = {}
        self._ids = itertools.count()
        # The move that has been sent and not yet seen: its turn, its text and when it went.
        self._unseen: tuple[int, bytes, float] | None = None
        self._is_thinking = False
        # Whether it has had a chair, and has not yet asked for another since it lost that.
        self._may_rejoin = False
        self._rematch_of: str | None = None
        self._returning: asyncio.Task[None] | None = None

    async def connect(self) -> None:
        urls = self._crowd.urls
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        url = urls[next(self._urls) % len(urls)]
        await picows.ws_connect(
            lambda: self,
            url,
            extra_headers=headers,
            proxy=None,
            websocket_handshake_timeout=_ANSWER_SECONDS,
        )

    async def ask(self, kind: str, **fields: Any) -> Any:
        number = next(self._ids)
        answer = self._answers[number] = asyncio.get_running_loop().create_future()
        self._send(_encode({"type": kind, "id": number, **fields}))
        reply = await asyncio.wait_for(answer, _ANSWER_SECONDS)
        if reply.code == "rate_limited":
            raise LoadError(f"{reply.message} Start the server with --no-rate-limits.")
        if reply.type == "error":
            raise LoadError(reply.message)
        return msgspec.json.decode(reply.result)

    def come_back(self) -> None:
        # A socket can be lost again before the task that opened it has finished.
        if self._returning is None or self._returning.done():
            self._returning = asyncio.create_task(self._reconnect())

    def hang_up(self) -> None:
        if self._returning:
            self._returning.cancel()
        if self._socket:
            self._socket.disconnect(graceful=False)

    def consider(self) -> None:
        state, table = self.state, self.table
        self._may_rejoin |= state.seat is not None
        if not (table and self._crowd.is_playing):
            return
        if state.seat is None:
            if self._may_rejoin and state.empty:
                self._may_rejoin = False
                self._send(_encode({"type": "join", "table": table.id, "ready": True}))
        elif state.status == "over" and self._rematch_of != state.match:
            self._rematch_of = state.match
            self._send(_encode({"type": "ready", "table": table.id, "match": state.match}))
        elif state.moves and not (self._unseen or self._is_thinking):
            if (wait := table.wait()) > 0:
                self._is_thinking = True
                asyncio.get_running_loop().call_later(wait, self._move)
            else:
                self._move()

    def on_ws_connected(self, transport: picows.WSTransport) -> None:
        self._socket = transport
        self._pick_up()

    def on_ws_frame(self, transport: picows.WSTransport, frame: picows.WSFrame) -> None:
        if frame.msg_type == picows.WSMsgType.CLOSE:
            transport.disconnect()
        elif frame.msg_type == _TEXT:
            message = _read(frame.get_payload_as_bytes())
            if message.type == "state":
                self._see(message)
            elif answer := self._answers.pop(message.id, None):
                answer.set_result(message)
            elif message.type == "error":
                self._refused(message.code)

    def on_ws_disconnected(self, transport: picows.WSTransport) -> None:
        self._socket = None
        for answer in self._answers.values():
            answer.set_result(Seen("error", message="The server closed the connection."))
        self._answers.clear()
        if self.table and not self._crowd.has_left:
            self._crowd.tally.reconnections += 1
            self.come_back()

    def _see(self, state: Seen) -> None:
        now, crowd, before = time.perf_counter(), self._crowd, self.state
        crowd.witness(self, state)
        if state.version < before.version:
            return
        self.state, self.seen_at = state, now
        if self.awaited and state.version >= self.awaited[0]:
            crowd.tally.delays.append(now - self.awaited[1])
            self.awaited = None
        if self._unseen and state.turn != self._unseen[0]:
            if self.table and state.turn == self._unseen[0] + 1:
                self.table.moved(self, self._unseen[2])
            self._unseen = None
        if state.seat == 0 and state.status == "over" and before.status != "over":
            crowd.tally.finished += 1
        self.consider()

    def _move(self) -> None:
        self._is_thinking, state = False, self.state
        if self.table and state.moves and state.turn is not None and self._crowd.is_playing:
            text = self.table.move_text % (state.turn, bytes(random.choice(state.moves)))
            self._unseen = state.turn, text, time.perf_counter()
            self._send(text)

    def _refused(self, code: str) -> None:
        self._crowd.tally.errors[code] += 1
        if code not in ("unavailable", "rate_limited"):
            self._unseen = None
        if code != "not_found":
            asyncio.get_running_loop().call_later(_RETRY_SECONDS, self._pick_up)

    def _pick_up(self) -> None:
        """Watch afresh, and send again whatever may have been lost."""
        if self.table and self.state.version >= 0:
            self._rematch_of = None
            self._send(
                _encode({"type": "watch", "table": self.table.id, "after": self.state.version})
            )
            if self._unseen:
                self._send(self._unseen[1])

    async def _reconnect(self) -> None:
        """Backs off as the site's pages do."""
        failures = 0
        while self._socket is None:
            await asyncio.sleep(pause(failures, _RETRY_SECONDS))
            failures += 1
            with suppress(OSError, picows.WSError):
                await self.connect()

    def _send(self, text: bytes) -> None:
        if self._socket:
            self._socket.send(_TEXT, text)
