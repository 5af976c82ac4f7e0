"""A steady rate with room for a burst, and the bucket that keeps one user to it."""

from msgspec import Struct

from turnhall.hall.refusal import Refusal


class Rate(Struct, frozen=True):
    per_second: float
    burst: float
    what: str

    def refusal(self) -> Refusal:
        return Refusal("rate_limited", f"Too many {self.what}. Wait a little, then try again.")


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

    def owe(self, now: float, amount: float) -> float:
        """Take this much, even if that leaves a debt. Returns when the bucket is out of debt."""
        self.take(now, 0)
        self._level -= amount
        return now - self._level / self.rate.per_second

    def is_full(self, now: float) -> bool:
        return self._level + (now - self._at) * self.rate.per_second >= self.rate.burst
