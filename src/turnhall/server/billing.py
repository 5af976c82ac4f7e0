"""Charge each request's work to a budget, and make the request wait while that is in debt."""

import asyncio
import sys
import time
import types
from collections.abc import Awaitable, Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

from turnhall.hall import commands
from turnhall.hall.budgets import Budget, paying
from turnhall.hall.refusal import Refusal, gone_away

T = TypeVar("T")

MOST_WAITING = 1000
MOST_LONG = 16
# Long work gives way to the tables this often.
SLICE_SECONDS = 0.002
_LONG_SECONDS = 0.02
_SWITCH_SECONDS = 0.0005
# Paid in advance, so that a burst of requests does not all start before the first is charged.
_DEPOSIT_SECONDS = 0.002
# About what each kind of request adds to the database, beside its own text.
_STORED_BYTES = {
    commands.Move: 40,
    commands.Create: 2000,
    commands.Seek: 2000,
    commands.Join: 700,
    commands.Ready: 700,
    commands.AddBot: 700,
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
        self.is_abandoned = False
        self._deposit = self._spent = 0.0
        self._counted_as_long: Budget | None = None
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
        """Do part of it. This is needed only in a task that the request has started."""
        return await (self._step_by_step(work) if self.budget else work)

    async def in_thread(self, work: Callable[[], T]) -> T:
        """Do long work that cannot give way by itself."""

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
        self._count_as_long()
        async with self.budget.thread_turn if self.budget else asyncio.Lock():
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

    def refund_deposit(self) -> None:
        if self.budget and self._deposit:
            self.budget.charge(-self._deposit)
        self._deposit = 0.0

    def close(self) -> None:
        self.refund_deposit()
        if self._counted_as_long:
            self._counted_as_long.long_requests -= 1
        self.budget = self._counted_as_long = None

    async def move_to(self, budget: Budget | None) -> None:
        """The request has turned out to be this budget's."""
        if budget is not self.budget:
            self.refund_deposit()
            self.budget = budget
            await self.take_turn()

    async def take_turn(self) -> None:
        """Wait until the budget is out of debt, behind the requests that were waiting first."""
        budget = self.budget
        if budget is None:
            return
        self.refund_deposit()
        if not budget.is_clear:
            if budget.waiting >= MOST_WAITING:
                # At once would only invite the next.
                await asyncio.sleep(1)
                raise Refusal("rate_limited", "Too many of your requests are waiting. Slow down.")
            await _wait_for(budget)
        self._deposit = _DEPOSIT_SECONDS
        budget.charge(_DEPOSIT_SECONDS)
        self._slice_ends = time.perf_counter() + SLICE_SECONDS

    @property
    def is_due_to_give_way(self) -> bool:
        return time.perf_counter() > self._slice_ends

    async def give_way(self) -> None:
        """Let all else run, between two slices of long work. Raises if that work should stop."""
        if self._spent > _LONG_SECONDS:
            self._count_as_long()
        await asyncio.sleep(0)
        await self.take_turn()
        if self.is_abandoned:
            raise gone_away()
        self._slice_ends = time.perf_counter() + SLICE_SECONDS

    def _count_as_long(self) -> None:
        """Each long request holds memory for as long as it is slowed."""
        if self.budget and not self._counted_as_long:
            if self.budget.long_requests >= MOST_LONG:
                raise Refusal("rate_limited", f"You can have {MOST_LONG} long requests at once.")
            self.budget.long_requests += 1
            self._counted_as_long = self.budget

    @types.coroutine
    def _step_by_step(self, work: Awaitable[T]) -> Generator[Any, Any, T]:
        """Await `work`, and charge the CPU time of each step between its own awaits."""
        steps = work.__await__()
        resume: Callable[[Any], Any] = steps.send
        given: Any = None
        while True:
            with self.timed():
                try:
                    awaited = resume(given)
                except StopIteration as stop:
                    return stop.value  # type: ignore[no-any-return]
            try:
                resume, given = steps.send, (yield awaited)
            except BaseException as error:
                resume, given = steps.throw, error


async def _wait_for(budget: Budget) -> None:
    """Only the first in a budget's queue stands in its pool's, so neighbours take turns."""
    budget.waiting += 1
    try:
        async with budget.queue:
            while (debt := budget.debt) > 0:  # noqa: ASYNC110
                await asyncio.sleep(max(debt, 0.001))
            if budget.pool:
                await _wait_for(budget.pool)
    finally:
        budget.waiting -= 1
