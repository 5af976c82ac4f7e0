"""Each user's share of the server's CPU and disk.

Work is paid for once it is done, by the CPU time that it took. Whoever is in debt waits, so a heavy
user is slowed and nobody else is. All who share an address also draw on one pool, since a new guest
costs nothing.
"""

import asyncio
import math
from collections.abc import Callable, Collection, Container
from contextvars import ContextVar
from typing import Literal, TypeAlias

from msgspec import Struct

from turnhall.limits.buckets import Bucket
from turnhall.protocol.limits import Rate

# `entrance` is for logging in and the like, which must not wait behind a neighbour's browsing.
Purse: TypeAlias = Literal["user", "anonymous", "entrance", "pool"]


class Share(Struct, frozen=True):
    # In CPU seconds: a peak that leaves no room for a stall, and an average with room for a spree.
    peak: Rate
    average: Rate
    # The most that one long step counts against the peak.
    longest_step: float
    stored: Rate


OWN = Share(
    peak=Rate(0.25, 0.012, "requests"),
    average=Rate(0.1, 30, "requests"),
    longest_step=0.25,
    stored=Rate(16 << 10, 4 << 20, "bytes to store"),
)
POOL = Share(
    peak=Rate(0.6, 0.05, "requests"),
    average=Rate(0.4, 120, "requests"),
    longest_step=0.02,
    stored=Rate(128 << 10, 32 << 20, "bytes to store from this address"),
)
# Waiting never lets a debt grow this long. Only what cannot wait does: floods, in or out.
_HOPELESS_SECONDS = 3.0
# Smaller charges are added up first, which keeps a move cheap.
_SMALL_SECONDS = 0.001
_SMALL_BYTES = 2048
# Tables that wait for one budget try again this far apart.
_APPOINTMENT_SECONDS = 0.005
_LONG_AT_ONCE = 2

# Takes the CPU seconds that another thread has spent on the current request.
paying: ContextVar[Callable[[float], None] | None] = ContextVar("paying", default=None)


class Budget:
    __slots__ = (
        "_average",
        "_clear_at",
        "_last_appointment",
        "_peak",
        "_share",
        "_stored",
        "_time",
        "_unpaid_bytes",
        "_unpaid_seconds",
        "long_turns",
        "long_waiting",
        "pool",
        "queue",
        "recent_cost",
        "waiting",
        "watches",
    )

    def __init__(self, share: Share, time: Callable[[], float]) -> None:
        self._share = share
        self._time = time
        self._peak = Bucket(share.peak, time())
        self._average = Bucket(share.average, time())
        self._stored = Bucket(share.stored, time())
        self._unpaid_seconds, self._unpaid_bytes = 0.0, 0
        # When its debt ends. None if the last charge left no debt, which saves reading the clock.
        self._clear_at: float | None = None
        self._last_appointment = -math.inf
        # That of the address from which its owner was last heard.
        self.pool: Budget | None = None
        # Requests wait their turn in the first, and long ones also in the second.
        self.queue, self.long_turns = asyncio.Lock(), asyncio.Semaphore(_LONG_AT_ONCE)
        self.waiting = self.long_waiting = self.watches = 0
        self.recent_cost = 0.0

    def charge(self, seconds: float) -> bool:
        """Pay for CPU time, or get a refund. Returns whether that has changed the debt yet."""
        self._unpaid_seconds += seconds
        if self._unpaid_seconds < _SMALL_SECONDS and seconds >= 0.0:
            return False
        now, seconds, self._unpaid_seconds = self._time(), self._unpaid_seconds, 0.0
        step = min(seconds, self._share.longest_step)
        clear_at = max(self._peak.owe(now, step), self._average.owe(now, seconds))
        self._clear_at = clear_at if clear_at > now else None
        if self.pool:
            self.pool.charge(seconds)
        return True

    def store(self, size: int) -> None:
        """Pay for bytes that are about to be stored. Raises `rate_limited`."""
        size += self._unpaid_bytes
        if size < _SMALL_BYTES:
            self._unpaid_bytes = size
            return
        if not self._stored.take(self._time(), size):
            raise self._share.stored.refusal()
        if self.pool:
            self.pool.store(size)
        self._unpaid_bytes = 0

    @property
    def debt(self) -> float:
        """The seconds until this budget, leaving its pool aside, may be drawn on again."""
        return 0.0 if self._clear_at is None else self._clear_at - self._time()

    @property
    def is_clear(self) -> bool:
        """Whether new work can start at once, and pass nothing that waits."""
        if self.waiting or (self._clear_at is not None and self.debt > 0):
            return False
        return self.pool is None or self.pool.is_clear

    @property
    def is_hopeless(self) -> bool:
        return self.debt > _HOPELESS_SECONDS

    def appointment(self) -> float:
        """The seconds for which a table's own work must wait: 0 unless there is a debt."""
        if (debt := self.debt) <= 0:
            return self.pool.appointment() if self.pool else 0.0
        now = self._time()
        self._last_appointment = max(self._last_appointment + _APPOINTMENT_SECONDS, now + debt)
        return self._last_appointment - now

    def is_idle(self, now: float) -> bool:
        is_used = self.waiting or self.long_waiting or self.watches
        return not is_used and self._average.is_full(now) and self._stored.is_full(now)


class Budgets:
    """The budgets of those who are connected, or have drawn on theirs lately."""

    def __init__(
        self, time: Callable[[], float], cpu_time: Callable[[], float], connected: Container[str]
    ) -> None:
        self.cpu_time = cpu_time
        self._time = time
        self._connected = connected
        self._budgets: dict[tuple[Purse, str], Budget] = {}
        self._sweep_at = 1024

    def of(self, user: str | None, address: str | None, *, is_entering: bool = False) -> Budget:
        """A user's, or else that of everyone at this address who has no token."""
        self._sweep()
        if user:
            budget = self._find("user", user)
        else:
            budget = self._find("entrance" if is_entering else "anonymous", address or "")
        if address is not None:
            budget.pool = self._find("pool", address)
        return budget

    def charge_table(self, users: Collection[str], seconds: float) -> None:
        """Share what a table did by itself, such as a tick or a bot's move, among its people."""
        for user in users:
            self.of(user, None).charge(seconds / len(users))

    def table_delay(self, users: Collection[str]) -> float:
        """A table waits only while all its people are in debt, so nobody can slow another's."""
        budgets = [self.of(user, None) for user in users]
        if any(b.debt <= 0 and not (b.pool and b.pool.debt > 0) for b in budgets):
            return 0.0
        return min((budget.appointment() for budget in budgets), default=0.0)

    def _find(self, purse: Purse, who: str) -> Budget:
        budget = self._budgets.get((purse, who))
        if budget is None:
            budget = self._budgets[purse, who] = Budget(
                POOL if purse == "pool" else OWN, self._time
            )
        return budget

    def _sweep(self) -> None:
        if len(self._budgets) >= self._sweep_at:
            now = self._time()
            self._budgets = {
                key: budget
                for key, budget in self._budgets.items()
                if key[1] in self._connected or not budget.is_idle(now)
            }
            self._sweep_at = max(1024, 2 * len(self._budgets))
