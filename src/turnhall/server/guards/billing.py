"""Charge each request's work to a budget, and make the request wait while that is in debt."""

import asyncio
import sys
import time
import types
from collections.abc import Awaitable, Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

from turnhall.limits.budgets import Budget, paying
from turnhall.protocol import commands
from turnhall.protocol.refusal import ClientGone, Refusal

T = TypeVar("T")

MOST_WAITING = 600
MOST_LONG = 100
# Long work gives way to the tables this often.
SLICE_SECONDS = 0.002
_SWITCH_SECONDS = 0.0005
_REFUSAL_SECONDS = 5
# Paid in advance, so that a burst of requests does not all start before the first is charged.
# It is what the budget's dearer requests have lately cost, within these bounds.
_DEPOSIT_SECONDS = 0.002, 0.01
# About what each kind of request adds to the database, beside its own text.
_STORED_BYTES = {
    commands.Move: 40,
    commands.Create: 2000,
    commands.Seek: 2000,
    commands.Join: 700,
    commands.Ready: 700,
    commands.AddBot: 700,
    commands.Start: 700,
}

# Only one, since each thread that runs Python takes turns from the event loop.
_thread = ThreadPoolExecutor(1, "turnhall-long-work")


def stored_by(request: commands.Request, size: int) -> int:
    """The bytes that a request of this size may add to the database."""
    extra = _STORED_BYTES.get(type(request), 0)
    return size + extra if extra or isinstance(request, commands.Command) else 0


class Bill:
    """One request's cost. With no budget, as for the server's own requests, nothing is charged."""

    def __init__(self, budget: Budget | None = None) -> None:
        self.budget = budget
        self.is_abandoned = self._has_begun = False
        self._deposit = self._spent = 0.0
        self._long_turn: asyncio.Semaphore | None = None
        self._slice_ends = time.perf_counter() + SLICE_SECONDS

    async def run(self, work: Awaitable[T]) -> T:
        """Do the whole request, and close the bill."""
        token = paying.set(self.charge)
        try:
            return await self.measured(work)
        finally:
            paying.reset(token)
            self.close()

    async def measured(self, work: Awaitable[T]) -> T:
        """Run part of the request, and charge it.

        Only a task that the request starts needs this.
        """
        return await (self._step_by_step(work) if self.budget else work)

    async def in_thread(self, work: Callable[[], T]) -> T:
        """Run long work on a thread, when it cannot pause by itself."""

        def paid_for() -> T:
            started, usual = time.thread_time(), sys.getswitchinterval()
            # A move needs the interpreter's lock a dozen times, and would wait 5 ms for each.
            sys.setswitchinterval(_SWITCH_SECONDS)
            try:
                return work()
            finally:
                sys.setswitchinterval(usual)
                loop.call_soon_threadsafe(self.charge, time.thread_time() - started)

        loop = asyncio.get_running_loop()
        await self.queue_as_long()
        await self.give_way()
        return await loop.run_in_executor(_thread, paid_for)

    @contextmanager
    def timed(self) -> Iterator[None]:
        """Charge the CPU time of code that does not await."""
        started = time.thread_time()
        try:
            yield
        finally:
            self.charge(time.thread_time() - started)

    def charge(self, seconds: float) -> None:
        self._spent += seconds
        prepaid = min(seconds, self._deposit)
        self._deposit -= prepaid
        if self.budget:
            self.budget.charge(seconds - prepaid)

    def pay_deposit(self) -> None:
        """Pay in advance and start at once, for a request that has already waited for its turn."""
        self._has_begun = True
        if budget := self.budget:
            least, most = _DEPOSIT_SECONDS
            self._deposit = min(max(least, budget.recent_cost), most)
            budget.charge(self._deposit)
        self._slice_ends = time.perf_counter() + SLICE_SECONDS

    def rest(self) -> None:
        """Mark the request as idle for a while, so that no other request waits for it."""
        self._refund_deposit()
        if self._long_turn:
            self._long_turn.release()
            self._long_turn = None

    async def queue_as_long(self) -> None:
        """Wait for a place to do long work. It holds memory, so a budget does little at once."""
        budget = self.budget
        if budget is None or self._long_turn:
            return
        if budget.long_waiting >= MOST_LONG:
            raise Refusal("rate_limited", "Too many of your long requests are waiting. Slow down.")
        must_wait = budget.long_turns.locked()
        if must_wait:
            self._refund_deposit()
        budget.long_waiting += 1
        try:
            await budget.long_turns.acquire()
        finally:
            budget.long_waiting -= 1
        self._long_turn = budget.long_turns
        if must_wait:
            await self.take_turn()

    def close(self) -> None:
        self.rest()
        self.budget = None

    async def move_to(self, budget: Budget | None) -> None:
        """Charge the request to this budget from now on, once it is known who is asking."""
        if budget is not self.budget:
            self.rest()
            self.budget = budget
            await self.take_turn()

    async def take_turn(self) -> None:
        """Wait until the budget is out of debt, behind the requests that were waiting first."""
        budget = self.budget
        if budget is None:
            return
        self._refund_deposit()
        if not budget.is_clear:
            if budget.waiting >= MOST_WAITING and not self._has_begun:
                # At once would only invite the next.
                await asyncio.sleep(_REFUSAL_SECONDS)
                raise Refusal("rate_limited", "Too many of your requests are waiting. Slow down.")
            await _wait_for(budget)
        self.pay_deposit()

    @property
    def is_due_to_give_way(self) -> bool:
        return time.perf_counter() > self._slice_ends

    async def give_way(self) -> None:
        """Let other tasks run between two slices of long work. Raises if that work should stop."""
        await asyncio.sleep(0)
        await self.take_turn()
        if self.is_abandoned:
            raise ClientGone
        self._slice_ends = time.perf_counter() + SLICE_SECONDS

    def _refund_deposit(self) -> None:
        if budget := self.budget:
            budget.recent_cost = max(self._spent, 0.9 * budget.recent_cost)
            budget.charge(-self._deposit)
        self._deposit = self._spent = 0.0

    @types.coroutine
    def _step_by_step(self, work: Awaitable[T]) -> Generator[Any, Any, T]:
        """Await `work`, and charge the CPU time of each step between its own awaits."""
        steps = work.__await__()
        resume: Callable[[Any], Any] = steps.send
        given: Any = None
        while True:
            started = time.thread_time()
            try:
                awaited = resume(given)
            except StopIteration as stop:
                return stop.value  # type: ignore[no-any-return]
            finally:
                self.charge(time.thread_time() - started)
            try:
                resume, given = steps.send, (yield awaited)
            except BaseException as error:
                resume, given = steps.throw, error


async def _wait_for(budget: Budget) -> None:
    """Wait for a turn.

    Only the first request of each budget joins the pool's queue, so that budgets take turns.
    """
    budget.waiting += 1
    try:
        async with budget.queue:
            # Not for the whole debt, since a refund may end it sooner.
            while (debt := budget.debt) > 0:  # noqa: ASYNC110
                await asyncio.sleep(max(debt / 2, 0.001))
            if budget.pool:
                await _wait_for(budget.pool)
    finally:
        budget.waiting -= 1
