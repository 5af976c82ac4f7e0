"""The bucket that keeps one user to a rate."""

from turnhall.protocol.limits import Rate


class Bucket:
    """Fills at a steady rate, up to a burst."""

    __slots__ = ("_at", "_level", "rate")

    def __init__(self, rate: Rate, now: float) -> None:
        self.rate = rate
        self._level = rate.burst
        self._at = now

    def take(self, now: float, amount: float = 1.0) -> bool:
        """Take this much, if it is there. A negative amount puts some back."""
        rate = self.rate
        level = self._level + (now - self._at) * rate.per_second
        if level > rate.burst:
            level = rate.burst
        self._at = now
        if level < amount:
            self._level = level
            return False
        self._level = level - amount
        return True

    def owe(self, now: float, amount: float) -> float:
        """Take this much, even if that leaves a debt. Returns when the bucket is out of debt."""
        self.take(now, 0)
        self._level -= amount
        return now - self._level / self.rate.per_second

    def is_full(self, now: float) -> bool:
        return self._level + (now - self._at) * self.rate.per_second >= self.rate.burst
