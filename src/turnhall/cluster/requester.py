"""The end of a stream that forwards this node's clients' requests to another node."""

import asyncio
import itertools
from collections.abc import Callable
from functools import cache
from typing import Any, TypeAlias

import msgspec
from msgspec.structs import replace

from turnhall.cluster.bus import Bus
from turnhall.cluster.messages import (
    Cancel,
    Deliver,
    Done,
    Lost,
    Message,
    Refused,
    RunRequest,
    ToRequester,
)
from turnhall.cluster.stream import Stream
from turnhall.protocol.commands import Request
from turnhall.protocol.messages import encode
from turnhall.protocol.refusal import Moved, Refusal
from turnhall.server.api.operation import HANDLERS, OPERATIONS
from turnhall.server.router import Answer, RoutedCall

Listener: TypeAlias = Callable[[ToRequester], None]

numbers = itertools.count()


def no_answer() -> Refusal:
    return Refusal("unavailable", "Another server did not answer. Try again.")


class Requester:
    def __init__(self, bus: Bus, responder: str) -> None:
        self.stream = Stream(
            bus, responder, next(numbers), self._receive, self._broken, is_requester=True
        )
        self.listeners: dict[int, Listener] = {}

    def send(self, message: Message, listener: Listener) -> None:
        """Send a message. The listener gets each answer, until it is removed or is given `Lost`."""
        self.listeners[message.n] = listener
        self.stream.send(message)

    def cancel(self, n: int) -> None:
        if self.listeners.pop(n, None):
            self.stream.send(Cancel(n))

    async def run(self, call: RoutedCall, request: Request, socket: int | None = None) -> Any:
        """Run a request on the other node. Raises `Moved` if it is safe to ask again."""
        n, answer = next(numbers), Answer[ToRequester]()
        caller = call.caller and replace(call.caller, token=replace(call.caller.token, hash=b""))
        may_wait = call.hung_up is not None and getattr(request, "wait", 0) > 0
        self.send(
            RunRequest(n, caller, call.address, encode(request), may_wait, socket), answer.set
        )
        # The responder does the waiting, and this tells it when to stop.
        waiting = asyncio.create_task(self._cancel_when_gone(call, n, answer)) if may_wait else None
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
        if isinstance(message, Lost) and not _is_read_only(type(request)):
            raise no_answer()
        raise Moved

    async def _cancel_when_gone(
        self, call: RoutedCall, n: int, answer: Answer[ToRequester]
    ) -> None:
        try:
            await call.linger()
        except Refusal as refusal:
            answer.set(refusal)
        self.stream.send(Cancel(n))

    def _receive(self, message: ToRequester) -> None:
        for n in (message.n, *message.others) if type(message) is Deliver else (message.n,):
            if listener := self.listeners.get(n):
                listener(message)

    def _broken(self) -> None:
        for n in list(self.listeners):
            if listener := self.listeners.pop(n, None):
                listener(Lost(n))


@cache
def _reply_reader(request: type[Request]) -> Callable[[bytes], Any]:
    return msgspec.json.Decoder(HANDLERS[request].reply).decode


def _is_read_only(request: type[Request]) -> bool:
    return request in OPERATIONS and OPERATIONS[request].method == "GET"
