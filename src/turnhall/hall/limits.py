"""How often and how many. All are well above real play: a classroom shares one address."""

from collections import Counter
from collections.abc import Callable, Hashable

from msgspec import Struct

from turnhall.hall.refusal import Refusal

TABLES_PER_USER = 200
TABLES_PER_SOCKET = 1000
TOKENS_PER_USER = 100
# Sockets and long polls.
CONNECTIONS_PER_USER = 300
CONNECTIONS_PER_ADDRESS = 3000


class Rate(Struct, frozen=True):
    per_second: float
    burst: float
    what: str

    def refusal(self) -> Refusal:
        return Refusal("rate_limited", f"Too many {self.what}. Wait a little, then try again.")


MESSAGES = Rate(30, 200, "requests")
ANONYMOUS = Rate(100, 1000, "requests from this address")
NEW_USERS = Rate(2, 300, "new players from this address")
NEW_TABLES = Rate(5, 200, "new tables")
CHAT = Rate(1, 10, "chat messages")
GUESSES = Rate(1 / 30, 5, "wrong passwords")
GUESSES_AT_NAME = Rate(1 / 10, 50, "wrong passwords for this name")
GUESSES_BY_ADDRESS = Rate(1, 100, "wrong passwords from this address")


class Bucket:
    """Fills at a steady rate, up to a burst."""

    __slots__ = ("_at", "_level", "rate")

    def __init__(self, rate: Rate, now: float) -> None:
        self.rate = rate
        self._level = rate.burst
        self._at = now

    def take(self, now: float, amount: float = 1) -> bool:
        """Take this much, if it is there. A negative amount puts some back."""
        level = min(self.rate.burst, self._level + (now - self._at) * self.rate.per_second)
        enough = level >= amount
        self._level, self._at = level - amount if enough else level, now
        return enough

    def owe(self, now: float, amount: float) -> None:
        """Take this much, even if that leaves a debt."""
        self.take(now, 0)
        self._level -= amount

    def is_full(self, now: float) -> bool:
        return self._level + (now - self._at) * self.rate.per_second >= self.rate.burst


class Limits:
    """A bucket for each rate and each user or address that has drawn on it lately."""

    def __init__(self, time: Callable[[], float], *, enabled: bool = True) -> None:
        self.enabled = enabled
        self._time = time
        self._buckets: dict[tuple[Rate, Hashable], Bucket] = {}
        self._sweep_at = 1024
        self._connections: Counter[str] = Counter()
        self.is_overloaded = False

    def spend(self, rate: Rate, who: Hashable, amount: float = 1) -> None:
        if self.enabled and not self._bucket(rate, who).take(self._time(), amount):
            raise rate.refusal()

    def owe(self, rate: Rate, who: Hashable, amount: float) -> None:
        """Pay for work that is already done. `spend` refuses until any debt is made up."""
        if self.enabled:
            self._bucket(rate, who).owe(self._time(), amount)

    def refund(self, rate: Rate, who: Hashable) -> None:
        self.spend(rate, who, -1)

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


def message_cost(tick_seconds: float | None) -> float:
    """What a message to a table takes from `MESSAGES`. Two a tick use a third of it at most."""
    return 1.0 if tick_seconds is None else min(1.0, tick_seconds * MESSAGES.per_second / 6)
