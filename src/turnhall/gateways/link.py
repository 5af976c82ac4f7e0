"""A gateway's connection to the tables. It speaks our own socket protocol, inside the process."""

import asyncio
import itertools
from contextlib import suppress
from typing import Any, Protocol, TypeAlias

import msgspec
from msgspec.structs import replace

from turnhall.accounts.accounts import Caller
from turnhall.gateways.gateway import Gateway
from turnhall.limits.budgets import Budget
from turnhall.protocol.commands import Join, Request, RequestId
from turnhall.protocol.messages import (
    ChatMessage,
    Error,
    Found,
    SeekEnded,
    Seeking,
    State,
    TableMessage,
    encode,
)
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.socket_only import Ok, Unwatch, Watch
from turnhall.protocol.vocabulary import Offer
from turnhall.server.api import Call
from turnhall.server.guards.billing import Bill, stored_by
from turnhall.server.guards.decoding import decode
from turnhall.server.sockets.connection import Connection
from turnhall.server.wire import Close

News: TypeAlias = TableMessage | State | Seeking | Found | SeekEnded | Error

_read = msgspec.json.Decoder(News | Ok | ChatMessage).decode


class Listener(Protocol):
    def hear(self, news: News) -> None: ...
    def hang_up(self, code: Close, reason: str) -> None: ...


class Link:
    """Watches one table at a time, whose newest messages are `table` and `state`."""

    def __init__(
        self, gateway: Gateway, caller: Caller | None, address: str, listener: Listener
    ) -> None:
        self.watched: str | None = None
        self.table: TableMessage | None = None
        self.state: State | None = None
        self._listener = listener
        self._loop = asyncio.get_running_loop()
        self._ids = itertools.count()
        self._waiting: dict[RequestId, asyncio.Future[Ok]] = {}
        self._is_open = True
        self._site, self._address = gateway.site, address
        caller = caller and replace(caller, gateway=gateway.name)
        self._connection = Connection(self._site, caller, address, self)

    @property
    def budget(self) -> Budget | None:
        """The user's budget, or else the one that anonymous users at this address share."""
        caller = self._connection.caller
        return self._site.limits.budget_of(caller.user.id if caller else None, self._address)

    def ask(self, request: Request) -> asyncio.Future[Ok]:
        """Send a request at once. The answer comes after any news that it caused."""
        answer: asyncio.Future[Ok] = self._loop.create_future()
        if self._is_open:
            request.id = number = next(self._ids)
            # A request that is too big or too deep would be refused with no id to know it by.
            data = decode(bytes, encode(request))
            self._waiting[number] = answer
            self._connection.receive(data)
        else:
            answer.set_exception(_closed())
        return answer

    async def ask_for(self, request: Request, reply: Any) -> Any:
        return msgspec.convert((await self.ask(request)).result, reply)

    async def join(self, table: str, without: tuple[Offer, ...]) -> None:
        """Take a seat, marked as this gateway's. A socket's own `join` could not mark it."""
        if not self._is_open:
            raise _closed()
        join = Join(table=table, without=without)
        if budget := self.budget:
            budget.store(stored_by(join, len(encode(join))))
        await Call(self._site, self._connection.caller, self._address).run(join)

    async def watch(self, table: str) -> None:
        """Watch a table, given its id and not its code."""
        await self.unwatch()
        self.watched = table
        try:
            await self.ask(Watch(table=table, lines=True))
        except Refusal:
            self.watched = None
            raise

    async def unwatch(self) -> None:
        table, self.watched, self.table, self.state = self.watched, None, None, None
        if table:
            with suppress(Refusal):
                await self.ask(Unwatch(table=table))

    def end(self) -> None:
        if self._is_open:
            self._is_open = False
            self._connection.closed()
            while self._waiting:
                self._answer(next(iter(self._waiting)), _closed())

    # The connection's wire. It is called from inside the hall, which must not be called back.

    def send_all(self, messages: list[bytes]) -> None:
        for message in messages:
            self._loop.call_soon(self._receive, message)

    def close(self, code: Close, reason: str) -> None:
        self._loop.call_soon(self._listener.hang_up, code, reason)
        self._loop.call_soon(self.end)

    def _receive(self, data: bytes) -> None:
        if self._is_open:
            with Bill(self.budget).timed():
                self._deliver(data)

    def _deliver(self, data: bytes) -> None:
        match message := _read(data):
            case Ok():
                self._answer(message.id, message)
            case Error() if message.id is not None:
                self._answer(message.id, Refusal(message.code, message.message))
            case TableMessage() | State() | Error() if message.table not in (None, self.watched):
                pass  # It was on its way as the table was left.
            case ChatMessage():
                pass  # No gateway's protocol has chat.
            case TableMessage():
                self.table = message
                self._listener.hear(message)
            case State():
                self.state = message
                self._listener.hear(message)
            case _:
                self._listener.hear(message)

    def _answer(self, request: RequestId, result: Ok | Refusal) -> None:
        answer = self._waiting.pop(request)
        if answer.cancelled():
            return
        if isinstance(result, Refusal):
            answer.set_exception(result)
        else:
            answer.set_result(result)


def _closed() -> Refusal:
    return Refusal("unauthorized", "This connection has been closed.")
