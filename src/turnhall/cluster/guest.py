"""This node's end of a line to a node that has what its clients want."""

import asyncio
import itertools
from collections.abc import Callable
from functools import cache
from typing import Any, TypeAlias

import msgspec
from msgspec.structs import replace

from turnhall.cluster.bus import Bus
from turnhall.cluster.line import Line
from turnhall.cluster.messages import (
    Ask,
    Done,
    HangUp,
    Lost,
    Message,
    Refused,
    Show,
    ToGuest,
)
from turnhall.protocol.commands import Request
from turnhall.protocol.messages import encode
from turnhall.protocol.refusal import Moved, Refusal
from turnhall.server.api.operation import HANDLERS, OPERATIONS, Call
from turnhall.server.router import Answer

Listener: TypeAlias = Callable[[ToGuest], None]

numbers = itertools.count()


def lost_touch() -> Refusal:
    return Refusal("unavailable", "Another server did not answer. Try again.")


class Guest:
    def __init__(self, bus: Bus, host: str) -> None:
        self.line = Line(bus, host, next(numbers), self._hear, self._broken, is_guest=True)
        self.listeners: dict[int, Listener] = {}

    def send(self, message: Message, listener: Listener) -> None:
        """The listener hears every answer, until it is removed or has been told `Lost`."""
        self.listeners[message.n] = listener
        self.line.send(message)

    def hang_up(self, n: int) -> None:
        if self.listeners.pop(n, None):
            self.line.send(HangUp(n))

    async def run(self, call: Call, request: Request, socket: int | None = None) -> Any:
        """Raises `Moved` if it is safe to ask again."""
        n, answer = next(numbers), Answer[ToGuest]()
        caller = call.caller and replace(call.caller, token=replace(call.caller.token, hash=b""))
        may_wait = call.hung_up is not None and getattr(request, "wait", 0) > 0
        self.send(Ask(n, caller, call.address, encode(request), may_wait, socket), answer.set)
        # The host does the waiting, and this tells it when to stop.
        waiting = asyncio.create_task(self._stay(call, n, answer)) if may_wait else None
        try:
            message = await answer.get()
        finally:
            self.listeners.pop(n, None)
            if waiting:
                waiting.cancel()
        if isinstance(message, Done):
            return _reply_reader(type(request))(message.result)
        if isinstance(message, Refused):
            raise Refusal(message.code, message.message)
        if isinstance(message, Lost) and not _is_harmless(type(request)):
            raise lost_touch()
        raise Moved

    async def _stay(self, call: Call, n: int, answer: Answer[ToGuest]) -> None:
        try:
            await call.linger()
        except Refusal as refusal:
            answer.set(refusal)
        self.line.send(HangUp(n))

    def _hear(self, message: ToGuest) -> None:
        for n in (message.n, *message.others) if type(message) is Show else (message.n,):
            if listener := self.listeners.get(n):
                listener(message)

    def _broken(self) -> None:
        for n in list(self.listeners):
            if listener := self.listeners.pop(n, None):
                listener(Lost(n))


@cache
def _reply_reader(request: type[Request]) -> Callable[[bytes], Any]:
    return msgspec.json.Decoder(HANDLERS[request].reply).decode


def _is_harmless(request: type[Request]) -> bool:
    return request in OPERATIONS and OPERATIONS[request].method == "GET"
