"""The base class of a gateway's clients. It takes their messages in order, within the limits."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeAlias

from msgspec import Raw

from turnhall.accounts.accounts import Caller
from turnhall.gateways.gateway import Gateway
from turnhall.gateways.guests import RETRY_SECONDS
from turnhall.gateways.link import Link, News
from turnhall.limits.buckets import Bucket
from turnhall.protocol.commands import Leave, Move, Request
from turnhall.protocol.limits import MESSAGES
from turnhall.protocol.messages import encode
from turnhall.protocol.refusal import Refusal, server_error
from turnhall.server.guards.billing import Bill
from turnhall.server.guards.buffers import buffers
from turnhall.server.wire import Close, Wire

Job: TypeAlias = Callable[[], Awaitable[object]]

# Messages past the rate wait their turn, since most of these protocols cannot refuse one.
_BACKLOG = 600
_BACKLOG_BYTES = 8 << 20
_BYTES_PER_JOB = 200
# In CPU seconds, what a message costs in the driver and the kernel.
_RECEIVING_SECONDS = 100e-6
_SECONDS_PER_BYTE = 3e-9

log = logging.getLogger(__name__)


class Client:
    """One connected client. A subclass translates its messages in `obey`, and ours in `hear`."""

    # What one message takes from the rate.
    cost = 1.0

    def __init__(
        self, gateway: Gateway, wire: Wire, address: str, caller: Caller | None = None
    ) -> None:
        self.gateway = gateway
        self.wire = wire
        self.address = address
        self.caller = caller
        self.link = Link(gateway, caller, address, self)
        self.is_gone = False
        self._guest: Caller | None = None
        self._bucket = Bucket(MESSAGES, time.monotonic()) if gateway.site.limits.enabled else None
        self._jobs: asyncio.Queue[Job | None] = asyncio.Queue()
        self._backlog_bytes = 0
        self._is_heeded = True
        self.later(self.begin)
        self.worker = asyncio.create_task(self._work())
        gateway.clients.add(self)

    # What a gateway writes.

    async def begin(self) -> None:
        """Called when the client has connected."""

    async def obey(self, data: bytes) -> None:
        """Carry out one message, or raise a `Refusal`."""
        raise NotImplementedError

    def refuse(self, refusal: Refusal) -> None:
        """Tell the client that a message was refused, as well as its protocol allows."""
        raise NotImplementedError

    def hear(self, news: News) -> None:
        """Pass on what the hall says. Anything that must be awaited goes in `later`."""
        raise NotImplementedError

    async def finish(self) -> None:
        """Called when the client has gone, and all that it sent has been carried out."""

    # What a gateway calls.

    def later(self, job: Job) -> None:
        self._jobs.put_nowait(job)

    def tell(self, message: object) -> None:
        self.wire.send(encode(message))

    def sign_in(self, caller: Caller) -> None:
        self.link.end()
        self.caller, self.link = caller, Link(self.gateway, caller, self.address, self)

    async def become_guest(self, nickname: str | None = None) -> None:
        """Sign the client in as a new guest, unless it is already signed in."""
        if self.caller is None:
            self._guest = await self.gateway.guests.admit(nickname, self.address)
            self.sign_in(self._guest)

    def move(self, move: object) -> Move:
        """The request that makes this the client's next move."""
        state = self.link.state
        if state is None or state.turn is None:
            raise Refusal("not_your_turn", "You are not playing a match.")
        return Move(table=state.table, match=state.match, turn=state.turn, move=Raw(encode(move)))

    async def insist(self, request: Request) -> None:
        """Repeat a request until its outcome is known. The client cannot be asked to retry."""
        while True:
            try:
                await self.link.ask(request)
                return
            except Refusal as refusal:
                table = self.link.table
                is_hopeless = table and table.parked and not isinstance(request, Leave)
                if (
                    self.is_gone
                    or is_hopeless
                    or refusal.code not in ("unavailable", "rate_limited")
                ):
                    raise
            await asyncio.sleep(RETRY_SECONDS)

    def hang_up(self, code: Close, reason: str) -> None:
        """Drop the client, and whatever it has waiting."""
        self._is_heeded = False
        while not self._jobs.empty():
            self._jobs.get_nowait()
        self._jobs.put_nowait(None)
        self._backlog_bytes = 0
        # All that fits in a WebSocket's close frame.
        self.wire.close(code, reason.encode(errors="replace")[:120].decode(errors="ignore"))
        self.closed()

    # From the driver.

    def receive(self, data: bytes) -> None:
        if self.is_gone:
            return
        self._backlog_bytes += len(data) + _BYTES_PER_JOB
        if budget := self.link.budget:
            budget.charge(_RECEIVING_SECONDS + len(data) * _SECONDS_PER_BYTE)
        is_flooding = budget and (budget.is_hopeless or self._jobs.qsize() > _BACKLOG)
        if is_flooding or self._backlog_bytes > _BACKLOG_BYTES:
            self.drop()
        else:
            self.later(partial(self._take, data))
            buffers.note(self)

    def held(self) -> int:
        return self._backlog_bytes

    def drop(self) -> None:
        self.hang_up(Close.POLICY, "Too many messages.")

    def receive_binary(self) -> None:
        self.hang_up(Close.POLICY, "Send JSON in a text message, not binary.")

    def closed(self) -> None:
        if not self.is_gone:
            self.is_gone = True
            self._jobs.put_nowait(None)

    async def _take(self, data: bytes) -> None:
        self._backlog_bytes -= len(data) + _BYTES_PER_JOB
        while self._bucket and not self._bucket.take(time.monotonic(), self.cost):
            if self.is_gone:
                self._is_heeded = False
                return
            await asyncio.sleep(self.cost / MESSAGES.per_second)
        bill = Bill(self.link.budget)
        await bill.take_turn()
        await bill.run(self.obey(data))

    async def _work(self) -> None:
        try:
            while self._is_heeded and (job := await self._jobs.get()):
                await self._attempt(job)
            await self._attempt(self.finish)
            self.link.end()
            if self._guest:
                await self.gateway.guests.dismiss(self._guest)
        finally:
            self.link.end()
            self.gateway.clients.discard(self)
            buffers.forget(self)

    async def _attempt(self, job: Job) -> None:
        try:
            await job()
        except Refusal as refusal:
            self.refuse(refusal)
        except Exception:
            log.exception("The %s gateway failed", self.gateway.name)
            self.hang_up(Close.POLICY, server_error().message)
