"""Hold each user and address to the protocol's limits."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable

from turnhall.limits.buckets import Bucket
from turnhall.limits.budgets import Budget, Budgets
from turnhall.protocol.limits import CONNECTIONS_PER_ADDRESS, CONNECTIONS_PER_USER, Rate
from turnhall.protocol.refusal import Refusal

# What it costs to store and show a change, beside making it.
_COMMIT_SECONDS = 0.0003


class Limits:
    """A bucket for each rate and each user or address that has drawn on it lately."""

    def __init__(
        self, time: Callable[[], float], cpu_time: Callable[[], float], *, enabled: bool = True
    ) -> None:
        self.enabled = enabled
        self._time = time
        self._buckets: dict[tuple[Rate, Hashable], Bucket] = {}
        self._sweep_at = 1024
        self._connections: Counter[str] = Counter()
        self.budgets = Budgets(time, cpu_time, self._connections) if enabled else None
        self.is_overloaded = False

    def spend(self, rate: Rate, who: Hashable, amount: float = 1) -> None:
        if self.enabled and not self._bucket(rate, who).take(self._time(), amount):
            raise rate.refusal()

    def refund(self, rate: Rate, who: Hashable) -> None:
        self.spend(rate, who, -1)

    def budget_of(self, user: str | None, address: str | None) -> Budget | None:
        return self.budgets.of(user, address) if self.budgets else None

    def run_for_table(self, people: Collection[str], work: Callable[[], object]) -> None:
        """Do what no request is paying for, such as a tick, at the cost of a table's people."""
        if (budgets := self.budgets) is None:
            work()
            return
        started = budgets.cpu_time()
        work()
        budgets.charge_table(people, budgets.cpu_time() - started + _COMMIT_SECONDS)

    def delay_for_table(self, people: Collection[str]) -> float:
        """How long such work must wait, for people who have used up their budgets."""
        return self.budgets.table_delay(people) if self.budgets else 0.0

    def cap(self, count: int, most: int, what: str) -> None:
        """Refuse one more, if there are already as many as are allowed."""
        if self.enabled and count >= most:
            raise Refusal("rate_limited", f"You can have up to {most} {what} at once.")

    def check_capacity(self) -> None:
        if self.is_overloaded:
            raise Refusal("unavailable", "The server is too busy for a new match. Try again soon.")

    def check_connections(self, user: str | None, address: str) -> None:
        self.cap(self._connections[address], CONNECTIONS_PER_ADDRESS, "connections from an address")
        if user:
            self.check_user_connections(user)

    def check_user_connections(self, user: str) -> None:
        self.cap(self._connections[user], CONNECTIONS_PER_USER, "connections")

    def is_connected(self, user: str) -> bool:
        return user in self._connections

    def count_connection(self, user: str | None, address: str, change: int) -> None:
        for who in (user, address) if user else (address,):
            self._connections[who] += change
            if not self._connections[who]:
                del self._connections[who]

    def _bucket(self, rate: Rate, who: Hashable) -> Bucket:
        bucket = self._buckets.get((rate, who))
        if bucket is None:
            now = self._time()
            self._sweep(now)
            bucket = self._buckets[rate, who] = Bucket(rate, now)
        return bucket

    def _sweep(self, now: float) -> None:
        if len(self._buckets) >= self._sweep_at:
            self._buckets = {key: b for key, b in self._buckets.items() if not b.is_full(now)}
            self._sweep_at = max(1024, 2 * len(self._buckets))
