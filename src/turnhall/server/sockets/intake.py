"""Take a socket's messages in order, within its rate and its user's budget."""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress

from turnhall.limits.buckets import Bucket
from turnhall.limits.budgets import Budget
from turnhall.protocol.limits import MESSAGES
from turnhall.protocol.refusal import Refusal
from turnhall.server.guards.billing import Bill
from turnhall.server.guards.buffers import buffers
from turnhall.server.outbox import Outbox
from turnhall.server.wire import BatchWire, Close

# A client that is this far past its rate, or has this much waiting behind one request, is closed.
_REFUSALS = 1000
_BACKLOG_BYTES = 4 << 20
_BYTES_PER_MESSAGE = 50
# In CPU seconds, the work that happens outside a request: in the driver, the kernel and the store.
_RECEIVING_SECONDS = 40e-6
_SENDING_SECONDS = 10e-6
_SECONDS_PER_BYTE = 3e-9


class Intake:
    """A subclass carries messages out. With no budget there are no limits, and only the order."""

    __slots__ = (
        "_backlog",
        "_backlog_bytes",
        "_bill",
        "_bucket",
        "_budget",
        "_is_closed",
        "_outbox",
        "_refusals",
        "_task",
        "_wire",
    )

    def __init__(self, wire: BatchWire, outbox: Outbox, budget: Budget | None) -> None:
        self._wire = wire
        self._outbox = outbox
        self._budget = budget
        self._bucket = Bucket(MESSAGES, time.monotonic()) if budget else None
        self._refusals = 0
        # While a request waits, for the database or for its turn, later ones wait here.
        self._task: asyncio.Task[None] | None = None
        self._bill: Bill | None = None
        self._backlog: deque[bytes] | None = None
        self._backlog_bytes = 0
        self._is_closed = False

    # What a subclass writes.

    def _take(self, data: bytes) -> None:
        """Carry out a message at once, or start it with `_start`."""
        raise NotImplementedError

    def _refuse_unread(self, data: bytes, refusal: Refusal) -> None:
        raise NotImplementedError

    def _tidy_up(self) -> None:
        """Undo what requests have done for a socket that has closed."""
        raise NotImplementedError

    # From the driver.

    def receive(self, data: bytes) -> None:
        budget = self._budget
        if self._is_closed:
            return
        if budget and not self._is_within_rate():
            self._paid_for(self._refuse_for_rate, data)
        elif self._backlog is None and (budget is None or budget.is_clear):
            self._paid_for(self._take, data)
        elif self._backlog_bytes > _BACKLOG_BYTES:
            self._close(Close.POLICY, "Too many requests are waiting.")
        else:
            self._put_off(data)

    def receive_binary(self) -> None:
        self.receive_frame()
        self._refuse_unread(b"", Refusal("bad_request", "Send JSON in a text message, not binary."))

    def receive_frame(self) -> None:
        """A ping, a pong or part of a message has come."""
        if self._budget:
            self._charge(self._budget, _RECEIVING_SECONDS)

    def closed(self) -> None:
        self._is_closed = True
        self._forget_backlog()
        if self._bill:
            self._bill.is_abandoned = True
        self._tidy_up()

    # From the hall and the site.

    def send(self, message: bytes) -> None:
        if self._budget:
            self._charge(self._budget, _SENDING_SECONDS + len(message) * _SECONDS_PER_BYTE)
        self._outbox.send(self._wire, message)

    def held(self) -> int:
        return self._backlog_bytes

    def drop(self) -> None:
        self._close(Close.POLICY, "Too many requests are waiting.")

    def _start(
        self, work: Callable[[Bill], Awaitable[None]], failed: Callable[[Exception], None]
    ) -> None:
        """Carry out a request that has to wait for something."""

        async def attempt(bill: Bill) -> None:
            try:
                await work(bill)
            except Exception as error:
                failed(error)

        self._bill = Bill(self._budget)
        self._bill.pay_deposit()
        self._then_carry_on(self._bill.run(attempt(self._bill)))

    def _put_off(self, data: bytes) -> None:
        if self._backlog is None:
            self._then_carry_on(self._take_next_in_turn())
        assert self._backlog is not None
        self._backlog.append(data)
        self._backlog_bytes += len(data) + _BYTES_PER_MESSAGE
        buffers.note(self)

    def _then_carry_on(self, work: Awaitable[None]) -> None:
        async def finish() -> None:
            await work
            if self._task is asyncio.current_task():
                self._carry_on()

        if self._backlog is None:
            self._backlog = deque()
        self._task = asyncio.get_running_loop().create_task(finish())

    def _carry_on(self) -> None:
        self._task = self._bill = None
        while self._backlog and not self._task:
            if self._budget is None or self._budget.is_clear:
                self._take_next()
            else:
                self._then_carry_on(self._take_next_in_turn())
        if self._task is None:
            self._backlog = None
            buffers.forget(self)
        if self._is_closed:
            self._tidy_up()

    async def _take_next_in_turn(self) -> None:
        bill = Bill(self._budget)
        with suppress(Refusal):
            await bill.take_turn()
            bill.close()
            self._take_next()

    def _take_next(self) -> None:
        if self._backlog:
            data = self._backlog.popleft()
            self._backlog_bytes -= len(data) + _BYTES_PER_MESSAGE
            self._paid_for(self._take, data)

    def _paid_for(self, handle: Callable[[bytes], None], data: bytes) -> None:
        if (budget := self._budget) is None:
            handle(data)
            return
        started = time.thread_time()
        handle(data)
        self._charge(budget, time.thread_time() - started + _RECEIVING_SECONDS)

    def _charge(self, budget: Budget, seconds: float) -> None:
        """Close the socket that adds to a hopeless debt. So a crowd goes a few at a time."""
        if budget.charge(seconds) and budget.is_hopeless and not self._is_closed:
            self._close(Close.POLICY, "Too much traffic.")

    def _refuse_for_rate(self, data: bytes) -> None:
        self._refuse_unread(data, MESSAGES.refusal())

    def _is_within_rate(self) -> bool:
        if self._bucket is None or self._bucket.take(time.monotonic()):
            if self._refusals:
                self._refusals -= 1
            return True
        self._refusals += 1
        if self._refusals > _REFUSALS:
            self._close(Close.POLICY, "Too many messages.")
        return False

    def _forget_backlog(self) -> None:
        if self._backlog:
            self._backlog.clear()
        self._backlog_bytes = 0
        buffers.forget(self)

    def _close(self, code: Close, reason: str) -> None:
        self._is_closed = True
        self._forget_backlog()
        self._outbox.flush(self._wire)
        self._wire.close(code, reason)
